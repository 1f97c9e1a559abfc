// Stands in for the kernel's half of an explorer, explore/widget.py, with recorded frames.
//
// A control changes only what it would change in the notebook. Where the frames for that were not
// recorded, it is locked.

import { framesIn, jsonIn } from "./frame_files.js";
import { END, Recording } from "./recording.js";

/** @import { Message } from "../../../mlmap_core/widgets/js/explorer/link.js" */
/** @import { Control, Handle, Run, Setting } from "../../../mlmap_core/widgets/js/explorer/types.js" */
/** @import { RecordedFrame } from "./frame_files.js" */
/** @import { Spot } from "./recording.js" */

/**
 * @typedef {object} Prerendered what prerendering.py returns
 * @property {string} name
 * @property {Control[]} controls
 * @property {Record<string, number>} presets the case of each
 * @property {[wide: string, narrow: string]} first the files that begin with the opening frame
 * @property {string} index
 *
 * @typedef {object} Locks
 * @property {boolean} controls whether any control, button or handle is locked
 * @property {boolean} run whether only a frame or two of this run are recorded
 * @property {"end" | "back" | null} remedy
 *
 * @typedef {RecordedFrame & {locks: Locks}} ShownFrame
 */

const NOT_RECORDED = "That setting was not recorded. The notebook can show it.";
const PLAYER = "the player";
const SLOWEST = 2; // frames a second

export class KernelStandIn {
  narrow = false;
  version = 0;
  /** @type {Set<() => void>} called after each change */
  watchers = new Set();
  /** @type {Spot} */
  spot = { setting: -1, step: END };
  /** @type {Spot[]} where she was before each control that she has used since her last case */
  history = [];
  /** @type {Recording} */
  // @ts-expect-error: nothing uses it before `loaded` settles
  recording;

  /**
   * @param {Prerendered} prerendered
   * @param {(message: Message) => void} tell the view
   */
  constructor(prerendered, tell) {
    this.prerendered = prerendered;
    this.tell = tell;
    this.loaded = jsonIn(prerendered.index).then((index) => {
      this.recording = new Recording(index);
      this.spot = this.recording.case(0);
    });
    /** @type {Promise<unknown>} replies must keep the order of the requests */
    this.queue = this.loaded.catch(() => {});
  }

  /** @param {number} number of a case */
  isAt(number) {
    const { setting, step } = this.recording?.case(number) ?? {};
    return this.spot.setting === setting && this.spot.step === step;
  }

  /** @param {Spot} spot */
  async recordedAt(spot) {
    const { batch, place } = this.recording.placeOf(spot);
    return (await framesIn(batch.files[Number(this.narrow)], batch.count))[place];
  }

  /**
   * @param {Spot} spot
   * @param {string} name of a control or a button, `handle LABEL`, or PLAYER
   */
  isOpen(spot, name) {
    const { runs, presses, handles } = this.recording.index;
    if (name === PLAYER) return spot.setting in runs;
    if (name in presses) return Boolean(this.recording.afterPress(spot, name));
    const key = name.startsWith("handle ") ? handles[name.replace("handle ", "")] : name;
    return this.recording.ways(spot, key).length > 0;
  }

  /**
   * @param {Spot} spot
   * @param {RecordedFrame} frame
   */
  lockedAt(spot, frame) {
    const names = [
      ...this.prerendered.controls.map(({ name }) => name),
      ...Object.keys(this.recording.index.presses),
      ...frame.handles.map(([label]) => `handle ${label}`),
      ...(frame.run && frame.run.count > 1 ? [PLAYER] : []),
    ];
    return names.filter((name) => !frame.disabled.includes(name) && !this.isOpen(spot, name));
  }

  /**
   * The history, if she goes on to a spot. Several moves of one control count as one.
   * @param {Spot} spot
   */
  historyAt(spot) {
    if (!spot.via) return [];
    return spot.via.key === this.spot.via?.key ? this.history : [...this.history, this.spot];
  }

  /**
   * The last place in a history from which one of these could be used; -1 if there is none.
   * @param {Spot[]} history
   * @param {string[]} locked
   */
  lastOpen(history, locked) {
    return history.map((spot) => locked.some((name) => this.isOpen(spot, name))).lastIndexOf(true);
  }

