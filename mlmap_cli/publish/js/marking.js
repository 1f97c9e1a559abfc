// Marks an answer as practice/questions.py and typed_numbers.py do. A test compares them.

/**
 * @typedef {object} Key
 * @property {number | string} answer the right option's position, or the right number as text
 * @property {string[]} explanations as HTML
 * @property {{value: number, tolerance: number, example: string, mistakes: [number, string][]}} [number]
 */

// Python takes the digits of any script.
const DECIMAL = String.raw`[+\-]?(?:\p{Nd}+[.,]?\p{Nd}*|[.,]\p{Nd}+)(?:e[+\-]?\p{Nd}+)?`;
const NUMBER = new RegExp(`^(${DECIMAL})(?:/(${DECIMAL}))?(%)?$`, "u");
const MAYBE_THOUSANDS = /^[+-]?[1-9]\p{Nd}{0,2},\p{Nd}{3}$/u;

/**
 * Throws, with words for the student, if typed text is no number.
 * @param {Key} key
 * @param {number | string | null} given
 */
export function mark({ answer, explanations, number }, given) {
  if (!number) return { given, correct: given === answer, answer, explanations };
  const value = readNumber(String(given), number.example);
  /** @param {number} target */
  const isClose = (target) =>
    Math.abs(value - target) <= number.tolerance + 1e-9 * Math.abs(target);
  const correct = isClose(number.value);
  const distances = number.mistakes.map(([mistake]) => Math.abs(mistake - value));
  const nearest = number.mistakes[distances.indexOf(Math.min(...distances))];
  const own = !correct && nearest && isClose(nearest[0]) ? [nearest[1]] : [];
  return { given, correct, answer, explanations: [...explanations, ...own] };
}

/**
 * @param {string} typed
 * @param {string} example
 */
function readNumber(typed, example) {
  if (typed.length > 100)
    throw new Error("That is too long. An answer has at most 100 characters.");
  const text = typed
    .replace(/[−–]/g, "-")
    .replace(/[⁄÷]/g, "/")
    .trim()
    .toLowerCase()
    .replace(/\s*([-+/%])\s*/g, "$1");
  const [isNumber, over, under = "1", percent] = text.match(NUMBER) ?? [];
  if (!isNumber) throw new Error(`Type one number, such as ${example}.`);
  const [top, bottom] = [over, under].map(readDecimal);
  if (bottom === 0) throw new Error("That fraction divides by zero.");
  const value = top / bottom / (percent ? 100 : 1);
  if (!Number.isFinite(value)) throw new Error("That number is too large.");
  return value;
}

/** @param {string} text */
function readDecimal(text) {
  const withPoint = text.replace(",", ".");
  if (MAYBE_THOUSANDS.test(text)) {
    const ways = `${withPoint} or ${text.replace(",", "")}`;
    throw new Error(`That comma can be read in two ways. Type ${ways}.`);
  }
  return Number(withPoint.replace(/\p{Nd}/gu, digitValue));
}

/**
 * Unicode lists each script's digits in order, from 0 to 9.
 * @param {string} digit
 */
function digitValue(digit) {
  const point = digit.codePointAt(0) ?? 0;
  let before = 0;
  while (/\p{Nd}/u.test(String.fromCodePoint(point - before - 1))) before++;
  return String(before % 10);
}
