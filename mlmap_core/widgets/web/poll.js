// The show of hands: a column of counts and bars beside the options for each round of voting.

const LETTERS = "ABCDEF";
const ROUND_NAMES = ["First vote", "Second vote"];

const sum = (counts) => counts.reduce((total, count) => total + (count ?? 0), 0);

class Poll {
  constructor(model, grid, onProblem) {
    Object.assign(this, { model, grid, onProblem, columns: [] });
  }

  get rounds() {
    return this.model.get("votes");
  }

  get hasVotes() {
    return sum(this.rounds.flat()) > 0;
  }

  save(rounds) {
    this.model.set("votes", rounds);
    this.model.save_changes();
  }

  addRound() {
    this.save([...this.rounds, this.model.get("options").map(() => null)]);
    this.columns.at(-1).cells[0].input.focus();
  }

  /** The wrong option with the most hands in the last round that had any, or null. */
  favouriteMistake(answer) {
    const wrong = this.rounds.map((counts) => counts.map((n, i) => (i === answer ? 0 : (n ?? 0))));
    const counts = wrong.findLast((round) => sum(round) > 0);
    return counts ? counts.indexOf(Math.max(...counts)) : null;
  }

  draw() {
    while (this.columns.length < this.rounds.length) this.addColumn(this.columns.length);
    this.grid.dataset.rounds = this.rounds.length;
    this.rounds.forEach((counts, round) => {
      const { heading, cells } = this.columns[round];
      const total = sum(counts);
      heading.textContent = ROUND_NAMES[round] + (total ? ` (${total})` : "");
      cells.forEach(({ input, bar, share }, option) => {
        const percent = total ? (100 * (counts[option] ?? 0)) / total : 0;
        const typing = input === document.activeElement || input.ariaInvalid === "true";
        if (!typing) input.value = counts[option] ?? "";
        bar.style.width = `${percent}%`;
        share.textContent = total ? `${Math.round(percent)}%` : "";
      });
    });
  }

  addColumn(round) {
    const heading = element("div", "mlmap-round");
    heading.style.gridArea = `1 / ${round + 2}`;
    this.grid.append(heading);
    const cells = this.model.get("options").map((_, option) => {
      const input = element("input", "mlmap-count", {
        inputMode: "numeric",
        autocomplete: "off",
        maxLength: 4,
        ariaLabel: `${ROUND_NAMES[round]}, hands for ${LETTERS[option]}`,
      });
      input.oninput = () => this.count(round, option, input);
      input.onkeydown = (event) => {
        const step = { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
        if (!step || event.shiftKey) return;
        event.preventDefault();
        const next = cells[option + step]?.input;
        next?.focus();
        next?.select();
        if (!next && step > 0) this.grid.dispatchEvent(new Event("counted"));
      };
      const bar = element("span", "mlmap-bar");
      const track = element("span", "mlmap-track");
      const share = element("span", "mlmap-share");
      const cell = element("div", "mlmap-votes");
      cell.style.gridArea = `${option + 2} / ${round + 2}`;
      cell.dataset.round = round;
      track.append(bar);
      cell.append(input, track, share);
      this.grid.append(cell);
      return { input, bar, share };
    });
    this.columns.push({ heading, cells });
  }

  count(round, option, input) {
    const typed = input.value.trim();
    const readable = /^\d*$/.test(typed);
    input.ariaInvalid = String(!readable);
    const anyUnreadable = this.grid.querySelector('[aria-invalid="true"]');
    this.onProblem(anyUnreadable ? "A count of hands is a whole number, such as 12." : "");
    const rounds = structuredClone(this.rounds);
    rounds[round][option] = readable && typed ? Number(typed) : null;
    this.save(rounds);
  }
}
