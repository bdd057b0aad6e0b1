/* The frame around the lessons: their list, prose and examples, and their links.
 *
 * Each lesson is drawn by a `LessonView` (types.d.ts) of its name. Looking away loses nothing: a
 * lesson keeps its `cases`, what was `typed`, its `choices`, its last `example`, its `live` run and
 * whether it is `own`, on that run. Each case keeps its controls' `values`. What is the visitor's
 * own also outlasts a reload.
 */
import { PlayerDialog } from "../shared/dialog.js";
import { h, hasModifier, put, redraw } from "../shared/dom.js";
import { Keeper } from "../shared/keeper.js";
import { shareBar } from "../shared/links.js";
import { messageLine, pill, pills } from "../shared/parts.js";
import { describeTab } from "../shared/sharing.js";
import { asker } from "../shared/transfer.js";
import { actions } from "./actions.js";
import { architecture } from "./architecture.js";
import { caseStudy } from "./case.js";
import { Controls } from "./controls.js";
import { failures } from "./failures.js";
import { formFields } from "./form.js";
import { decoders } from "./history.js";
import { keywords } from "./keywords.js";
import { learning } from "./learning.js";
import { oracle } from "./oracle.js";
import { parallel } from "./parallel.js";
import { note } from "./parts.js";
import { saveFigure } from "./picture.js";
import { score } from "./score.js";
import { starts } from "./starts.js";
import { steering } from "./steering.js";

const VIEWS = {
  parallel, history: decoders, keywords, actions, oracle, architecture,
  learning, case: caseStudy, starts, failures, score, steering,
};
const FORMATS = { svg: "The figure, for a slide", png: "The same in pixels" };
const SMALLEST_FIT = 0.66; // how far type may shrink, so that a lesson fits a full screen

