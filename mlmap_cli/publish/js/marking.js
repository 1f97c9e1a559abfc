// Picks, from the marks that Python gave at the build, the one for her answer. A question cannot
// wait for Python to load, so a number is read here, as typed_numbers.py reads it. A test compares them.

/**
 * @typedef {object} Key
 * @property {number | string} answer the right option's position, or the right number as text
 * @property {string[]} explanations as HTML. A result may add some of its own.
 * @property {{given: number | string | null, feedback: string, explanations: string[]}[]} results
 *   for each option, or for each of `number.values` and then for any other number
 * @property {{values: number[], tolerance: number, example: string}} [number] the right one is first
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
export function mark({ explanations, results, number }, given) {
  const place = number ? placeOf(readNumber(String(given), number.example), number) : given;
  const result = results[Number(place ?? -1)] ?? results[results.length - 1];
  const feedback = result.feedback.replace(`Not ${result.given}.`, `Not ${String(given).trim()}.`);
  return { ...result, given, feedback, explanations: [...explanations, ...result.explanations] };
}

/**
 * @param {number} value
 * @param {{values: number[], tolerance: number}} number
 * @returns {number | undefined} the place of the answer if she is near it, or else of a mistake
 */
function placeOf(value, { values, tolerance }) {
  /** @param {number} place */
  const distance = (place) => Math.abs(value - values[place]);
  const [answer, ...mistakes] = values.keys();
  const nearest = mistakes.sort((a, b) => distance(a) - distance(b)).slice(0, 1);
  return [answer, ...nearest].find((k) => distance(k) <= tolerance + 1e-9 * Math.abs(values[k]));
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
