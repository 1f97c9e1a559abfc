// Finding the way through what recording.py writes: where each control leads, and to which frame.

/**
 * @typedef {number | string} Target the number of a setting, or the words that refuse it
 * @typedef {{targets: Target[], stops?: any[]}} Line with the control's value for each target
 *
 * @typedef {object} Batch
 * @property {[wide: string, narrow: string]} files
 * @property {number} count of its frames
 * @property {Record<number, string>} refusals the kernel's words, for each place that has no frame
 *
 * @typedef {object} Index
 * @property {Batch[]} batches
 * @property {[setting: number, step: number][]} cases the first is the opening one
 * @property {Record<number, number>[]} frames by setting and step, counted through the batches
 * @property {Record<number, number>} runs the last step of each setting that can be played
 * @property {Line[]} lines
 * @property {Record<string, number[]>} moved by control or handle, and by setting: a line, or -1
 * @property {Record<string, string>} handles the key in `moved` of each
 * @property {Record<string, ([Target, step: number | null] | null)[]>} presses by button and setting
 *
 * @typedef {object} Spot where the reader is
 * @property {number} setting
 * @property {number} step that she last asked for
 * @property {string} [preset]
 * @property {{key: string, line?: Line}} [via] what she last used
 */

export const END = -1; // in place of a step

export class Recording {
  /** @param {Index} index */
  constructor(index) {
    this.index = index;
    let count = 0;
    this.ends = index.batches.map((batch) => {
      count += batch.count;
      return count;
    });
  }

  /**
   * @param {number} number
   * @returns {Spot}
   */
  case(number) {
    const [setting, step] = this.index.cases[number];
    return { setting, step };
  }

  /** @param {number} setting */
  steps(setting) {
    const last = this.index.runs[setting] ?? Infinity;
    const steps = Object.keys(this.index.frames[setting]).map(Number);
    return [...steps.filter((step) => step !== END && step < last), END];
  }

  /**
   * The recorded step that stands for hers. Only a run that can be played has one for every step.
   * @param {Spot} spot
   */
  shownStep({ setting, step }) {
    const last = this.index.runs[setting];
    if (step >= last) return END;
    if (step in this.index.frames[setting]) return step;
    if (last === undefined) return undefined;
    const steps = this.steps(setting);
    return steps.filter((each) => each !== END && each < step).pop() ?? steps[0];
  }

  /** @param {Spot} spot */
  placeOf(spot) {
    const number = this.index.frames[spot.setting][this.shownStep(spot) ?? END];
    const at = this.ends.findIndex((end) => number < end);
    const batch = this.index.batches[at];
    return { batch, place: number - this.ends[at] + batch.count };
  }

  /**
   * Where a control or a handle can go from here, with the player left where it is.
   * @param {Spot} spot
   * @param {string} key
   * @returns {{stop: any, to: Spot | string}[]}
   */
  ways({ setting, step, via }, key) {
    // A slider stays on its line, even through a setting at which another value met its limit.
    const line =
      (via?.key === key && via.line) || this.index.lines[this.index.moved[key]?.[setting]];
    if (!line) return [];
    const isMenu = line.stops && typeof line.stops[0] !== "number";
    const ways = line.targets
      .map((target, place) => ({
        stop: line.stops?.[place],
        to:
          typeof target === "string"
            ? target
            : { setting: target, step, via: { key, line: isMenu ? undefined : line } },
      }))
      .filter(({ to }) => typeof to === "string" || this.shownStep(to) !== undefined);
    // A line of which only a few stray settings have this step is not worth offering.
    const isUseful = ways.length > (isMenu ? 1 : line.targets.length / 4);
    return isUseful && ways.length > 1 ? ways : [];
  }

  /**
   * @param {Spot} spot
   * @param {string} label of a button
   * @returns {Spot | string | undefined}
   */
  afterPress(spot, label) {
    const [setting, step] = this.index.presses[label][spot.setting] ?? [];
    if (typeof setting !== "number") return setting;
    const to = { setting, step: step ?? spot.step, via: { key: `button ${label}` } };
    return this.shownStep(to) === undefined ? undefined : to;
  }
}
