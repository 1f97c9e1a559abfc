import assert from "node:assert/strict";
import test from "node:test";
import { heights } from "../../mlmap_core/widgets/js/worksheet/curves.js";
import { entryFor, leaving, withLines } from "../../mlmap_core/widgets/js/worksheet/entry.js";
import { describe, nextKey, outcomesOf } from "../../mlmap_course/review/js/schedule.js";

/** The keys posed to a student who misses those in `missed`, and gets the others right. */
function session(keys, missed, length) {
  const standings = [...keys].map((key) => ({ key, outcomes: [] }));
  const recent = [];
  while (recent.length < length) {
    const key = nextKey(standings, recent, () => 0);
    standings.find((one) => one.key === key).outcomes.push(!missed.includes(key));
    recent.push(key);
  }
  return recent.join("");
}

test("a missed kind comes back after two others, and a right one waits for the rest", () => {
  assert.equal(session("abcdef", "a", 9), "abcadeafb");
  assert.equal(session("abcdef", "", 12), "abcdefabcdef");
});

test("many misses do not keep the unseen kinds away", () => {
  assert.equal(new Set(session("abcdefgh", "abcdefgh", 16)).size, 8);
});

test("no kind comes twice in a row, unless it is the only one", () => {
  for (const missed of ["", "a", "ab"]) assert.doesNotMatch(session("ab", missed, 20), /(.)\1/);
  assert.equal(session("a", "a", 3), "aaa");
});

test("where she stands goes by her latest tries", () => {
  const tries = [[], [true, false], [false, true], [false, true, true], [true, true, true]];
  assert.deepEqual(tries.map(describe), [
    "not tried",
    "missed last time",
    "right last time",
    "right 2 times in a row",
    "secure: right 3 times in a row",
  ]);
});

const text = { html: "", markdown: "x" };
const sheet = {
  kind: "derivations",
  edition: "1",
  prompt: text,
  table: [],
  steps: [{ prompt: text }],
};
const line = { typed: "n/2", status: "wrong", wrong: 1, hints: 0, markdown: "" };

test("a miss counts once, whether she then finishes or leaves", () => {
  const slipped = withLines(sheet, entryFor(sheet), [line]);
  const finished = withLines(sheet, slipped, [{ ...line, status: "right" }]);
  for (const entry of [slipped, finished, leaving(sheet, slipped), leaving(sheet, finished)]) {
    assert.deepEqual(outcomesOf(entry), [false]);
  }
  assert.deepEqual(outcomesOf(leaving(sheet, entryFor(sheet))), []);
});

test("lines typed for another wording are kept, and come back unmarked", () => {
  const kept = withLines(sheet, entryFor(sheet), [{ ...line, status: "right" }]);
  const { steps, earlier, done } = entryFor({ ...sheet, edition: "2" }, kept);
  assert.deepEqual([steps[0].typed, steps[0].status, done], ["n/2", "open", false]);
  assert.deepEqual(earlier, [{ edition: "1", typed: ["n/2"] }]);
});

test("curves that differ only by what the step ignores are drawn alike", () => {
  const [shifted, truth] = heights({ hers: [5, 9, 7], true: [0, 4, 2], scaled: false });
  assert.deepEqual(
    [shifted, truth],
    [
      [0, 1, 0.5],
      [0, 1, 0.5],
    ],
  );
  assert.deepEqual(heights({ hers: [0, 12, 6], true: [0, 4, 2], scaled: true }), [truth, truth]);
});
