// The page's half of widget.py: it holds the frames of one explorer, and hands one to every view.

import { offerFile } from "../shared/page.js";
import { Changes } from "./changes.js";
import { KeptSettings } from "./kept_settings.js";
import { Link, unpack } from "./link.js";
import { Player } from "./player.js";
import { Reel } from "./reel.js";
import { Sliding } from "./sliding.js";

/** @import { Model } from "../shared/host.js" */
/** @import { Change } from "./changes.js" */
/** @import { Reply } from "./link.js" */
/** @import { FrameCache } from "./frame_cache.js" */
/** @import { Inches, SlideRoom } from "./slide_room.js" */
/** @import { Frame, Setting } from "./types.js" */

/** @type {Explorer | null} the only one on the page that holds frames fetched ahead */
let lastToFetch = null;

export class Explorer {
  /** @type {Set<{update(): void, narrow: boolean | null, room?: SlideRoom}>} */
  views = new Set();
  /** @type {Frame | undefined} on show */
  frame;
  /** @type {Frame | undefined} of the kernel's parameters */
  atRest;
  /** @type {Map<string, FrameCache>} each is valid while no other control changes */
  caches = new Map();
  /** @type {number | null} of a GIF, from 0 to 1 */
  progress = null;
  error = "";
  /** @type {Change["request"] | null} the one that the error answers */
  refused = null;
  live = true;
  answering = false; // whether the kernel has replied yet
  isHeld = false; // whether a slider or a handle is
  underWay = 0; // batches of frames
  narrow = false;
  /** @type {Inches | null} of the picture, on a slide */
  inches = null;
  reel = new Reel((frame) => this.turnTo(frame));

  /** @param {Model} model */
  constructor(model) {
    /** @type {Setting} */
    this.setting = model.get("first");
    this.link = new Link(model, (news) => this.hear(news));
    this.kept = new KeptSettings(model, this.setting.name);
    this.sliding = new Sliding(this);
    this.player = new Player(this);
    this.changes = new Changes(
      ({ request }, then) => this.ask(request, then),
      (change, reply) => this.answered(change, reply),
      () => this.link.roundTrip,
    );
    this.link.inbox = unpack(model.get("first_frame")).then(([frame]) => {
      if (frame) this.rest(this.setting, frame);
    });
  }

  /**
   * @param {object} request
   * @param {(reply: Reply) => void} then
   */
  ask(request, then) {
    const { live, narrow, inches, frame } = this;
    if (live) this.link.ask({ ...request, narrow, inches }, frame, then);
  }

  get isMoving() {
    return this.isHeld || this.player.playing || this.player.waiting;
  }

  /**
   * Change the parameters by any means but a slider's own movement.
   * @param {Change["request"]} request
   * @param {Omit<Change, "request">} [how]
   */
  change(request, how = {}) {
    this.beginChange(null, !["preset", "reset", "restore", "step", "seek"].includes(request.kind));
    this.changes.add({ request, ...how });
    this.tellViews();
  }

  /**
   * @param {string | null} keep the cache that this change leaves valid
   * @param {boolean} playOn whether an animation goes on afterwards
   * @param {boolean} [byPlayer]
   */
  beginChange(keep, playOn, byPlayer = false) {
    const { player, caches } = this;
    if (!byPlayer) {
      const wasPlaying = player.playing || player.waiting;
      if (wasPlaying) player.pause();
      player.waiting = wasPlaying && playOn;
      this.sliding.letGo();
    }
    for (const name of caches.keys()) if (name !== keep) caches.delete(name);
  }

  /** @param {boolean} isHeld */
  hold(isHeld) {
    this.isHeld = isHeld;
    if (isHeld) return;
    this.sliding.tell();
    this.player.resume();
    this.settle();
  }

  /**
   * @param {Change} change
   * @param {Reply} reply
   */
  answered(change, reply) {
    this.answering = true;
    change.onReply?.(reply);
    if (change.request.kind !== "show" || reply.text) this.showError(reply.text, change.request);
    if (reply.setting) this.kept.note(change.request.kind, this.setting.kept);
    const frames = reply.frames.filter((frame) => frame !== null);
    const isDrag = change.request.kind === "drag";
    this.rest(reply.setting ?? this.setting, frames.at(-1) ?? this.atRest, isDrag ? frames : null);
    this.player.resume();
    this.settle();
    this.fetch();
  }

