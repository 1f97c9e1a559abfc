// The question card: choose or type, commit, then read why. The kernel does the marking.

const DEAD = "The kernel that asked this is out of reach. Run this cell again to answer.";
const EXPLORER_NOTES = {
  set: "The explorer now shows this case.",
  absent: "To see this case, run the explorer’s cell, then press the button.",
};

class Card {
  chosen = null; // before the reveal, the option picked; after it, the one being explained
  problem = "";
  waiting = false;
  live = true;

  constructor(model) {
    this.model = model;
    this.typesetter = model.widget_manager?.rendermime?.latexTypesetter;
    this.root = element("div", "mlmap-card", { role: "group", ariaLabel: "Question" });
    this.root.classList.toggle("mlmap-typeset", Boolean(this.typesetter));
    this.root.onkeydown = (event) => this.handleKey(event);

    this.grid = element("div", "mlmap-options");
    this.options = model.get("options").map((html, index) => this.addOption(html, index));
    this.poll = new Poll(model, this.grid, (problem) => this.update({ problem }));
    this.grid.addEventListener("counted", () => {
      [this.pollButton, this.commitButton, this.feedback].find((next) => !next.hidden).focus();
    });
    this.input = element("input", "mlmap-number", {
      ariaLabel: "Your answer, as a decimal, a fraction or a percentage",
      placeholder: "A number or a fraction",
      autocomplete: "off",
      hidden: this.options.length > 0,
      oninput: () => this.update({ problem: "" }),
    });
    this.commitButton = button("Commit", () => this.commit(), "mlmap-primary");
    this.pollButton = button("Show of hands", () => this.poll.addRound());
    this.caseButton = button("Set the explorer", () => model.send({ type: "show_case" }));
    this.status = element("span", "mlmap-status", { role: "status" });
    this.feedback = element("div", "mlmap-feedback", { tabIndex: -1, ariaLive: "polite" });

    const prompt = element("div", "mlmap-prompt", { innerHTML: model.get("prompt") });
    const actions = element("div", "mlmap-actions");
    actions.append(this.input, this.commitButton, this.pollButton, this.caseButton, this.status);
    this.footer = this.options.length ? actions : element("div", "mlmap-actions");
    // What was answered stays where it was, and the explanation opens beneath it.
    if (this.options.length) this.root.append(prompt, this.grid, this.feedback, actions);
    else this.root.append(prompt, actions, this.feedback);
  }

  get result() {
    const result = this.model.get("result");
    return "answer" in result ? result : null;
  }

  addOption(html, index) {
    const option = element("button", "mlmap-option", { type: "button" });
    option.style.gridArea = `${index + 2} / 1`;
    option.onclick = () => this.choose(index);
    option.append(
      element("span", "mlmap-letter", { textContent: LETTERS[index] }),
      element("span", "mlmap-option-text", { innerHTML: html }),
      element("span", "mlmap-mark"),
    );
    // Browsers leave MathML out of a button's name, so a screen reader gets the source.
    for (const math of option.querySelectorAll(".mlmap-math")) {
      Object.assign(math, { role: "img", ariaLabel: math.textContent.slice(2, -2) });
    }
    this.grid.append(option);
    return option;
  }

  handleKey(event) {
    const inField = event.target.tagName === "INPUT";
    const onButton = event.target.tagName === "BUTTON";
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key.startsWith("Page") || (event.shiftKey && event.key === "Enter")) return;
    // Left alone, JupyterLab reads A, B, D and the rest as orders to add or delete cells.
    const isCharacter = event.key.length === 1 && event.key !== " ";
    const activates = event.key === "Enter" || event.key === " ";
    if (inField || isCharacter || (onButton && activates)) event.stopPropagation();