/** @param {Part} part */
export async function start({ root: element, server }, { course, published }) {
  const [ask, keeper] = [asker(server), new Keeper("learn", work)];
  let lesson, shown, controls, turn, scale, describing;

  const [nav, prose] = [h("nav.ui-row.ln-nav", { "aria-label": "Lessons" }), h("div.ui-stack.ln-prose")];
  const [picker, form, view] = [h("div"), h("div.ui-stack", { onfocusin: warmUp }), h("div.ui-stack.ln-view")];
  const [message, solution] = [messageLine("ln-message"), h("p.ln-solution", { "aria-live": "polite" })];
  const reveal = pill("", () => draw({ reveal: controls.values.reveal ? "" : 1 }));
  const [origin, dialog] = [h("small.ln-origin"), new PlayerDialog()];
  const foot = h("div.ui-row.ui-head.ln-saving", origin, shareBar(FORMATS, "png", save, link));
  const bench = h("div.ui-stack.ln-bench", picker, form, message, view, foot);
  const root = h("div.ek-player.ui-tab.ln-root", nav, h("div.ln-lesson", prose, bench), dialog.node);
  root.onfullscreenchange = () => fit(1);
  element.replaceChildren(root);
  addEventListener("resize", () => fit(1));

  /* The arrow keys move the player, or else the figure, or else go through the examples. */
  document.addEventListener("keydown", (event) => {
    if (event.defaultPrevented || hasModifier(event) || !root.checkVisibility()) return;
    const page = { PageDown: 1, PageUp: -1 }[event.key]; // a presenter's clicker sends these
    const by = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
    const presenting = document.fullscreenElement === root && !dialog.node.open;
    if (page && presenting) open(course[course.indexOf(lesson) + page] ?? lesson);
    else if (!by || !shown || document.activeElement.closest("input, textarea, [role=tab]")) return;
    else if (dialog.node.open) dialog.player.go(dialog.player.index + by);
    else if (controls.nudge) controls.nudge(by);
    else if (!lesson.own) show(lesson.cases.at((lesson.cases.indexOf(shown) + by) % lesson.cases.length));
    event.preventDefault();
  });

  function work() {
    const begun = course.filter(({ fields, typed }) => fields.some(({ name, choices }) => typed?.[name] && !choices[typed[name]]));
    return begun.length ? Object.fromEntries(begun.map(({ name, typed, live, own }) => [name, { typed, live, own }])) : null;
  }

  /**
   * Show a lesson: as a link has `asked`, or as it was left, or on its first example.
   * @param {*} next @param {Record<string, string>} asked
   */
  async function open(next, asked = {}) {
    lesson = next;
    const mine = clear();
    drawProse();
    put(picker);
    const cases = next.cases?.length ? next.cases : await ask("open_lesson", next.name).catch(() => null);
    if (turn !== mine) return;
    const linked = lesson.fields.filter(({ name }) => name in asked).map(({ name }) => [name, asked[name]]);
    // After a reload the link is that of the last run, and must not replace what was typed since.
    const fresh = linked.length > 0 && lesson.fields.some(({ name }) => (asked[name] ?? "") !== lesson.live?.given[name]);
    lesson.typed = fresh ? Object.fromEntries(linked) : (lesson.typed ?? {});
    lesson.cases = cases ?? [];
    lesson.example = cases?.find(({ name }) => name === asked.example?.toLowerCase()) ?? lesson.example ?? cases?.[0];
    show(linked.length || (lesson.own && !asked.example) ? null : lesson.example, asked);
    if (!cases) message.say("The server didn’t answer.");
    if (fresh) await run(asked);
    const trace = (parseInt(asked.trace) || 1) - 1;
    if ("step" in asked && lesson === next && shown?.answer.traces?.[trace]) watch(trace, parseInt(asked.step));
  }

  function drawProse() {
    const tab = (each, i) => {
      const [label, here] = [[h("b", `${i + 1}`), h("span", ` ${each.short}`)], each === lesson];
      const said = { title: each.short, "aria-label": `Lesson ${i + 1}: ${each.short}`, "aria-current": here && "step" };
      return pill(label, () => open(each), here ? "ui-primary" : "", said);
    };
    const toggle = () => (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen());
    redraw(nav, course.map(tab), document.fullscreenEnabled && pill("Full screen", toggle, "ui-push"));
    const next = course[course.indexOf(lesson) + 1];
    const onward = () => (open(next), nav.querySelector("[aria-current]").focus());
    put(
      prose,
      h("h2", lesson.title),
      lesson.prose.map((html) => Object.assign(h("p"), { innerHTML: html })), // ours, from course.toml
      h("div.ui-stack.ln-task", h("p", h("b", "Try it. "), lesson.task), reveal, solution),
      next && h("p.ln-next", pill(`Next: ${next.short} →`, onward)),
    );
  }

  /** Empty the bench. It gives the new `turn`, by which a late answer knows that it isn't wanted. */
  function clear() {
    shown = null;
    foot.hidden = reveal.hidden = true;
    for (const node of [form, view, solution, message]) put(node);
    return (turn = {});
  }

  /** Show an example or, with none, the visitor's form and their last run. */
  function show(example, asked) {
    clear();
    [lesson.own, lesson.example, shown] = [!example, example ?? lesson.example, example ?? lesson.live];
    const titles = Object.fromEntries(lesson.cases.map(({ name, title }) => [name, title]));
    const pick = (key) => (show(lesson.cases.find(({ name }) => name === key)), form.querySelector("textarea")?.focus());
    redraw(picker, pills("Examples", { ...titles, "": "Your own…" }, example?.name, pick));
    if (!example) put(form, formFields(lesson, run, markStale), keeper.node);
    if (shown) return draw(asked);
    message.say("Type in the form, then press Run.", "status");
    keeper.changed();
    describe();
  }

  /** Draw what is `shown` as it was left, but for the controls that are `asked` for. */
  function draw(asked) {
    controls = new Controls({ ...shown.values, ...lesson.choices, ...asked }, describe);
    const revealed = Boolean(controls.asked.reveal);
    if (revealed) controls.set("reveal", 1);
    put(view, figure(controls, (...nodes) => put(solution, revealed && nodes)));
    [shown.values, lesson.choices] = [controls.values, controls.choices];
    reveal.textContent = revealed ? "Hide the answer" : "Show the answer";
    origin.textContent = provenance();
    foot.hidden = reveal.hidden = false;
    markStale();
    fit(1);
    describe();
  }

  function figure(controls, tell) {
    const button = (i, label = "Player") => pill(`▶\ufe0e ${label}`, () => watch(i), "ln-watch");
    const revealed = Boolean(controls.asked.reveal);
    const tools = { controls, tell, published, revealed, examples: lesson.cases, watch: button };
    return [VIEWS[lesson.name](shown, tools), [shown.answer.note, shown.finding].map((text) => !!text && note(text))];
  }

  function save(kind) {
    const credit = note(["EditKSum", provenance()].filter(Boolean).join(" · "));
    const nodes = [figure(new Controls(controls.values), () => {}), credit];
    return saveFigure(element, { name: `editksum-${lesson.name}-${shown.name ?? "own"}`, title: lesson.title, nodes }, kind);
  }

  function provenance() {
    const { traces = [], models = [...new Set(traces.map(({ model }) => model))] } = shown.answer;
    const makers = models.filter((model) => model !== "oracle").join(" and ");
    const how = shown.name ? "Recorded" : "Live";
    return makers ? `${how}, from ${makers}` : models.length ? "" : how;
  }

  function markStale() {
    const stale = lesson.own && shown && lesson.fields.some(({ name }) => lesson.typed[name] !== shown.typed[name]);
    view.classList.toggle("ui-stale", Boolean(stale));
    if (shown) message.say(stale && "This figure is of your earlier text. Press Run to redo it.", "status");
    keeper.changed();
  }

  /** In full screen, shrink the type from the scale `from` until nothing is off the screen. */
  function fit(from) {
    const over = () => document.fullscreenElement === root && root.scrollHeight > root.clientHeight;
    root.style.setProperty("--ln-fit", (scale = from));
    while (over() && scale > SMALLEST_FIT) root.style.setProperty("--ln-fit", `${(scale -= 0.02)}`);
  }

  /** A visitor's texts go in the fragment. @returns {Link} */
  function link(more) {
    const said = (values) => Object.fromEntries(Object.entries(values ?? {}).filter(([, value]) => value));
    const query = said({ lesson: lesson.name, example: shown?.name, ...(shown && controls.values), ...more });
    return ["learn", query, said(lesson.own ? shown?.given : {})];
  }

  /** Not at each move of a slider: browsers limit how often the address may change. */
  function describe() {
    clearTimeout(describing);
    describing = setTimeout(() => (fit(scale), describeTab(...link())), 150);
  }

  function warmUp() {
    lesson.warming ??= ask("warm_up", lesson.name).catch(() => {});
  }

  /** Run the form's texts live. Whatever was asked for last is what shows. */
  async function run(asked) {
    const [mine, typed] = [(turn = {}), { ...lesson.typed }];
    message.say("Running…", "status");
    const result = await ask("try_lesson", { lesson: lesson.name, given: typed }).catch((error) => error);
    if (turn !== mine) return;
    if (!result.answer) return message.say(result.message);
    shown = lesson.live = { ...result, typed };
    draw(asked);
  }

  function watch(index, step) {
    controls.pause?.();
    dialog.open(shown.answer.traces[index], step, (step) => link({ trace: index + 1, step }));
  }

  function followLink() {
    const asked = Object.fromEntries(new URLSearchParams(`${location.search}&${location.hash.slice(1)}`));
    const linked = course.find(({ name }) => name === (asked.lesson?.toLowerCase() ?? course[0].name));
    return asked.tab?.toLowerCase() === "learn" && linked && open(linked, asked);
  }
  const kept = await keeper.load();
  for (const each of course) Object.assign(each, kept?.[each.name]);
  addEventListener("hashchange", followLink); // such a link doesn't load the page again
  if (!followLink()) open(course[0]);
}
