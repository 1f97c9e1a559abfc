// Stands in for the kernel's half of an explorer, widgets/stage.py, with recorded frames.
//
// The picture is always a case with at most one change: a place in one of that case's reels.
// A second change starts from the case again.

import { framesIn, placeOf, valuesAt } from "./recording.js";

/** @import { Message } from "../../../mlmap_core/widgets/js/explorer/link.js" */
/** @import { Setting } from "../../../mlmap_core/widgets/js/explorer/types.js" */
/** @import { RecordedFrame, Recording, Reel } from "./recording.js" */
/** @typedef {{number: number, reel: Reel, place: number, preset?: string}} Spot in case `number` */

const NOT_RECORDED = "That setting was not recorded. The notebook can show it.";

export class Projector {
  narrow = false;
  version = 0;
  /** @type {Set<() => void>} called after each change */
  watchers = new Set();
  /** @type {Promise<unknown>} replies must keep the order of the requests */
  queue = Promise.resolve();

  /**
   * @param {Recording} recording
   * @param {(message: Message) => void} tell the view
   */
  constructor(recording, tell) {
    this.recording = recording;
    this.tell = tell;
    /** @type {Spot} */
    this.spot = this.start(0);
  }

  get case() {
    return this.recording.cases[this.spot.number];
  }

  /** Whether a control or a button has changed the case. */
  get isChanged() {
    return this.spot.reel !== this.case.still && this.spot.reel !== this.case.run;
  }

  /** @param {number} number of a case */
  isAt(number) {
    return this.spot.reel === this.recording.cases[number].still;
  }

  /** @param {number} number */
  start(number) {
    return { number, reel: this.recording.cases[number].still, place: 0 };
  }

  /** @param {Reel} reel */
  frames(reel) {
    return framesIn(reel.files[Number(this.narrow)]);
  }

  /**
   * A control that has no reel is disabled.
   * @param {Spot} spot
   * @returns {Promise<RecordedFrame | null>}
   */
  async frameAt({ number, reel, place }) {
    const frame = (await this.frames(reel))[place];
    if (!frame) return null;
    const { controls, reels } = this.recording.cases[number];
    const lacking = controls.filter(({ name }) => !reels.some(({ stops }) => stops?.[name]));
    const changed = (frame.menus ?? []).filter(
      ({ name, options }) => `${options}` !== `${controls.find((c) => c.name === name)?.options}`,
    );
    const disabled = [...frame.disabled, ...[...lacking, ...changed].map(({ name }) => name)];
    return { ...frame, disabled };
  }

  /**
   * @param {RecordedFrame} [frame]
   * @returns {Setting}
   */
  setting(frame) {
    const { reel, place, preset = null } = this.spot;
    const { controls, buttons } = this.case;
    return {
      name: this.recording.name,
      version: this.version,
      controls: controls.map((control) => ({
        ...(frame?.menus?.find(({ name }) => name === control.name) ?? control),
        stops: this.reelOf(control.name)?.stops?.[control.name],
      })),
      buttons: Object.keys(buttons),
      spent: Object.keys(buttons).filter((b) => buttons[b] === reel && place === reel.count - 1),
      presets: Object.keys(this.recording.presets),
      preset,
      slow: false,
    };
  }

  /** @param {string} name of a control */
  reelOf(name) {
    return this.case.reels.find(({ stops }) => stops?.[name]);
  }

  /** @param {Record<string, any>} request */
  receive(request) {
    this.inTurn(request.id, async () => {
      this.narrow = request.narrow;
      if (request.kind !== "ahead") return this.goTo(await this.destination(request));
      const { name, values } = request;
      const kind = name ? "set" : "seek";
      /** @param {unknown} value */
      const frameFor = async (value) => this.frameAt(await this.destination({ kind, name, value }));
      return { kind: "ahead", frames: await Promise.all(values.map(frameFor)) };
    });
  }

  /**
   * For a change that the view has not asked for. The result is whether it was made.
   * @param {number} number
   */
  async showCase(number) {
    await this.inTurn(undefined, () => this.goTo(this.start(number)));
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

  /**
   * @param {Spot} spot
   * @returns {Promise<Message>}
   */
  async goTo(spot) {
    const frame = await this.frameAt(spot);
    if (!frame) throw new Error(spot.reel.refusals[spot.place] ?? NOT_RECORDED);
    if (spot !== this.spot) this.version++;
    this.spot = spot;
    for (const watcher of this.watchers) watcher();
    return { kind: "state", setting: this.setting(frame), frames: [frame] };
  }

  /**
   * @param {Record<string, any>} request
   * @returns {Promise<Spot>}
   */
  async destination(request) {
    const { spot } = this;
    const { number } = spot;
    switch (request.kind) {
      case "reset":
        return this.start(0);
      case "preset":
        return { ...this.start(this.recording.presets[request.name]), preset: request.name };
      case "set":
        return this.afterSetting(request.name, request.value);
      case "seek":
        return this.inRun(request.value);
      case "step":
        return this.inRun(((await this.frameAt(spot))?.run?.index ?? 0) + request.count);
      case "button": {
        const reel = this.case.buttons[request.label];
        const place = reel === spot.reel ? Math.min(spot.place + 1, reel.count - 1) : 0;
        return { number, reel, place };
      }
      case "drag":
      case "nudge":
        return this.afterRing(request);
      default:
        return spot;
    }
  }

  /** @param {number} index */
  inRun(index) {
    const reel = this.case.run;
    if (!reel || this.isChanged) return this.spot;
    return { ...this.spot, reel, place: Math.min(Math.max(index, 0), reel.count - 1) };
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  async afterSetting(name, value) {
    const { number, reel: current, place: now } = this.spot;
    const reel = this.reelOf(name);
    if (!reel) throw new Error(NOT_RECORDED);
    // Of two sliders that move together, the other stays where it is.
    const values =
      reel === current ? valuesAt(reel, now) : (await this.frameAt(this.start(number)))?.values;
    const place = placeOf(reel, { ...values, [name]: value });
    const other = reel.cases?.[place];
    return other === undefined ? { number, reel, place } : this.start(other);
  }

  /**
   * The frame that has the ring nearest to the pointer, or next in the direction of an arrow key.
   * @param {Record<string, any>} request
   */
  async afterRing({ kind, label, left, top, right, down }) {
    const reel = this.case.reels[this.case.rings[label]];
    /** @param {RecordedFrame | null} frame */
    const ringIn = (frame) => frame?.handles.find(([name]) => name === label);
    const now = ringIn(await this.frameAt(this.spot));
    if (!reel || !now) return this.spot;
    const distances = (await this.frames(reel)).map(ringIn).map((ring) => {
      if (!ring) return Infinity;
      if (kind === "drag") return Math.hypot(ring[1] - left, ring[2] - top);
      const [x, y] = [ring[1] - now[1], ring[2] - now[2]];
      const [along, across] = [x * right + y * down, Math.abs(x * down - y * right)];
      return along > 0 ? along + 4 * across : Infinity;
    });
    const least = Math.min(...distances);
    if (least === Infinity) return this.spot;
    return { number: this.spot.number, reel, place: distances.indexOf(least) };
  }
}
