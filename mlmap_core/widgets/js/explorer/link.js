// Requests to the kernel. Each gets one reply, in order, so a backlog can never build up unseen.

/** @import { Model } from "../shared/host.js" */
/** @import { Frame, Operation, Setting } from "./types.js" */

/**
 * @typedef {object} Message
 * @property {"state" | "ahead" | "file" | "progress" | "error"} kind
 * @property {string} [reply] the id of the request that this answers
 * @property {number} [spent] by the kernel, in ms
 * @property {Setting} [setting]
 * @property {boolean} [byReader] whether she made this change through another widget
 * @property {string} [text] of an error
 * @property {number} [done] the share of a GIF
 * @property {(Frame | null)[]} [frames] from a prerendered explorer, which has no need to pack them
 *
 * @typedef {Message & {frames: (Frame | null)[], bytes?: BlobPart}} Reply
 * @typedef {Map<string, Operation[]>} Layers by id
 */

/**
 * The frames in a payload. It leaves out the layers that are `held`.
 * @param {BufferSource} bytes
 * @param {Layers} [held]
 * @returns {Promise<(Frame | null)[]>}
 */
export async function unpack(bytes, held) {
  // Not by way of a Blob, which costs a journey to another of the browser's processes.
  const { readable: stream, writable } = new DecompressionStream("deflate");
  const writer = writable.getWriter();
  Promise.all([writer.write(bytes), writer.close()]).catch(() => {}); // reading reports the error
  /** @type {{frames: (Frame | null)[], layers: Record<string, Operation[]>}} */
  const { frames, layers } = await new Response(stream).json();
  for (const frame of frames) {
    if (frame) frame.operations = frame.layers.map((id) => held?.get(id) ?? layers[id]);
  }
  return frames;
}

export class Link {
  /** @type {Map<string, {held: Layers, sent: number, onReply: (reply: Reply) => void}>} */
  open = new Map();
  count = 0;
  page = Math.random().toString(36).slice(2); // a notebook may be open in two windows
  /** @type {number[]} of the last few requests, in ms, less the kernel's own time */
  roundTrips = [];
  /** @type {Promise<unknown>} */
  inbox = Promise.resolve();

  /**
   * @param {Model} model
   * @param {(news: Reply) => void} hear takes the messages that answer none of our requests
   */
  constructor(model, hear) {
    this.model = model;
    this.hear = hear;
    model.on("msg:custom", (message, buffers) => this.receive(message, buffers?.[0]));
  }

  get roundTrip() {
    return Math.min(...this.roundTrips, 300);
  }

  /**
   * @param {object} request
   * @param {Frame | undefined} shown a frame whose layers need not be sent again
   * @param {(reply: Reply) => void} onReply
   */
  ask(request, shown, onReply) {
    const id = `${this.page}-${this.count++}`;
    const held = new Map(shown?.layers.map((name, index) => [name, shown.operations[index]]));
    this.open.set(id, { held, sent: performance.now(), onReply });
    this.model.send({ ...request, id, held: [...held.keys()] });
  }

  /**
   * Payloads are unpacked side by side, but handed over in order.
   * @param {Message} message
   * @param {BufferSource} [bytes]
   */
  receive(message, bytes) {
    const request = this.open.get(message.reply ?? "");
    if (request) {
      const took = performance.now() - request.sent - (message.spent ?? 0);
      this.roundTrips = [took, ...this.roundTrips].slice(0, 12);
    }
    const isReadable = bytes && message.kind !== "file" && (request || !message.reply);
    const frames = isReadable ? unpack(bytes, request?.held) : (message.frames ?? []);
    this.inbox = this.inbox
      .then(async () => {
        const reply = { ...message, frames: await frames, bytes };
        if (request) this.answer(reply);
        else this.hear(reply);
      })
      .catch(console.error);
  }

  /** @param {Reply} reply */
  answer(reply) {
    if (!this.open.has(reply.reply ?? "")) return;
    // An interrupt can cost an earlier request its reply.
    for (const [id, { onReply }] of this.open) {
      this.open.delete(id);
      if (id === reply.reply) return onReply(reply);
      onReply({ kind: "error", text: "", frames: [] });
    }
  }
}
