/* The frame around the lessons: their list, prose and examples, their links, and the player's dialog.
 *
 * Each lesson is drawn by a `LessonView` (types.d.ts) of its name.
 */
import { h, hasModifier, put, redraw } from "../shared/dom.js";
import { pill, pills } from "../shared/parts.js";
import { EditPlayer } from "../shared/player.js";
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
import { savingBar } from "./saving.js";
import { score } from "./score.js";
import { starts } from "./starts.js";

const VIEWS = {
  actions,
  architecture,
  case: caseStudy,
  failures,
  history: decoders,
  keywords,
  learning,
  oracle,
  parallel,
  score,
  starts,
};
const SMALLEST_FIT = 0.7; // how far type may shrink, so that a lesson fits a full screen

/** @param {Part} part */
export function start({ root: element, server }, { course, published }) {
  const ask = asker(server);
  // Looking away loses nothing. A lesson keeps its `cases`, what was `typed`, its `choices`, its
  // `example`, its `live` run and whether it is `own`, on that run; each case keeps its `values`.
  let lesson, shown, controls, turn, player, scale, describing;

  const tabs = course.map((other, i) =>
    h(
      "button",
      { onclick: () => open(other), title: other.short, "aria-label": `Lesson ${i + 1}: ${other.short}` },
      h("b", `${i + 1}`),
      h("span", other.short),
    ),
  );
  const toggleFullScreen = () =>
    document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen();
  const [prose, picker, view] = [h("div.ui-stack.ln-prose"), h("div.ui-row.ln-picker"), h("div.ui-stack.ln-view")];
  const [form, origin] = [h("div", { onfocusin: warmUp }), h("span.ln-origin")];
  const message = h("p.ln-message", { role: "status" });
  const solution = h("p.ln-solution", { "aria-live": "polite" });
  const reveal = h("button.ui-pill.ln-reveal", { onclick: () => draw({ reveal: controls.values.reveal ? "" : 1 }) });
  const saving = savingBar(element, stillFigure, link);
  const foot = h("div.ui-row", origin, saving.node);
  const dialog = h("dialog.ln-dialog", {
    "aria-label": "Edit player",
    onclose: () => dialog.open || player?.destroy(),
    onclick: ({ target }) => target === dialog && dialog.close(),
  });
  const root = h(
    "div.ek-player.ui-tab.ln-root",
    { onfullscreenchange: () => fit(1) },
    h(
      "nav.ui-row.ln-nav",
      { "aria-label": "Lessons" },
      tabs,
      document.fullscreenEnabled && h("button.ln-fullscreen", { onclick: toggleFullScreen }, "Full screen"),
    ),
    h("div.ln-lesson", prose, h("div.ui-stack.ln-bench", picker, form, message, view, foot)),
    dialog,
  );
  element.replaceChildren(root);
  addEventListener("resize", () => fit(1));

  document.addEventListener("keydown", (event) => {
    const { key } = event;
    if (event.defaultPrevented || hasModifier(event)) return;
    const page = { PageDown: 1, PageUp: -1 }[key]; // a presenter's clicker sends these
    const by = { ArrowRight: 1, ArrowLeft: -1 }[key];
    const ours = root.checkVisibility() && !document.activeElement.closest("input, textarea, [role=tab]");
    if (page && document.fullscreenElement === root && !dialog.open)
      open(course[course.indexOf(lesson) + page] ?? lesson);
    else if (by && ours && shown) nudge(by);
    else return;
    event.preventDefault();
  });

  /** The arrow keys move the player, or else the figure, or else go through the examples. */
  function nudge(by) {
    if (dialog.open) return player.go(player.index + by);
    if (controls.nudge) return controls.nudge(by);
    const { cases } = lesson;
    if (!lesson.own) show(cases.at((cases.indexOf(shown) + by) % cases.length));
  }

  /**
   * Show a lesson: as a link has `asked`, or as it was left, or on its first example.
   * @param {*} next @param {Record<string, string>} asked
   */
  async function open(next, asked = {}) {
    const mine = (turn = {});
    lesson = next;
    drawProse();
    clear();
    put(picker);
    put(form);
    const cases = next.cases?.length ? next.cases : await ask("open_lesson", next.name).catch(() => null);
    if (turn !== mine) return;
    lesson.cases = cases ?? [];
    lesson.typed ??= {};
    const named = lesson.cases.find(({ name }) => name === asked.example?.toLowerCase());
    lesson.example = named ?? lesson.example ?? lesson.cases[0];

    const typed = lesson.fields.filter(({ name }) => name in asked);
    if (typed.length) lesson.typed = Object.fromEntries(typed.map(({ name }) => [name, asked[name]]));
    if (lesson.example && !lesson.own && !typed.length) show(lesson.example, asked);
    else {
      showOwn();
      if (!cases) say("The server didn’t answer.");
      if (!typed.length || !(await run(asked))) return;
    }
    const trace = (parseInt(asked.trace) || 1) - 1;
    if ("step" in asked && shown.answer.traces?.[trace]) watch(trace, parseInt(asked.step));
  }

  function drawProse() {
    const at = course.indexOf(lesson);
    for (const [i, tab] of tabs.entries()) tab.ariaCurrent = i === at ? "step" : null;
    const onward = () => {
      open(course[at + 1]);
      tabs[at + 1].focus();
    };
    put(
      prose,
      h("h2", lesson.title),
      lesson.prose.map((html) => Object.assign(h("p"), { innerHTML: html })), // ours, from course.toml
      h("div.ln-task", h("p", h("b", "Try it. "), lesson.task), reveal, solution),
      course[at + 1] && h("button.ln-next", { onclick: onward }, `Next: ${course[at + 1].short} →`),
    );
  }

  function clear() {
    shown = null;
    foot.hidden = reveal.hidden = true;
    put(view);
    put(solution);
    say("");
  }

  function show(example, asked) {
    turn = {};
    [lesson.example, lesson.own, shown] = [example, false, example];
    put(form);
    drawPicker();
    draw(asked);
  }

  /** The visitor's form, and their last run if there is one. */
  function showOwn() {
    turn = {};
    lesson.own = true;
    clear();
    drawPicker();
    put(form, formFields(lesson.fields, lesson.typed, lesson.example, { run: () => run(), changed: markStale }));
    if ((shown = lesson.live)) return draw();
    say("Type in the form, then press Run.");
    describe();
  }

  function drawPicker() {
    const titles = Object.fromEntries(lesson.cases.map(({ name, title }) => [name, title]));
    const pick = (name) => show(lesson.cases.find((each) => each.name === name));
    const onclick = () => (showOwn(), form.querySelector("textarea").focus());
    redraw(
      picker,
      pills("Examples", titles, !lesson.own && lesson.example.name, pick),
      h("button.ui-pill.ln-own", { "aria-pressed": `${lesson.own}`, onclick }, "Your own…"),
    );
  }

  /** Draw what is `shown` as it was left, but for the controls that are `asked` for. */
  function draw(asked) {
    const mine = new Controls({ ...shown.values, ...lesson.choices, ...asked }, () => {
      if (controls === mine) describe();
    });
    controls = mine;
    const revealed = Boolean(mine.asked.reveal);
    if (revealed) mine.set("reveal", 1);
    put(view, figure(mine, (...nodes) => put(solution, revealed && nodes)));
    [shown.values, lesson.choices] = [mine.values, mine.choices];
    reveal.textContent = revealed ? "Hide the answer" : "Show the answer";
    origin.textContent = provenance();
    foot.hidden = reveal.hidden = false;
    saving.clear();
    markStale();
    fit(1);
    describe();
  }

  function figure(controls, tell) {
    const tools = {
      controls,
      tell,
      published,
      revealed: Boolean(controls.asked.reveal),
      examples: lesson.cases,
      watch: (i, label = "Player") =>
        h("button.ui-pill.ln-watch", { onclick: () => watch(i), title: "Open in the player" }, `▶\ufe0e ${label}`),
    };
    const notes = new Set([shown.answer, ...(shown.answer.traces ?? [])].flatMap((x) => x.notes));
    return [
      VIEWS[lesson.name](shown, tools),
      [...notes].filter(Boolean).map((note) => h("p.ln-note", note)),
    ];
  }

  function stillFigure() {
    const nodes = figure(new Controls(controls.values), () => {});
    return {
      name: `editksum-${lesson.name}-${shown.name ?? "own"}`,
      title: lesson.title,
      nodes: [h("div.ui-stack.ln-view", nodes), h("p.ln-note", ["EditKSum", provenance()].filter(Boolean).join(" · "))],
    };
  }

  function provenance() {
    const { traces = [], models = [...new Set(traces.map(({ model }) => model))] } = shown.answer;
    const makers = models.filter((model) => model !== "oracle").join(" and ");
    const how = shown.name ? "Recorded" : "Live";
    return makers ? `${how}, from ${makers}` : models.length ? "" : how;
  }

  function markStale() {
    const stale = lesson.own && shown && lesson.fields.some(({ name }) => lesson.typed[name] !== shown.typed[name]);
    view.classList.toggle("ln-stale", Boolean(stale));
    if (shown) say(stale ? "This figure is of your earlier text. Press Run to redo it." : "");
  }

  /** In full screen, shrink the type from the scale `from` until nothing is off the screen. */
  function fit(from) {
    const over = () => document.fullscreenElement === root && root.scrollHeight > root.clientHeight;
    root.style.setProperty("--ln-fit", (scale = from));
    while (over() && scale > SMALLEST_FIT) root.style.setProperty("--ln-fit", `${(scale -= 0.02)}`);
  }

  /** A visitor's texts go in the fragment. @returns {Link} */
  function link(more) {
    const view = { lesson: lesson.name, ...(shown?.name && { example: shown.name }) };
    const said = (values) => Object.fromEntries(Object.entries(values ?? {}).filter(([, value]) => value));
    return ["learn", { ...view, ...said(shown && controls.values), ...more }, said(lesson.own ? shown?.given : {})];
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
    say("Running…");
    const slow = "Running… The first run waits for its model to load.";
    const timer = setTimeout(() => turn === mine && say(slow), 1500);
    const result = await ask("try_lesson", { lesson: lesson.name, given: typed }).catch((error) => error);
    clearTimeout(timer);
    if (turn !== mine) return false;
    if (result.answer) {
      shown = lesson.live = { ...result, typed };
      draw(asked);
    } else {
      markStale();
      say(result.message, "alert");
    }
    return Boolean(result.answer);
  }

  function say(text, role = "status") {
    message.role = role;
    message.textContent = text;
  }

  /** Open a trace in the player: on `step`, counted from 1, or else playing. */
  function watch(index, step) {
    const trace = shown.answer.traces[index];
    const kind = trace.model === "oracle" ? "ln-sentence.ln-sourceless" : trace.text.length < 300 ? "ln-sentence" : "";
    const [stage, close] = [h(`div.${kind}`), pill("Close", () => dialog.close(), "ln-close")];
    controls.pause?.();
    player?.destroy();
    put(dialog, h("div", close, stage));
    dialog.showModal();
    const linkToStep = () => link({ trace: index + 1, step: player.index + 1 });
    player = new EditPlayer(stage, trace, { step: (step || 1) - 1, autoplay: !step, link: linkToStep });
    player.toggle.focus();
  }

  function followLink() {
    const parts = [location.search, location.hash].map((part) => [...new URLSearchParams(part.slice(1))]);
    const asked = Object.fromEntries(parts.flat());
    const { tab = "", lesson: wanted = course[0].name } = asked;
    const linked = course.find(({ name }) => name === wanted.toLowerCase());
    return tab.toLowerCase() === "learn" && linked && open(linked, asked);
  }
  addEventListener("hashchange", followLink); // such a link doesn't load the page again
  if (!followLink()) open(course[0]);
}
