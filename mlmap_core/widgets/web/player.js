// Playback. The browser keeps the clock and asks for a few frames ahead, so the round trip to the
// kernel does not set the frame rate, and Pause takes effect at once.

const FRAMES_AHEAD = 10; // enough to cover the time that a batch takes over a slow link
// A request costs Jupyter four messages and a change of its busy light, so frames come in batches.
const BATCH = 4;
const TOP_RATE = 30; // frames a second; higher speeds skip frames
const SPEEDS = [0.25, 0.5, 1, 2, 4];
// Frames in motion are smaller than the one at rest. The last level fits 10 Mbit/s at the top rate.
const DRAFTS = [
  { draft_width: 1400, quality: 80 },
  { draft_width: 1000, quality: 65 },
  { draft_width: 800, quality: 55 },
];

class Player {
  playing = false;
  speed = 1;
  ready = []; // frames that have arrived, in order
  asked = 0; // the index of the last frame requested
  draft = 0;

  constructor(picture) {
    this.picture = picture;
  }

  get last() {
    return this.picture.frame.count - 1;
  }

  play() {
    const { index } = this.picture.frame;
    this.playing = true;
    this.restartFrom(index === this.last ? -1 : index);
    this.draft = this.late = this.missed = 0;
    this.due = Infinity; // the clock starts when the first frame arrives
    this.clock = requestAnimationFrame((now) => this.tick(now));
    this.picture.tellViews();
  }

  /** Stop on the frame that is showing. */
  pause() {
    if (!this.playing) return;
    this.playing = false;
    cancelAnimationFrame(this.clock);
    this.restartFrom(0);
    this.picture.tellViews();
    this.picture.refresh({ shown: this.picture.frame.index });
  }

  seek(index) {
    this.pause();
    this.sought = Math.min(Math.max(index, 0), this.last);
    this.picture.refresh({ shown: this.sought, at_rest: false });
  }

  /** Counts from where the last press was heading, so that quick presses add up. */
  step(by) {
    const seeking = this.picture.link.unanswered("show") ? this.sought : undefined;
    this.seek((seeking ?? this.picture.frame.index) + by);
  }

  restartFrom(index) {
    for (const frame of this.ready.splice(0)) frame.bitmap.close();
    this.asked = this.reached = index;
    this.sought = undefined;
  }

  receive(frame) {
    const expected = frame.index > this.reached && frame.index <= this.asked;
    if (!this.playing || !expected || frame.version !== this.picture.frame.version) {
      return frame.bitmap.close();
    }
    this.reached = frame.index;
    this.ready.push(frame);
  }

  tick(now) {
    this.clock = requestAnimationFrame((next) => this.tick(next));
    const wanted = this.picture.frame.rate * this.speed;
    const stride = Math.ceil(wanted / TOP_RATE);
    const period = (1000 * stride) / wanted;
    const { link } = this.picture;
    // A page that keeps missing its screen's refresh is struggling to paint frames this large.
    if (now - this.lastTick > 25 && wanted > 20 && ++this.missed === 4) this.draft ||= 1;
    this.lastTick = now;
    if (now >= this.due - 2 || (this.due === Infinity && this.ready.length)) {
      if (this.ready.length) {
        this.picture.show(this.ready.shift());
        this.due = now - this.due < period && this.due !== Infinity ? this.due + period : now + period;
      } else if (++this.late % 8 === 0) this.draft = Math.min(this.draft + 1, DRAFTS.length - 1);
    }
    const coming = () => this.ready.length + BATCH * link.unanswered("ahead") + this.picture.decoding;
    while (this.asked < this.last && coming() <= FRAMES_AHEAD) {
      const indices = [];
      while (indices.length < BATCH && this.asked < this.last) {
        this.asked = Math.min(this.asked < 0 ? 0 : this.asked + stride, this.last);
        indices.push(this.asked);
      }
      const { draft_width, quality } = DRAFTS[this.draft];
      const width = Math.min(draft_width, this.picture.width || draft_width);
      link.ask("ahead", { indices, draft_width: width, quality });
    }
    if (!coming()) this.pause();
  }
}

/** The row of buttons and the scrubber, for one view. */
class PlayerBar {
  constructor(player) {
    this.player = player;
    const icon = (name, onclick) =>
      Object.assign(button("", onclick, "mlmap-icon"), { ariaLabel: name, title: name });
    this.toggle = icon("Play", () => (player.playing ? player.pause() : player.play()));
    this.scrubber = element("input", "mlmap-scrubber", {
      type: "range",
      min: 0,
      ariaLabel: "Position in the animation",
      oninput: () => player.seek(this.scrubber.valueAsNumber),
    });
    this.position = element("span", "mlmap-position");
    this.speed = element("select", "", {
      ariaLabel: "Speed",
      title: "Speed",
      onchange: () => (player.speed = Number(this.speed.value)),
    });
    this.speed.append(...SPEEDS.map((speed) => new Option(`${speed}×`, speed)));
    this.root = element("div", "mlmap-player", { role: "group", ariaLabel: "Animation" });
    const steps = [icon("Step back", () => player.step(-1)), icon("Step forward", () => player.step(1))];
    this.root.append(this.toggle, ...steps, this.scrubber, this.position, this.speed);
  }

  show(frame) {
    this.toggle.ariaLabel = this.toggle.title = this.player.playing ? "Pause" : "Play";
    this.speed.value = this.player.speed;
    this.scrubber.max = frame.count - 1;
    // While the user scrubs, the thumb is ahead of the picture, and stays there.
    if (!this.player.picture.link.unanswered("show")) this.scrubber.value = frame.index;
    this.scrubber.ariaValueText = frame.position;
    setText(this.position, frame.position);
  }
}