  /**
   * @param {Setting} setting
   * @param {Frame | undefined} frame
   * @param {Frame[] | null} [way] the frames along which a handle came to it
   */
  rest(setting, frame, way) {
    this.setting = setting;
    this.atRest = frame;
    const { sliding, player, changes } = this;
    // What is on show may be newer than this reply.
    if (sliding.aim) return sliding.present();
    if (!frame || player.playing || changes.pending("slide ")) return;
    if (way) this.reel.add(way);
    else this.show(frame);
  }

  /**
   * From a cell, from a question, or about another window's request.
   * @param {Reply} news
   */
  hear({ byReader, kind, setting, frames: [frame], text = "", done = 0, reply }) {
    if (kind === "progress" && this.progress !== null) this.progress = done;
    if (kind === "error" && !reply) this.showError(text);
    if (setting && (frame || setting.version !== this.setting.version)) {
      this.showError();
      if (byReader) this.kept.note("set");
      this.caches.clear();
      this.player.halt();
      if (frame) this.rest(setting, frame);
      // The kernel lays out its news for the last window that asked.
      const isMisfit = this.inches && String(frame?.inches) !== String(this.inches);
      if (isMisfit || frame?.narrow !== this.narrow) this.refresh();
    }
    this.settle();
  }

  /**
   * @param {string} [text]
   * @param {Change["request"] | null} [request]
   */
  showError(text = "", request = null) {
    this.error = text;
    this.refused = text ? request : null;
  }

  /** Once her changes have come to rest, keep them. */
  settle() {
    if (!this.isHeld && !this.changes.pending()) this.kept.settle(this.setting.kept);
    this.tellViews();
  }

  /** In short batches, so that nothing else waits long for the kernel. */
  fetch() {
    const { player, sliding } = this;
    if (!this.live || this.changes.waiting.length) return;
    const wanted = (player.playing ? player : sliding).wanted(this.underWay);
    if (!wanted?.notches.length) return;
    if (lastToFetch !== this && !lastToFetch?.player.playing) lastToFetch?.caches.clear();
    lastToFetch = this;
    const { cache, notches, budget } = wanted;
    const request = {
      kind: "ahead",
      name: cache.name,
      values: notches.map(cache.notches.value),
      budget,
      version: this.setting.version,
      ...(player.playing && { playing: Math.max(player.index, 0) }),
    };
    this.underWay++;
    for (const notch of notches) cache.asked.add(notch);
    this.ask(request, ({ frames, spent = 0, text }) => {
      this.underWay--;
      for (const notch of notches) cache.asked.delete(notch);
      for (const [index, frame] of frames.entries()) cache.keep(notches[index], frame);
      if (frames.length) cache.noteCost(spent, frames.length);
      else sliding.heldBack = true; // a cell is running, or the kernel was interrupted
      if (text) player.pause();
      sliding.present();
      this.fetch();
      this.fetch(); // so that the batches under way grow in number until they fill the link
    });
  }

  /** @param {Frame} frame */
  show(frame) {
    this.reel.clear();
    this.turnTo(frame);
  }

  /** @param {Frame} frame */
  turnTo(frame) {
    this.frame = frame;
    this.tellViews();
  }

  tellViews() {
    for (const view of this.views) view.update();
  }

  refresh() {
    if (this.live) this.change({ kind: "show" }, { key: "show" });
  }

  /** Panels are stacked if every view that can be seen is narrow. */
  resized() {
    const seen = [...this.views].filter((view) => view.narrow !== null);
    const narrow = seen.every((view) => view.narrow);
    const fitted = seen.map((view) => view.room?.inches(this.inches)).find(Boolean) ?? null;
    // A sentence that grows must not change the axes under her hand, or stop an animation.
    const inches = this.isMoving && this.inches && fitted ? this.inches : fitted;
    if (!seen.length || (narrow === this.narrow && inches === this.inches)) return;
    Object.assign(this, { narrow, inches });
    this.refresh();
  }

  /** @param {boolean} live */
  setLive(live) {
    if (live === this.live) return;
    this.live = live;
    this.link.open.clear();
    this.changes.forget();
    this.player.halt();
    this.sliding.aim = this.progress = null;
    this.underWay = 0;
    this.isHeld = false;
    this.refresh();
    this.tellViews();
  }

  /** @param {"png" | "gif"} format */
  download(format) {
    if (this.progress !== null) return;
    this.beginChange(null, false);
    if (format === "gif") this.progress = 0;
    this.changes.add({
      request: { kind: "download", format },
      onReply: ({ kind, bytes = "" }) => {
        this.progress = null;
        const file = new Blob([bytes], { type: `image/${format}` });
        if (kind === "file") offerFile(`${this.setting.name}.${format}`, file);
      },
    });
    this.tellViews();
  }
}
