/* The dialog in which a run of a lesson or of Compare is opened in the player. */
import { h, put } from "./dom.js";
import { pill } from "./parts.js";
import { EditPlayer } from "./player.js";

export class PlayerDialog {
  node = h("dialog.ui-card.ui-dialog", {
    "aria-label": "Edit player",
    onclose: () => this.node.open || this.player.destroy(),
    onclick: ({ target }) => target === this.node && this.node.close(),
  });

  /**
   * Open on `step`, counted from 1, or else playing. `link(step)` gives the link to a step.
   * @param {Trace} trace @param {number} [step] @param {(step: number) => Link} [link]
   */
  open(trace, step, link) {
    const stage = h("div");
    this.player?.destroy();
    put(this.node, h("div.ui-stack", pill("Close", () => this.node.close(), "ui-push"), stage)).showModal();
    const options = { step: (step || 1) - 1, autoplay: !step, link: link && (() => link(this.player.index + 1)) };
    this.player = new EditPlayer(stage, trace, options);
    this.player.toggle.focus();
  }
}