    const index = isCharacter && !inField ? LETTERS.indexOf(event.key.toUpperCase()) : -1;
    if (this.options[index]) {
      this.options[index].focus();
      this.choose(index);
    } else if (event.key === "Enter" && event.target === this.input) {
      this.commit();
    } else if (event.key === "Enter" && event.target === this.options[this.chosen]) {
      event.preventDefault();
      this.commit();
    }
  }

  choose(index) {
    if (this.waiting) return;
    this.update({ chosen: index, problem: "" });
    if (this.result) this.explain();
  }

  commit() {
    if (this.result || this.waiting || !this.live) return;
    if (this.options.length && this.chosen === null && !this.poll.hasVotes) {
      const alternative = this.poll.rounds.length ? ", or type the counts" : "";
      this.update({ problem: `Choose an answer first${alternative}.` });
      return;
    }
    const answer = this.options.length ? this.chosen : this.input.value;
    this.model.send({ type: "commit", answer });
    this.update({ waiting: true, problem: "" });
  }

  reveal() {
    const { given, answer } = this.result;
    const hadFocus = this.root.contains(document.activeElement);
    if (this.options.length) this.chosen = given ?? this.poll.favouriteMistake(answer);
    else this.input.value = given;
    this.footer.append(this.caseButton, this.status);
    this.root.append(this.footer);
    this.update({ waiting: false, problem: "" });
    this.explain();
    // Off the buttons and fields, the arrow keys and the space bar turn slides again.
    if (hadFocus) this.feedback.focus({ preventScroll: true });
  }

  explain() {
    const { given, correct, answer, explanations } = this.result;
    const paragraph = (kind, lead, html = "") => {
      const line = element("div", `mlmap-explanation mlmap-${kind}`);
      const text = element("span", "", { innerHTML: html });
      line.append(element("strong", "", { textContent: lead }), " ", text);
      return line;
    };
    const lines = [];
    if (this.options.length) {
      const { chosen } = this;
      if (chosen !== null && chosen !== answer) {
        lines.push(paragraph("wrong", `Not ${LETTERS[chosen]}.`, explanations[chosen]));
      }
      const lead = `${given === answer ? "Yes, it is" : "It is"} ${LETTERS[answer]}.`;
      lines.push(paragraph("right", lead, explanations[answer]));
    } else {
      if (!correct) lines.push(paragraph("wrong", `Not ${given.trim()}.`, explanations[1]));
      lines.push(paragraph("right", `${correct ? "Yes, it" : "It"} is ${answer}.`, explanations[0]));
    }
    this.feedback.replaceChildren(...lines);
    this.typeset(this.feedback);
  }

  async typeset(node) {
    if (!node.querySelector(".mlmap-math")) return;
    await this.typesetter?.typeset(node);
    // MathJax makes each formula a tab stop, which would bury the few that matter.
    for (const formula of node.querySelectorAll("mjx-container")) {
      formula.removeAttribute("tabindex");
    }
  }

  update(changes = {}) {
    Object.assign(this, changes);
    const { result, live, chosen } = this;
    const rounds = this.poll.rounds.length;
    const explorer = this.model.get("explorer");
    this.root.dataset.mlmap = live ? "live" : "dead";
    this.poll.draw();
    this.options.forEach((option, index) => {
      const right = result?.answer === index;
      const wrong = !right && result?.given === index;
      option.ariaPressed = String(index === chosen);
      option.dataset.mark = right ? "right" : wrong ? "wrong" : "";
      Object.assign(option.lastChild, {
        textContent: right ? "✓" : wrong ? "✗" : "",
        role: right || wrong ? "img" : null,
        ariaLabel: right ? "the right answer" : wrong ? "your answer, which is wrong" : null,
      });
    });
    this.input.readOnly = Boolean(result);
    this.feedback.hidden = !result;
    this.commitButton.hidden = Boolean(result);
    this.commitButton.textContent = rounds ? "Reveal" : "Commit";
    this.pollButton.hidden = !this.options.length || rounds === 2 || Boolean(result);
    this.pollButton.textContent = rounds ? "Vote again" : "Show of hands";
    this.caseButton.hidden = !explorer.state;
    this.commitButton.disabled = this.caseButton.disabled = !live;
    this.status.classList.toggle("mlmap-error", live && explorer.state === "failed");
    this.status.classList.toggle("mlmap-waiting", live && this.waiting);
    setText(this.status, this.statusText(explorer));
  }

  statusText(explorer) {
    if (!this.live) return this.result ? "" : DEAD;
    if (this.problem) return this.problem;
    if (this.waiting) return "Waiting for the kernel, which is busy…";
    if (explorer.state === "failed") return `The explorer could not be set. ${explorer.reason}`;
    if (explorer.state) return EXPLORER_NOTES[explorer.state];
    return this.result && this.options.length ? "Choose another option to read about it." : "";
  }
}

function render({ model, el }) {
  const card = new Card(model);
  el.append(card.root);
  model.on("change:votes", () => card.update());
  model.on("change:explorer", () => card.update());
  model.on("change:result", () => card.reveal());
  model.on("msg:custom", ({ reason }) => card.update({ waiting: false, problem: reason }));
  const stop = watchKernel(model, el, (live) => card.update({ live, waiting: false }));
  card.typeset(card.root);
  if (card.result) card.reveal();
  return stop;
}

export default { initialize, render };
