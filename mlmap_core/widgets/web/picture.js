// The browser's half of picture.py: it holds the current frame and hands it to every view.

const REST_MS = 150;
const WIDEST = 4096;

class Picture {
  views = new Set();
  error = "";
  live = true;
  answering = false; // whether the kernel has sent a frame yet
  progress = null; // of a GIF, from 0 to 1
  decoding = 0;

  constructor(model) {
    this.model = model;
    this.frame = model.get("first");
    this.player = new Player(this);
    this.link = new Link(model, () => ({
      version: this.frame.version,
      width: this.width,
      ...(this.player.playing && { shown: this.frame.index }),
    }));
    this.inbox = this.decode(this.frame, model.get("poster")).then((frame) => this.show(frame));
    model.on("msg:custom", (message, buffers = []) => this.receive(message, buffers));
  }

  get width() {
    return Math.min(Math.max(0, ...[...this.views].map((view) => view.width)), WIDEST);
  }

  async decode(content, bytes) {
    return { ...content, bitmap: await createImageBitmap(new Blob([bytes], { type: "image/jpeg" })) };
  }

  /** Frames are decoded side by side, but handed over in order. */
  queue(content, bytes, handOver) {
    const decoded = this.decode(content, bytes);
    this.decoding++;
    this.inbox = this.inbox
      .then(async () => handOver(await decoded))
      .catch(console.error)
      .finally(() => this.decoding--);
  }

  receive(message, buffers) {
    const asked = this.link.answered(message.reply);
    const [bytes] = buffers;
    if (message.kind === "frame") return this.queue(message, bytes, (frame) => this.arrive(frame));
    if (message.kind === "ahead") {
      if (!asked) return; // another window is playing
      const toPlayer = (frame) => this.player.receive(frame);
      return message.frames.forEach((frame, index) => this.queue(frame, buffers[index], toPlayer));
    }
    if (message.kind === "progress" && this.progress !== null) this.progress = message.done;
    if (asked === "download") this.progress = null;
    if (message.kind === "file" && asked) this.offer(bytes, message.format);
    if (message.kind === "error") {
      this.inbox = this.inbox.then(() => {
        this.error = message.text;
        this.player.pause();
        this.tellViews();
      });
    }
    this.tellViews();
  }

  arrive(frame) {
    this.answering = true;
    const isNew = frame.version !== this.frame.version;
    if (isNew) this.error = "";
    if (this.player.playing && !isNew) return frame.bitmap.close(); // the animation has moved on
    if (this.player.playing) this.player.restartFrom(frame.index);
    this.show(frame);
    clearTimeout(this.resting);
    if (frame.width < this.width) this.resting = setTimeout(() => this.refresh(), REST_MS);
  }

  show(frame) {
    this.frame.bitmap?.close();
    this.frame = frame;
    this.tellViews();
  }

  tellViews() {
    for (const view of this.views) view.update();
  }

  /** Ask for the current state, sharp and at the width of the widest view. */
  refresh(fields = {}) {
    if (!this.live || this.player.playing || !this.views.size) return;
    this.link.askLatest("show", { ...this.link.waiting.get("show"), at_rest: true, ...fields });
  }

  resized(isNewView) {
    clearTimeout(this.resting);
    if (!isNewView && this.answering && this.frame.width === this.width) return;
    this.resting = setTimeout(() => this.refresh(), isNewView ? 0 : REST_MS);
  }

  setLive(live) {
    if (live === this.live) return;
    this.live = live;
    this.progress = null;
    this.link.forget();
    this.player.pause();
    this.tellViews();
    this.refresh(this.frame.count ? { shown: this.frame.index } : {});
  }

  download(format) {
    this.player.pause();
    if (format === "gif") this.progress = 0;
    this.link.askLatest("download", { format, ...(this.frame.count && { shown: this.frame.index }) });
    this.tellViews();
  }

  offer(bytes, format) {
    const href = URL.createObjectURL(new Blob([bytes], { type: `image/${format}` }));
    element("a", "", { href, download: `${this.model.get("name")}.${format}` }).click();
    setTimeout(() => URL.revokeObjectURL(href), 10_000);
  }
}

export default () => {
  let picture;
  return {
    initialize({ model }) {
      initialize({ model });
      picture = new Picture(model);
      silenceEchoes(model).catch(console.error);
      return () => picture.inbox.then(() => picture.frame.bitmap?.close());
    },
    render({ model, el }) {
      const view = new View(picture, el);
      picture.views.add(view);
      const stopWatching = watchKernel(model, el, (live) => picture.setLive(live));
      view.update();
      return () => {
        stopWatching();
        view.remove();
        picture.views.delete(view);
        if (!picture.views.size) picture.player.pause();
      };
    },
  };
};