  /**
   * @param {Spot} spot
   * @returns {Promise<ShownFrame | null>}
   */
  async frameAt(spot, history = this.historyAt(spot)) {
    const frame = await this.recordedAt(spot);
    if (!frame) return null;
    const locked = this.lockedAt(spot, frame);
    const opensAtEnd = locked.some((name) => this.isOpen({ ...spot, step: END }, name));
    const steps = this.recording.steps(spot.setting);
    const run = frame.run && playable(frame.run, steps, this.recording.shownStep(spot) ?? END);
    /** @type {Locks} */
    const locks = {
      controls: locked.some((name) => name !== PLAYER),
      run: locked.includes(PLAYER),
      remedy: opensAtEnd ? "end" : this.lastOpen(history, locked) >= 0 ? "back" : null,
    };
    return { ...frame, run, locks, disabled: [...frame.disabled, ...locked] };
  }

  /**
   * @param {RecordedFrame} [frame]
   * @returns {Setting}
   */
  setting(frame) {
    const { name, controls, presets } = this.prerendered;
    return {
      name,
      version: this.version,
      controls: controls.map((control) => ({
        ...(frame?.menus?.find((menu) => menu.name === control.name) ?? control),
        stops: this.recording.ways(this.spot, control.name).map(({ stop }) => stop),
      })),
      buttons: Object.keys(this.recording.index.presses),
      presets: Object.keys(presets),
      preset: this.spot.preset ?? null,
      slow: false,
    };
  }

  /** The files that her next move may need, nearest first. */
  nextFiles() {
    const { recording, spot } = this;
    const run = recording.steps(spot.setting).map((step) => ({ ...spot, step }));
    const moved = Object.keys(recording.index.moved).flatMap((key) => recording.ways(spot, key));
    const spots = [...run, ...moved.map(({ to }) => to)].filter((to) => typeof to !== "string");
    return [...new Set(spots.map((to) => recording.placeOf(to).batch.files[Number(this.narrow)]))];
  }

  /** @param {Record<string, any>} request */
  receive(request) {
    this.inTurn(request.id, async () => {
      this.narrow = request.narrow;
      if (request.kind === "back") return this.goBack();
      if (request.kind !== "ahead") return this.goTo(await this.destination(request));
      const { name, values } = request;
      /** @param {unknown} value */
      const frameFor = async (value) => {
        const to = await this.destination({ kind: name ? "set" : "seek", name, value });
        return typeof to === "string" ? null : this.frameAt(to);
      };
      return { kind: "ahead", frames: await Promise.all(values.map(frameFor)) };
    });
  }

  /**
   * For a change that the view has not asked for. The result is whether it was made.
   * @param {number} number
   */
  async showCase(number) {
    await this.inTurn(undefined, () => this.goTo(this.recording.case(number)));
    return this.isAt(number);
  }

  /**
   * @param {string | undefined} reply the id of the request
   * @param {() => Promise<Message>} work
   */
  inTurn(reply, work) {
    this.queue = this.queue.then(work).then(
      (message) => this.tell({ ...message, reply }),
      (error) => this.tell({ kind: "error", text: error.message, reply }),
    );
    return this.queue;
  }

  async goBack() {
    const { spot, history } = this;
    const frame = await this.recordedAt(spot);
    const at = frame ? this.lastOpen(history, this.lockedAt(spot, frame)) : -1;
    return at < 0 ? this.goTo(spot) : this.goTo(history[at], history.slice(0, at));
  }

  /**
   * @param {Spot | string} spot
   * @param {Spot[]} [history]
   * @returns {Promise<Message>}
   */
  async goTo(spot, history) {
    if (typeof spot === "string") throw new Error(spot);
    const before = history ?? this.historyAt(spot);
    const frame = await this.frameAt(spot, before);
    const { batch, place } = this.recording.placeOf(spot);
    if (!frame) throw new Error(batch.refusals[place]);
    if (spot !== this.spot) this.version++;
    [this.spot, this.history] = [spot, before];
    for (const watcher of this.watchers) watcher();
    return { kind: "state", setting: this.setting(frame), frames: [frame] };
  }

