// Stands in for the kernel's half of an explorer, explore/widget.py, with recorded frames.
//
// The picture is always a case with at most one change: a place in one of that case's sweeps.
// A second change starts from the case again.

import { framesIn, placeOf, valuesAt } from "./prerendered.js";

/** @import { Message } from "../../../mlmap_core/widgets/js/explorer/link.js" */
/** @import { Setting } from "../../../mlmap_core/widgets/js/explorer/types.js" */
/** @import { PrerenderedFrame, Prerendered, Sweep } from "./prerendered.js" */
/** @typedef {{number: number, sweep: Sweep, place: number, preset?: string}} Spot in case `number` */

const NOT_RECORDED = "That setting was not recorded. The notebook can show it.";

export class KernelStandIn {
  narrow = false;
  version = 0;
  /** @type {Set<() => void>} called after each change */
  watchers = new Set();
  /** @type {Promise<unknown>} replies must keep the order of the requests */
  queue = Promise.resolve();

  /**
   * @param {Prerendered} prerendered
   * @param {(message: Message) => void} tell the view
   */
  constructor(prerendered, tell) {
    this.prerendered = prerendered;
    this.tell = tell;
    /** @type {Spot} */
    this.spot = this.start(0);
  }

  get case() {
    return this.prerendered.cases[this.spot.number];
  }

  /** Whether a control or a button has changed the case. */
  get isChanged() {
    return this.spot.sweep !== this.case.still && this.spot.sweep !== this.case.run;
  }

  /** @param {number} number of a case */
  isAt(number) {
    return this.spot.sweep === this.prerendered.cases[number].still;
  }

  /** @param {number} number */
  start(number) {
    return { number, sweep: this.prerendered.cases[number].still, place: 0 };
  }

  /** @param {Sweep} sweep */
  frames(sweep) {
    return framesIn(sweep.files[Number(this.narrow)]);
  }

  /**
   * A control that has no sweep is disabled.
   * @param {Spot} spot
   * @returns {Promise<PrerenderedFrame | null>}
   */
  async frameAt({ number, sweep, place }) {
    const frame = (await this.frames(sweep))[place];
    if (!frame) return null;
    const { controls, sweeps } = this.prerendered.cases[number];
    const lacking = controls.filter(({ name }) => !sweeps.some(({ stops }) => stops?.[name]));
    const changed = (frame.menus ?? []).filter(
      ({ name, options }) => `${options}` !== `${controls.find((c) => c.name === name)?.options}`,
    );
    const disabled = [...frame.disabled, ...[...lacking, ...changed].map(({ name }) => name)];
    return { ...frame, disabled };
  }

  /**
   * @param {PrerenderedFrame} [frame]
   * @returns {Setting}
   */
  setting(frame) {
    const { sweep, place, preset = null } = this.spot;
    const { controls, buttons } = this.case;
    return {
      name: this.prerendered.name,
      version: this.version,
      controls: controls.map((control) => ({
        ...(frame?.menus?.find(({ name }) => name === control.name) ?? control),
        stops: this.sweepOf(control.name)?.stops?.[control.name],
      })),
      buttons: Object.keys(buttons),
      spent: Object.keys(buttons).filter((b) => buttons[b] === sweep && place === sweep.count - 1),
      presets: Object.keys(this.prerendered.presets),
      preset,
      slow: false,
    };
  }

  /** @param {string} name of a control */
  sweepOf(name) {
    return this.case.sweeps.find(({ stops }) => stops?.[name]);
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
    if (!frame) throw new Error(spot.sweep.refusals[spot.place] ?? NOT_RECORDED);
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
        return { ...this.start(this.prerendered.presets[request.name]), preset: request.name };
      case "set":
        return this.afterSetting(request.name, request.value);
      case "seek":
        return this.inRun(request.value);
      case "step":
        return this.inRun(((await this.frameAt(spot))?.run?.index ?? 0) + request.count);
      case "button": {
        const sweep = this.case.buttons[request.label];
        const place = sweep === spot.sweep ? Math.min(spot.place + 1, sweep.count - 1) : 0;
        return { number, sweep, place };
      }
      case "drag":
      case "nudge":
        return this.afterHandle(request);
      default:
        return spot;
    }
  }

  /** @param {number} index */
  inRun(index) {
    const sweep = this.case.run;
    if (!sweep || this.isChanged) return this.spot;
    return { ...this.spot, sweep, place: Math.min(Math.max(index, 0), sweep.count - 1) };
  }

  /**
   * @param {string} name
   * @param {unknown} value
   */
  async afterSetting(name, value) {
    const { number, sweep: current, place: now } = this.spot;
    const sweep = this.sweepOf(name);
    if (!sweep) throw new Error(NOT_RECORDED);
    // Of two sliders that move together, the other stays where it is.
    const values =
      sweep === current ? valuesAt(sweep, now) : (await this.frameAt(this.start(number)))?.values;
    const place = placeOf(sweep, { ...values, [name]: value });
    const other = sweep.cases?.[place];
    return other === undefined ? { number, sweep, place } : this.start(other);
  }

  /**
   * The frame that has the handle nearest to the pointer, or next in the direction of an arrow key.
   * @param {Record<string, any>} request
   */
  async afterHandle({ kind, label, left, top, right, down }) {
    const sweep = this.case.sweeps[this.case.draggable[label]];
    /** @param {PrerenderedFrame | null} frame */
    const handleIn = (frame) => frame?.handles.find(([name]) => name === label);
    const now = handleIn(await this.frameAt(this.spot));
    if (!sweep || !now) return this.spot;
    const distances = (await this.frames(sweep)).map(handleIn).map((handle) => {
      if (!handle) return Infinity;
      if (kind === "drag") return Math.hypot(handle[1] - left, handle[2] - top);
      const [x, y] = [handle[1] - now[1], handle[2] - now[2]];
      const [along, across] = [x * right + y * down, Math.abs(x * down - y * right)];
      return along > 0 ? along + 4 * across : Infinity;
    });
    const least = Math.min(...distances);
    if (least === Infinity) return this.spot;
    return { number: this.spot.number, sweep, place: distances.indexOf(least) };
  }
}
