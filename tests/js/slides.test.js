import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { isText, readParts, sourceOf } from "../../labextension/slides/outline.js";
import { describePace, plannedMinutes, readPlan } from "../../labextension/slides/plan.js";

/** A cell of a notebook file, as JupyterLab presents it to the extension. */
function widget({ cell_type, source, metadata }) {
  const sharedModel = { getSource: () => [source].flat().join("") };
  return { model: { type: cell_type, sharedModel, getMetadata: (key) => metadata[key] } };
}

const text = (source, metadata) => widget({ cell_type: "markdown", source, metadata });

function readDeck(name) {
  const file = new URL(`../../notebooks/${name}.ipynb`, import.meta.url);
  const cells = JSON.parse(readFileSync(file, "utf-8")).cells.map(widget);
  const parts = readParts(cells);
  const texts = cells.filter(isText).map(sourceOf);
  readPlan(parts, texts);
  return { parts, prose: texts.join("\n") };
}

for (const name of ["lecture_softmax_mle_map", "lecture_likelihood_to_logistic"]) {
  test(`${name} takes 75 minutes, or 50 with the cut in its table`, () => {
    const { parts, prose } = readDeck(name);
    assert.ok(parts.every((part) => part.minutes > 0));
    assert.equal(plannedMinutes(parts), 75);
    for (const part of parts.slice(1)) {
      part.leftOut = prose.includes(`| ${part.name} | ${part.minutes} | leave out |`);
    }
    assert.equal(plannedMinutes(parts), 50);
  });
}

test("the pace is measured against the parts that are left", () => {
  const parts = [{ minutes: 2 }, { minutes: 30, leftOut: true }, { minutes: 10 }, { minutes: 5 }];
  const pace = (elapsed) => describePace(parts, parts[3], elapsed);
  assert.equal(pace(14), "On time. This part is planned for minutes 12 to 17 of 17.");
  assert.match(pace(8.5), /^3 min ahead/);
  assert.match(pace(17.9), /^On time/);
  assert.match(pace(19), /^2 min behind/);
  assert.equal(describePace([{}], {}, 5), "");
});

test("a tag places a cell that has no Slide Type, and a Slide Type overrules a tag", () => {
  const [part] = readParts([
    text("# One", {}),
    text("Two", { tags: ["slide"] }),
    text("A step", { tags: ["fragment"], slideshow: { slide_type: "" } }),
    text("A note", { tags: ["slide"], slideshow: { slide_type: "notes" } }),
  ]);
  const sizes = part.slides.map(({ heading, steps, notes }) => [
    heading,
    steps.length,
    notes.length,
  ]);
  assert.deepEqual(sizes, [
    ["One", 1, 0],
    ["Two", 2, 1],
  ]);
});
