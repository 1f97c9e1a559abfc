// A round of votes, and reading one that is typed count by count.

/** @typedef {import("./store.js").Round} Round */

export const LETTERS = "ABCDEF";
const VOTES = /^(?:\d{1,6}|\d{1,3}(?:[.,]\d+)?%)$/;

/** @param {string} text */
export const toNumber = (text) => Number.parseFloat(text.replace(",", "."));
/** @param {string} text */
export const isPercent = (text) => text.endsWith("%");
/** @param {string} text */
export const tidy = (text) => text.replace(/(?<=\d)[^\S\n]+%/g, "%").trim();

/** @param {Round} round */
export const totalOf = ({ values }) => values.map(Number).reduce((sum, value) => sum + value, 0);

/**
 * Each option's percentage. Those of a clicker system stand as given, since some may abstain.
 * @param {Round} round
 */
export function sharesOf(round) {
  const total = round.unit === "percent" ? 100 : totalOf(round);
  return round.values.map((value) => (total ? (100 * (value ?? 0)) / total : 0));
}

/**
 * Whether a field is empty, or holds a count or a percentage.
 * @param {string} text
 */
export const isReadable = (text) => !tidy(text) || VOTES.test(tidy(text));

/**
 * One % sign makes the whole round percentages. An unreadable field counts as empty.
 * @param {string[]} fields
 * @returns {Round}
 */
export function readTyped(fields) {
  const texts = fields.map(tidy);
  return {
    unit: texts.some(isPercent) ? "percent" : "count",
    values: texts.map((text) => (VOTES.test(text) ? toNumber(text) : null)),
  };
}

/**
 * What is wrong with a round as a whole, if anything.
 * @param {Round} round
 */
export function faultOf(round) {
  const total = Math.round(totalOf(round));
  const tooMuch = round.unit === "percent" && total > 100 + round.values.length / 2;
  return tooMuch ? `Those percentages add up to ${total}.` : "";
}
