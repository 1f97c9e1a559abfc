// The row of buttons and the scrubber below an animation.

import { make, makeButton, update } from "../shared/page.js";
import { followSliding } from "./slider.js";

/** @import { Explorer } from "./explorer.js" */
/** @import { Run } from "./types.js" */

const SPEEDS = [0.25, 0.5, 1, 2, 4];

/**
 * @param {string} name
 * @param {() => void} onclick
 */
function icon(name, onclick) {
  return Object.assign(makeButton("", onclick, "mlmap-icon"), { ariaLabel: name, title: name });
}

export class PlayerBar {
  position = make("span", { className: "mlmap-position" });
  scrubber = make("input", {
    type: "range",
    className: "mlmap-scrubber",
    ariaLabel: "Position in the animation",
  });

  /** @param {Explorer} explorer */
  constructor(explorer) {
    const { player } = explorer;
    this.explorer = explorer;
    this.toggle = icon("Play", () => (this.isPlaying ? player.pause() : player.play()));
    this.place = followSliding(this.scrubber, explorer, "", () => player.notches);
    const onchange = () => {
      player.speed = Number(this.speed.value);
    };
    this.speed = make("select", { ariaLabel: "Speed", title: "Speed", onchange });
    this.speed.append(...SPEEDS.map((speed) => new Option(`${speed}×`, String(speed))));
    /** @param {number} count */
    const step = (count) => () =>
      explorer.change({ kind: "step", count }, { key: "steps", sums: ["count"] });
    this.root = make("div", { className: "mlmap-player", role: "group", ariaLabel: "Animation" });
    const steps = [icon("Step back", step(-1)), icon("Step forward", step(1))];
    this.root.append(this.toggle, ...steps, this.scrubber, this.position, this.speed);
  }

  get isPlaying() {
    return this.explorer.player.playing || this.explorer.player.waiting;
  }

  /** @param {Run} run */
  show({ index, position }) {
    const { player, sliding } = this.explorer;
    const action = this.isPlaying ? "Pause" : "Play";
    update(this.toggle, { ariaLabel: action, title: action });
    update(this.speed, { value: String(player.speed) });
    this.place(sliding.aim?.name === "" ? sliding.aim.notch : index);
    update(this.scrubber, { ariaValueText: position });
    update(this.position, { textContent: position });
  }
}
