// Reading a round of votes that is pasted from a clicker system.
// Nothing is guessed: a line with a number in it is either used, or quoted in a refusal.

import { quote } from "../shared/page.js";
import { faultOf, isPercent, LETTERS, tidy, toNumber, totalOf } from "./counts.js";

/** @typedef {import("./store.js").Round} Round */
/** @typedef {{letter: string, number: string, line: string}} Tally */

const MAX_LENGTH = 5000;
const NUMBER = /^\d{1,6}(?:[.,]\d+)?%?$/;
const LABEL = /^(?:[-–] +)?[([]?([a-f]) *(?:[.)\]:=]+|(?<= )|(?=[\s,;|]|$))(.*)/i;
// What marks the right answer, and words that only say what a letter or a number is.
const MARKS = /[*✓✔✅☑√✗✘❌★•]|\uFE0F|[([](?:in)?correct[)\]]/giu;
const FILLER = /\b(?:option|answer|choice) +(?=[a-f]\b)|\b(?:votes?|responses?)\b/gi;
const NEXT_LABEL = /(?<=[\d%)])[\s,;/|]+(?=[([]?[a-z][\s:=.)\]]+\d)/i;
const NUMBERED_TITLE = /^(?:question|q|poll|round|slide) ?#?\d+(?:$|[.:] +\D)/i;
const TOTAL = /^(?:total|sum)\b/i;
const RATIO = /\d[\d.]* (?:to|in|of|out of) \d[\d.]*/g;

/** @param {string} text */
const hasDigit = (text) => /\p{N}/u.test(text);
/** @param {string} word */
const isNumber = (word) => NUMBER.test(word);
/** @param {string} text */
const wordsOf = (text) => text.split(/[\s()]+/).filter(Boolean);

/**
 * A row or column of numbers, or a table with the options' letters. Throws if it is unclear.
 * @param {string} text
 * @param {string[]} options their texts, which a row may repeat
 * @returns {Round}
 */
export function readPasted(text, options) {
  if (text.length > MAX_LENGTH) {
    throw new Error(`That is too long: a paste has at most ${MAX_LENGTH} characters.`);
  }
  const all = tidy(text.replaceAll('"', "").replace(MARKS, " ").replace(FILLER, ""))
    .split(/[\r\n]+/)
    .map((line) => line.replace(/^[\s|]+/, "").trimEnd())
    .flatMap((line) => (LABEL.test(line) ? line.split(NEXT_LABEL) : line));
  const first = all.findIndex(hasDigit);
  if (NUMBERED_TITLE.test(all[first] ?? "")) all.splice(first, 1);
  const lines = all.filter((line) => !TOTAL.test(line));
  const hasRows = lines.some((line) => LABEL.test(line) && hasDigit(line));
  const tallies = hasRows ? readRows(lines, options) : readList(lines, options.length);
  const round = toRound(tallies, options.length);
  for (const line of all) if (TOTAL.test(line)) checkTotal(line, round);
  return round;
}

/**
 * @param {string[]} lines
 * @param {string[]} options
 */
function readRows(lines, options) {
  const rows = lines.filter((line) => LABEL.test(line) || hasDigit(line));
  const isOfA = (/** @type {string} */ line) => /^a$/i.test(LABEL.exec(line)?.[1] ?? "");
  if (!hasDigit(rows[0]) && isOfA(rows[0]) && rows.slice(1).some(isOfA)) rows.shift(); // "A poll"
  return rows.map((line) => readRow(line, options));
}

/**
 * A letter, perhaps the option's text, and then a count, a percentage or both.
 * @param {string} line
 * @param {string[]} options
 * @returns {Tally}
 */
function readRow(line, options) {
  const [, label, rest] = LABEL.exec(line) ?? [];
  if (!label) throw new Error(`${quote(line)} does not start with the letter of an option.`);
  const letter = label.toUpperCase();
  const words = withoutText(rest, options[LETTERS.indexOf(letter)] ?? "");
  const start = words.findLastIndex((word) => !isNumber(word)) + 1;
  const numbers = words.slice(start);
  const counts = numbers.filter((number) => !isPercent(number));
  const row = `The row of ${letter}, ${quote(line)},`;
  if (!numbers.length) throw new Error(`${row} does not end in a count.`);
  if (counts.length > 1 || numbers.length - counts.length > 1 || (start && isNumber(words[0]))) {
    throw new Error(`${row} has several numbers. Paste only the column of counts.`);
  }
  return { letter, number: counts[0] ?? numbers[0], line };
}

/**
 * The words of a row, without the numbers that surely belong to the option's text.
 * @param {string} rest what follows the letter
 * @param {string} option
 */
