// A slider with a box for its number, and the wiring that it shares with the scrubber.

import { make, update } from "../shared/page.js";
import { notches } from "./frame_cache.js";
import { makeTextBox } from "./text_box.js";

/** @import { Notches } from "./frame_cache.js" */
/** @import { Explorer } from "./explorer.js" */
/** @import { Control, Track } from "./types.js" */

/** @type {Record<string, number>} */
const ARROWS = { ArrowLeft: -1, ArrowDown: -1, ArrowRight: 1, ArrowUp: 1 };

/**
 * @param {HTMLInputElement} input
 * @param {Explorer} explorer
 * @param {string} name
 * @param {() => Notches} currentNotches
 * @returns {(notch: number) => void} puts the thumb at a notch
 */
export function followSliding(input, explorer, name, currentNotches) {
  const { sliding } = explorer;
  let at = 0;
  const approach = () => input.disabled || sliding.approach(name, currentNotches(), at);
  const leave = () => sliding.near?.name === name && sliding.leave();
  input.addEventListener("pointerenter", approach);
  input.addEventListener("pointerleave", leave);
  input.addEventListener("focus", () => input.matches(":hover") || approach());
  input.addEventListener("blur", leave);
  input.addEventListener("pointerdown", () => {
    const holding = new AbortController();
    const release = () => {
      holding.abort();
      explorer.hold(false);
      if (!input.matches(":hover")) leave();
    };
    for (const type of ["pointerup", "pointercancel"]) {
      window.addEventListener(type, release, { capture: true, signal: holding.signal });
    }
    explorer.hold(true);
  });
  input.addEventListener("input", () => {
    const from = at;
    at = input.valueAsNumber;
    sliding.move(name, currentNotches(), from, at);
  });
  input.addEventListener("change", () => sliding.tell());
  return (notch) => {
    const { first, last } = currentNotches();
    at = notch;
    update(input, { min: String(first), max: String(last), value: String(notch) });
  };
}

/**
 * As many decimals as the step has, and more if the value needs them.
 * @param {Track} track
 * @param {number} value
 */
export function written({ step, log }, value) {
  const shortest = Number(value.toPrecision(Number.isInteger(value) ? 15 : 6));
  const decimals = Math.max(2, -Math.floor(Math.log10(step) + 1e-9));
  const usual = log ? value.toPrecision(3) : value.toFixed(Number.isInteger(step) ? 0 : decimals);
  const isEnough = Number(usual) === shortest && !usual.includes("e");
  return (isEnough ? usual : String(shortest)).replace("-", "−");
}

/**
 * On a recorded explorer, a notch stands for the nearest of the stops.
 * @param {Track} track
 * @param {number} value
 * @param {() => number[] | undefined} stops
 * @returns {ReturnType<typeof notches>}
 */
function notchesOf(track, value, stops) {
  const all = notches(track, value);
  /** @param {number} notch */
  function valueAt(notch) {
    const exact = all.value(notch);
    /** @param {number} stop */
    const gap = (stop) => Math.abs(track.log ? Math.log(stop / exact) : stop - exact);
    return [...(stops() ?? [])].sort((a, b) => gap(a) - gap(b))[0] ?? exact;
  }
  return { ...all, value: valueAt };
}

/**
 * @param {Control & Track} control
 * @param {Explorer} explorer
 */
export function makeSlider(control, explorer) {
  const { name, label } = control;
  const stops = () => explorer.setting.controls.find((each) => each.name === name)?.stops;
  let track = notchesOf(control, control.low, stops);
  let chosen = Number.NaN;
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    const way = ARROWS[event.key];
    if (!way || !stops()) return;
    event.preventDefault(); // the next notch may stand for the same stop
    const beyond = stops()?.filter((stop) => way * (stop - chosen) > 0);
    chosen = beyond?.at(way > 0 ? 0 : -1) ?? chosen;
    if (beyond?.length) explorer.change({ kind: "set", name, value: chosen }, { key: name });
  }
  const input = make("input", { type: "range", ariaLabel: label || name, onkeydown });
  const { box, show } = makeTextBox(name, explorer, false);
  Object.assign(box, {
    className: "mlmap-value",
    ariaLabel: `${label || name}, as a number`,
    onfocus: () => box.select(),
  });
  // The box starts wide enough for any notch, or the slider would shrink under the pointer.
  const { first, last } = track;
  const samples = [first, Math.min(first + 1, last), Math.max(last - 1, first), last];
  let longest = Math.max(...samples.map((notch) => written(control, track.value(notch)).length));
  const place = followSliding(input, explorer, name, () => track);
  return {
    root: make("div", { className: "mlmap-control" }, make("span", {}, label), input, box),
    inputs: [input, box],
    /** @param {number} value */
    show(value) {
      const { aim } = explorer.sliding;
      const isAimed = aim?.name === name;
      if (isAimed) chosen = aim.notches.value(aim.notch);
      // A stretched slider does not shrink by its own movement, or it would slip from the thumb.
      else if (value !== chosen) [track, chosen] = [notchesOf(control, value, stops), value];
      const text = written(control, chosen);
      place(isAimed ? aim.notch : track.nearest(value));
      update(input, { ariaValueText: text });
      longest = Math.max(longest, text.length);
      update(box.style, { minWidth: `${longest + 1.5}ch` });
      show(text);
    },
  };
}
