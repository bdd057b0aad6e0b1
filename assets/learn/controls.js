/* A figure's controls. They hold all of its state, so the same `values` draw the same figure: when
 * a lesson is returned to, when its link is opened, and when it is exported.
 */
import { h, reducedMotion } from "../shared/dom.js";
import { pill, pills } from "../shared/parts.js";

export class Controls {
  /**
   * `asked` are the values to start from, which may be anything that a link says. `changed` is
   * called when one changes; without it the figure is a still one.
   * @param {Record<string, string>} asked @param {() => void} [changed]
   */
  constructor(asked, changed) {
    this.asked = asked;
    this.changed = changed;
    this.values = {};
    this.choices = {};
  }

  set(name, value) {
    this.values[name] = `${value}`;
    this.changed?.();
  }

  /** Each control draws its first value at once. The arrow keys move a figure's first slider. */
  slider(name, label, { value, ...range }, draw) {
    const input = h("input.ln-slider", { type: "range", "aria-label": label, ...range });
    const asked = parseFloat(this.asked[name]);
    const go = (to) => {
      input.value = to; // which brings it into range, and onto a step
      draw(input.valueAsNumber);
      this.set(name, input.value);
    };
    input.oninput = () => go(input.value);
    go(Number.isFinite(asked) ? asked : value);
    const nudge = (by) => go(input.valueAsNumber + by * (range.step ?? 1));
    this.nudge ??= nudge;
    return Object.assign(input, { go, nudge });
  }

  /** Unlike other values, a choice lasts from one of a lesson's examples to the next. */
  choice(name, label, options, draw) {
    const choose = (key) => {
      draw((this.choices[name] = key));
      this.set(name, key);
    };
    const first = Object.hasOwn(options, this.asked[name]) ? this.asked[name] : Object.keys(options)[0];
    choose(first);
    return pills(label, options, first, choose);
  }

  /**
   * A slider over the frames 0 to `last`, and a button that plays them, waiting `pause(frame)`
   * milliseconds before each. It opens on the last, unless it will `autoplay` when first seen.
   */
  transport(label, { last, pause = (_frame) => 1800, autoplay = false }, draw) {
    let timer;
    const stop = () => {
      timer = clearTimeout(timer);
      button.textContent = "Play";
    };
    const play = (frame) => {
      if (!button.isConnected) return;
      slider.go(frame);
      if (frame === last) return stop();
      button.textContent = "Pause";
      timer = setTimeout(play, pause(frame + 1), frame + 1);
    };
    const next = () => (slider.valueAsNumber + 1) % (last + 1);
    const button = pill("Play", () => (timer ? stop() : play(next())), "ui-primary.ln-run");
    autoplay &&= Boolean(this.changed) && !("at" in this.asked) && !reducedMotion();
    const slider = this.slider("at", label, { max: last, value: autoplay ? 0 : last }, draw);
    slider.addEventListener("input", stop);
    this.nudge = (by) => (stop(), by > 0 ? slider.go(next()) : slider.nudge(by));
    this.pause = stop;
    if (autoplay) {
      const sight = new IntersectionObserver((entries) => {
        if (!entries.at(-1).isIntersecting) return;
        sight.disconnect();
        if (!timer && !slider.valueAsNumber) play(0);
      });
      sight.observe(button);
    }
    return h("div.ui-row.ln-controls", button, slider);
  }
}
