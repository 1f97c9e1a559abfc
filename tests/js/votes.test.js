import assert from "node:assert/strict";
import { test } from "node:test";
import { pollsAsCsv } from "../../labextension/polls-csv.js";
import { isReadable } from "../../mlmap_core/widgets/js/question/counts.js";
import * as paste from "../../mlmap_core/widgets/js/question/paste.js";

const readPasted = (text, size) => paste.readPasted(text, Array(size).fill("Some text"));

test("counts read the same however a clicker system writes them", () => {
  for (const text of [
    "12 5 0 3",
    "12,5,0,3",
    "12, 5, 0, 3",
    "12;5;0;3;",
    "12\t5\t0\t3\r\n",
    "Question 3\n\n12\n5\n0\n3\nTotal 20",
    "A poll of the class\n12\n5\n0\n3",
    "12 (60%) 5 (25%) 0 (0%) 3 (15%)",
    "A: 12, B: 5, C: 0, D: 3",
    "a=12 b=5 c=0 d=3",
    "D 3\nA 12\nB 5",
    '\uFEFF"Answer","Count"\r\n"A","12"\r\n"B","5"\r\n"C","0"\r\n"D","3"\r\n,\r\n',
    "Answer;Votes;Share\nA;12;60,0 %\nB;5;25,0 %\nC;0;0 %\nD;3;15,0 %\nTotal;20;100 %",
    "A) One half\t60%\t12 votes\nB) 1/3\t25%\t5 votes\nD) Never\t15%\t3 votes",
    "A poll of the class\nA 12\nB 5\nD 3",
    "B,A,C,D\n5,12,0,3",
  ]) {
    assert.deepEqual(readPasted(text, 4), { unit: "count", values: [12, 5, 0, 3] }, text);
  }
});

test("a mark on the right answer, a word before the letter or a surplus zero changes nothing", () => {
  const marked = ["*B:", "B*:", "B*", "✓ B:", "B ✓", "✔️ B.", "(B)", "[B]", "B (correct):", "- B:"];
  for (const label of [...marked, "Option B:", "*Answer B)"]) {
    for (const separator of ["\n", " / ", ", ", "; ", "\t"]) {
      const text = ["A: 12", `${label} 30`, "C: 5", "Option D: 3 ✗", "E 0"].join(separator);
      if (label === "- B:" && separator !== "\n") continue;
      assert.deepEqual(readPasted(text, 4).values, [12, 30, 5, 3], text);
    }
  }
});

test("an option's text may end in a number", () => {
  const options = ["2 to 1", "About $3$", "$0$", "$1/2$"];
  for (const text of [
    "A) 2 to 1 12\nB) About 3 30\nC) 0 5\nD) 1/2 3",
    "A: 2 to 1: 12\nB: About 3: 30\nC: 0: 5\nD: 1/2: 3",
    "A\tOdds of 2\t12\t24%\nB\tRoughly 3\t30\t60%\nC\t0\t5\t10%\nD\t1/2\t3\t6%",
    '"A","2 to 1","12"\n"B","About 3","30"\n"C","0","5"\n"D","1/2","3"',
  ]) {
    assert.deepEqual(paste.readPasted(text, options).values, [12, 30, 5, 3], text);
  }
  assert.deepEqual(paste.readPasted("A 1\nC 0\nD 2", options).values, [1, 0, 0, 2]);
  for (const text of ["A) 2 to 1\nC 4", "B) About 3\nC 4"]) {
    assert.throws(() => paste.readPasted(text, options), /does not end in a count/);
  }
});

test("a line with a number is used, or quoted in the refusal", () => {
  const rows = ["A: 12", "B: 30", "C: 5"];
  const strays = ["→ D: 7", "Abstain 7", "G 7", "7", "#4 7", "D 7 of 50", "D 7 no 2", "Total 7"];
  for (const stray of strays) {
    for (let place = 0; place <= rows.length; place++) {
      const text = rows.toSpliced(place, 0, stray).join("\n");
      assert.throws(
        () => readPasted(text, 4),
        ({ message }) => message.includes(`“${stray}”`),
        text,
      );
    }
  }
  assert.throws(() => readPasted("Blank 7\n12\n30\n5", 3), /“Blank 7”/);
  assert.throws(() => readPasted("A: 12, B: 5, No answer: 7", 3), /several numbers/);
  assert.throws(() => readPasted("A\nB 5\nC 3", 3), /row of A/);
  assert.throws(
    () => readPasted(`A 1\n${"x".repeat(3000)} 2`, 3),
    ({ message }) => message.length < 120,
  );
});

test("and so do percentages", () => {
  for (const text of [
    "62.5% 37.5%",
    "62,5 %; 37,5 %",
    "62.5%,37.5%",
    "62.5,37.5",
    "62,5\n37,5",
    "A 62,5%\nB 37,5%",
    "A,62.5%\nB,37.5%",
  ]) {
    assert.deepEqual(readPasted(text, 2), { unit: "percent", values: [62.5, 37.5] }, text);
  }
});

test("what is unclear is refused, with the cause", () => {
  for (const [text, cause] of [
    ["12 5", /3 options, and the pasted numbers are 2/],
    ["12 1o 3", /“1o” is not a count/],
    ["-3 1 2", /“-3” is not a count/],
    ["A 1\nB -3\nC 2", /row of B/],
    ["A 1\nB 2\nC", /row of C/],
    ["A 12 60\nB 8 40", /row of A, “A 12 60”, has several numbers/],
    ["A 1\nD 2", /no option D/],
    ["A 1\nB 2\nA 3", /A comes twice/],
    ["80% 70% 1%", /add up to 151/],
    ["1.5 2 3", /neither whole counts nor percentages/],
    ["12 40% 3", /mix counts and percentages/],
    ["1 ".repeat(9000), /at most 5000 characters/],
  ]) {
    assert.throws(() => readPasted(text, 3), cause, text.slice(0, 20));
  }
  assert.deepEqual(["", " 12 ", "40 %"].map(isReadable), [true, true, true]);
  assert.deepEqual(["1o", "-3", "8.", "1.5"].filter(isReadable), []);
});

test("in the CSV, text stays text", () => {
  const votes = [
    { unit: "count", values: [1, null, 2] },
    { unit: "percent", values: [10, 20, 65.5] },
  ];
  const question = { name: "q", edition: "ab", prompt: 'μ, "or"', options: ["=1+1", "1/2", "$0$"] };
  const start = '"q","ab","μ, ""or"""';
  assert.deepEqual(pollsAsCsv([{ ...question, votes }]).split("\r\n"), [
    "\uFEFFquestion,edition,prompt,round,option,text,votes,percent",
    `${start},1,A,"'=1+1",1,33.3`,
    `${start},1,B,"'1/2",0,0.0`,
    `${start},1,C,"$0$",2,66.7`,
    `${start},2,A,"'=1+1",,10`,
    `${start},2,B,"'1/2",,20`,
    `${start},2,C,"$0$",,65.5`,
    "",
  ]);
});
