/* A figure's controls. They hold all of its state, so the same `values` draw the same figure: when
 * a lesson is returned to, when its link is opened, and when it is exported.
 */
import { h, put, reducedMotion } from "../shared/dom.js";
import { pill, pills } from "../shared/parts.js";

export class Controls {
  values = {};
  choices = {};
  redraws = [];

  /**
   * `asked` are the values to start from, which may be anything that a link says. `changed` is
   * called when one changes; without it the figure is a still one.
   * @param {Record<string, string>} asked @param {() => void} [changed]
   */
  constructor(asked, changed) {
    this.asked = asked;
    this.changed = changed;
  }

  set(name, value) {
    this.values[name] = `${value}`;
    for (const redraw of this.redraws) redraw();
    this.changed?.();
  }

  /**
   * Gives back `node`, which from now on holds what `draw()` gives for the controls' values.
   * @param {Element} node @param {() => unknown} draw @param {(node: any, children: any) => unknown} place
   */
  live(node, draw, place = put) {
    const redraw = () => {
      const fresh = h("div", draw());
      if (fresh.innerHTML !== node.innerHTML) place(node, [...fresh.childNodes]);
    };
    this.redraws.push(redraw);
    redraw();
    return node;
  }

  /** The arrow keys move a figure's first slider, and → takes it from its end to its start. */
  slider(name, label, { value, ...range }) {
    const input = h("input.ln-slider", { type: "range", "aria-label": label, min: 0, ...range });
    const go = (to) => {
      input.value = to; // which brings it into range, and onto a step
      this.set(name, input.value);
    };
    const nudge = (by) =>
      go(by > 0 && input.value === input.max ? input.min : input.valueAsNumber + by * (range.step ?? 1));
    const asked = parseFloat(this.asked[name]);
    go(Number.isFinite(asked) ? asked : value);
    input.oninput = () => go(input.value);
    this.nudge ??= nudge;
    return Object.assign(input, { go, nudge });
  }

  /** Unlike other values, a choice lasts from one of a lesson's examples to the next. */
  choice(name, label, options) {
    const choose = (key) => this.set(name, (this.choices[name] = key));
    choose(Object.hasOwn(options, this.asked[name]) ? this.asked[name] : Object.keys(options)[0]);
    return pills(label, options, this.values[name], choose);
  }

  /** The frame that the transport is on. */
  get at() {
    return Number(this.values.at);
  }

  /**
   * A slider over the frames 0 to `last`, and a button that plays them, waiting `pause(frame)`
   * milliseconds before each. It opens on the last, unless it will `autoplay` when first seen.
   * @param {string} label
   * @param {number} last
   * @param {{pause?: (frame: number) => number, autoplay?: boolean}} [options]
   */
  transport(label, last, { pause = () => 1800, autoplay = false } = {}) {
    let timer;
    const stop = () => {
      timer = clearTimeout(timer);
      button.textContent = "Play";
    };
    const play = () => {
      if (button.isConnected) slider.nudge(1);
      if (this.at === last || !button.isConnected) stop();
      else wait();
    };
    const wait = () => {
      button.textContent = "Pause";
      timer = setTimeout(play, pause(this.at + 1));
    };
    const button = pill("Play", () => (timer ? stop() : play()), "ui-primary.ln-play");
    autoplay &&= Boolean(this.changed) && !("at" in this.asked) && !reducedMotion();
    const slider = this.slider("at", label, { max: last, value: autoplay ? 0 : last });
    slider.addEventListener("input", stop);
    this.nudge = (by) => (stop(), slider.nudge(by));
    this.pause = stop;
    const sight = new IntersectionObserver((entries) => {
      if (!entries.at(-1).isIntersecting) return;
      sight.disconnect();
      if (!timer && !this.at) wait();
    });
    if (autoplay) sight.observe(button);
    return [button, slider];
  }
}