function withoutText(rest, option) {
  const separator = rest.startsWith(",") ? "," : /[\t;|]| {2,}|: |,(?!\d)/;
  const fields = rest
    .replace(RATIO, "ratio")
    .split(separator)
    .map(wordsOf)
    .filter((field) => field.length);
  const words = fields.flatMap((field, index) =>
    index < fields.length - 1 && !field.every(isNumber) ? ["text"] : field,
  );
  const own = wordsOf(
    option
      .replace(/[$`]/g, "")
      .replace(RATIO, "ratio")
      .replace(/[,.]( |$)/g, " "),
  );
  const bare = (/** @type {string} */ word) => word?.toLowerCase().replace(/\.$/, "");
  if (!own.length || !own.every((word, i) => bare(word) === bare(words[i]))) return words;
  const after = words.slice(own.length);
  // Where the option is itself a number, that may be its count, unless another follows.
  const mayBeCount = own.length === 1 && isNumber(own[0]);
  const hasAnother = after.some((word) => isPercent(own[0]) || !isPercent(word));
  return mayBeCount && !hasAnother ? words : after;
}

/**
 * Numbers in the order of the options, or of a line of letters above them. A comma separates
 * numbers, unless reading it as a decimal point gives the right number of them.
 * @param {string[]} lines
 * @param {number} size
 * @returns {Tally[]}
 */
function readList(lines, size) {
  const header = lines.find((line) => /^[a-f]([\s,;|]+[a-f])+[\s,;|]*$/i.test(line));
  const letters = header?.toUpperCase().match(/[A-F]/g) ?? [...LETTERS.slice(0, size)];
  const body = lines.slice(Math.max(lines.findIndex(hasDigit), 0)); // below any title
  const readings = [/[\s();|]+|,(?!\d)/, /[\s();|,]+/].map((separator) => {
    const words = body.join("\n").replaceAll(" / ", " ").split(separator).filter(Boolean);
    const counts = words.filter((word) => !isPercent(word));
    return counts.length * 2 === words.length && counts.length === letters.length ? counts : words;
  });
  const words = readings.find((reading) => reading.length === letters.length) ?? readings[1];
  const unreadable = words.find((word) => !isNumber(word));
  if (unreadable) {
    const line = body.find((line) => line.includes(unreadable)) ?? unreadable;
    const where = line === unreadable ? "" : `In ${quote(line)}, `;
    throw new Error(`${where}${quote(unreadable)} is not a count or a percentage.`);
  }
  if (words.length !== letters.length) {
    const found = `the pasted numbers are ${words.length}: ${quote(words.join(" "))}`;
    throw new Error(`There are ${letters.length} options, and ${found}.`);
  }
  return letters.map((letter, i) => ({ letter, number: words[i], line: `${letter} ${words[i]}` }));
}

/**
 * @param {Tally[]} tallies
 * @param {number} size
 * @returns {Round}
 */
function toRound(tallies, size) {
  const values = Array(size).fill(0);
  const seen = new Set();
  for (const { letter, number, line } of tallies) {
    if (seen.has(letter)) {
      throw new Error(`${letter} comes twice, again in ${quote(line)}. Paste one round at a time.`);
    }
    seen.add(letter);
    const option = LETTERS.indexOf(letter);
    if (option < size) values[option] = toNumber(number);
    else if (toNumber(number)) {
      throw new Error(`This question has no option ${letter}, but ${quote(line)} gives it votes.`);
    }
  }
  const hasSign = tallies.some(({ number }) => isPercent(number));
  if (hasSign && tallies.some(({ number }) => !isPercent(number) && toNumber(number))) {
    throw new Error("Those numbers mix counts and percentages.");
  }
  const hasDecimals = tallies.some(({ number }) => /[.,]/.test(number));
  /** @type {Round} */
  const round = { unit: hasSign || hasDecimals ? "percent" : "count", values };
  if (hasDecimals && !hasSign && Math.abs(totalOf(round) - 100) > size / 2) {
    throw new Error("Those are neither whole counts nor percentages that add up to 100.");
  }
  if (faultOf(round)) throw new Error(faultOf(round));
  return round;
}

/**
 * A total that the counts miss shows that a row was left out, or read wrongly.
 * @param {string} line
 * @param {Round} round
 */
function checkTotal(line, round) {
  const stated = line.match(/\d+(?:\.\d+)?%?/g)?.find((number) => !isPercent(number));
  if (round.unit === "count" && stated && toNumber(stated) !== totalOf(round)) {
    throw new Error(`The counts add up to ${totalOf(round)}, not to ${quote(line)}.`);
  }
}