  /**
   * @param {Record<string, any>} request
   * @returns {Promise<Spot | string>} or the words that refuse it
   */
  async destination(request) {
    const { recording, spot } = this;
    const steps = recording.steps(spot.setting);
    /** @param {number} index */
    const inRun = (index) => ({ ...spot, step: steps[Math.max(index, 0)] ?? END });
    switch (request.kind) {
      case "reset":
        return recording.case(0);
      case "preset":
        return { ...recording.case(this.prerendered.presets[request.name]), preset: request.name };
      case "set":
        return this.afterSetting(request.name, request.value);
      case "seek":
        return inRun(request.value);
      case "step":
        return inRun(steps.indexOf(recording.shownStep(spot) ?? END) + request.count);
      case "button":
        return recording.afterPress(spot, request.label) ?? NOT_RECORDED;
      case "drag":
      case "nudge":
        return this.afterHandle(request);
      default:
        return spot;
    }
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  afterSetting(name, value) {
    const ways = this.recording.ways(this.spot, name);
    const isTyped = typeof value === "string" && typeof ways[0]?.stop === "number";
    if (!isTyped) return ways.find(({ stop }) => stop === value)?.to ?? NOT_RECORDED;
    const number = typedNumber(value);
    if (!Number.isFinite(number)) return "Type one number, such as 2, 0.5 or 1/2.";
    const way = ways.find(({ stop }) => Math.abs(stop - number) <= 1e-6 * Math.abs(stop));
    const stops = ways.map(({ stop }) => Number(stop.toPrecision(6)));
    const near = [stops.filter((stop) => stop < number).pop(), stops.find((stop) => stop > number)];
    const named = near.filter((stop) => stop !== undefined).join(" or ");
    return way?.to ?? `${value.trim()} is not recorded here. Try ${named.replaceAll("-", "−")}.`;
  }

  /**
   * The setting that has the handle nearest to the pointer, or next in an arrow key's direction.
   * @param {Record<string, any>} request
   */
  async afterHandle({ kind, label, left, top, right, down }) {
    const { recording, spot } = this;
    /** @param {Spot} at */
    const handleAt = async (at) =>
      (await this.recordedAt(at))?.handles.find(([name]) => name === label);
    const ways = recording.ways(spot, recording.index.handles[label]);
    const spots = ways.map(({ to }) => to).filter((to) => typeof to !== "string");
    const [now, ...handles] = await Promise.all([spot, ...spots].map(handleAt));
    if (!now) return spot;
    /**
     * A handle that moves one way may ride on a curve, which must not count.
     * @param {Handle} handle
     * @param {number[]} from
     */
    const offset = (handle, [fromLeft, fromTop]) => [
      handle[3].includes("x") ? handle[1] - fromLeft : 0,
      handle[3].includes("y") ? handle[2] - fromTop : 0,
    ];
    const distances = handles.map((handle) => {
      if (!handle) return Infinity;
      if (kind === "drag") return Math.hypot(...offset(handle, [left, top]));
      const [x, y] = offset(handle, [now[1], now[2]]);
      const [along, across] = [x * right + y * down, Math.abs(x * down - y * right)];
      return along > 0 ? along + 4 * across : Infinity;
    });
    const least = Math.min(...distances);
    return least === Infinity ? spot : spots[distances.indexOf(least)];
  }
}

/**
 * A run as the player sees it, with only the recorded steps.
 * @param {Run} run
 * @param {number[]} steps
 * @param {number} step
 * @returns {Run}
 */
function playable(run, steps, step) {
  if (steps.length === 1) return { ...run, frozen: true };
  const rate = Math.max((run.rate * steps.length) / run.count, SLOWEST);
  return { ...run, index: steps.indexOf(step), count: steps.length, rate };
}

/** @param {string} text such as "−0.5", "1/2" or "1,000" */
function typedNumber(text) {
  const [top, bottom = 1, more] = text.split("/").map((typed) => {
    const part = typed.trim().replace("−", "-");
    const isGrouped = /^-?[1-9]\d{0,2}(,\d{3})+$/.test(part);
    return part ? Number(isGrouped ? part.replaceAll(",", "") : part) : Number.NaN;
  });
  return more === undefined ? top / bottom : Number.NaN;
}
