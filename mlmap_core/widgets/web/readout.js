// The text below the picture, and the buttons that take the picture or its call away.

class Readout {
  constructor(picture) {
    this.numbers = element("div", "mlmap-numbers");
    this.sentence = element("div", "mlmap-sentence");
    this.root = element("div", "mlmap-readout");
    this.root.append(this.numbers, this.sentence);

    const download = (format, label) =>
      Object.assign(button(label, () => picture.download(format), "mlmap-quiet"), {
        ariaLabel: `Download ${label}`,
        title: format === "gif" ? "Download the animation" : "Download the picture",
      });
    this.gif = download("gif", "↓ GIF");
    this.gif.hidden = !picture.frame.count;
    this.progress = element("progress", "", { ariaLabel: "Making the GIF" });
    this.call = element("code", "mlmap-call", { hidden: true });
    const toggle = button("Show the call", () => {
      this.call.hidden = !this.call.hidden;
      toggle.ariaExpanded = String(!this.call.hidden);
    }, "mlmap-quiet");
    toggle.ariaExpanded = "false";
    this.takeaway = element("div", "mlmap-takeaway");
    this.takeaway.append(this.progress, download("png", "↓ PNG"), this.gif, toggle);
  }

  show(frame, progress) {
    while (this.numbers.children.length > frame.numbers.length) this.numbers.lastChild.remove();
    frame.numbers.forEach(([label, value], index) => {
      if (!this.numbers.children[index]) {
        const entry = this.numbers.appendChild(element("span"));
        entry.append(element("span", "mlmap-name"), " ", element("strong"));
      }
      const [name, number] = this.numbers.children[index].children;
      setText(name, label);
      setText(number, value);
      // A number keeps the most room it has needed, so that its neighbours stand still.
      number.widest = name.was === label ? Math.max(number.widest, value.length) : value.length;
      number.style.minWidth = `${Math.min(number.widest, 9)}ch`;
      name.was = label;
    });
    setText(this.sentence, frame.sentence);
    setText(this.call, frame.call);
    this.progress.hidden = progress === null;
    this.progress.value = progress ?? 0;
    this.gif.disabled = progress !== null;
  }
}
