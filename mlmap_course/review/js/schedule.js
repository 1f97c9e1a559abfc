// Where a student stands on each kind of problem, and which kind comes next.

/** @typedef {import("../../../mlmap_core/widgets/js/worksheet/types.js").Entry} Entry */
/** @typedef {{key: string, outcomes: boolean[]}} Standing `outcomes` is true for each clean try */

const GAP = 2; // other problems before a missed kind comes back
const SECURE = 3; // clean tries in a row

/**
 * Her tries, oldest first. A problem in hand on which she has slipped is already a miss.
 * @param {Entry} [entry]
 */
export function outcomesOf(entry) {
  const { history = [], steps = [] } = entry ?? {};
  const isOpen = steps.some(({ status }) => status === "open" || status === "wrong");
  const slipped = steps.some(({ status, wrong }) => wrong || status === "shown");
  return [...history.map(({ clean }) => clean), ...(isOpen && slipped ? [false] : [])];
}

/** @param {boolean[]} outcomes */
const streak = (outcomes) => outcomes.length - 1 - outcomes.lastIndexOf(false);

/** @param {boolean[]} outcomes */
export function describe(outcomes) {
  const run = streak(outcomes);
  if (!outcomes.length) return "not tried";
  if (!run) return "missed last time";
  if (run === 1) return "right last time";
  return `${run >= SECURE ? "secure: " : ""}right ${run} times in a row`;
}

/**
 * A missed kind comes back after two others. Kinds that she has not seen come next, and take turns
 * with the missed ones. After that, each clean try in a row doubles a kind's wait.
 * @param {Standing[]} standings
 * @param {string[]} recent the keys of the problems posed so far, oldest first
 * @param {() => number} [random]
 */
export function nextKey(standings, recent, random = Math.random) {
  /** @param {Standing} standing */
  const since = ({ key }) => recent.length - 1 - recent.lastIndexOf(key);
  /** @param {Standing} standing */
  const urgency = (standing) => since(standing) / 2 ** streak(standing.outcomes);
  const others = standings.filter(({ key }) => key !== recent.at(-1));
  const byUrgency = (others.length ? others : standings).toSorted(
    (a, b) => urgency(b) - urgency(a),
  );
  const unseen = byUrgency.filter(({ key, outcomes }) => !outcomes.length && !recent.includes(key));
  const missed = byUrgency.find((one) => one.outcomes.at(-1) === false && since(one) >= GAP);
  const lastWasNew = recent.indexOf(recent.at(-1) ?? "") === recent.length - 1;
  if (missed && (lastWasNew || !unseen.length)) return missed.key;
  return (unseen[Math.floor(random() * unseen.length)] ?? byUrgency[0]).key;
}
