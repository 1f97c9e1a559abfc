// A box in which the reader types a control's value: a line of text, or a slider's number.

import { make, update } from "../shared/page.js";

/** @import { Explorer } from "./explorer.js" */

const LONGEST = 10_000; // characters, as in controls.py. One more is enough for it to refuse.

/**
 * Enter, with or without Shift, and leaving the box send the text. Escape takes it back.
 * @param {string} name
 * @param {Explorer} explorer
 * @param {boolean} isText if so, what is refused stays in the box until some change succeeds
 */
export function makeTextBox(name, explorer, isText) {
  let isEditing = false;
  let refusedAt = -1;
  function send() {
    isEditing = false;
    /** @param {{kind: string}} reply */
    const onReply = ({ kind }) => {
      refusedAt = isText && kind === "error" ? explorer.setting.version : -1;
    };
    const value = box.value.slice(0, LONGEST + 1);
    explorer.change({ kind: "set", name, value }, { key: name, onReply });
  }
  const box = make("input", {
    type: "text",
    spellcheck: false,
    title: isText ? `Press Enter. At most ${LONGEST.toLocaleString("en")} characters.` : "",
    oninput: () => {
      isEditing = true;
    },
    onblur: () => isEditing && send(),
    onkeydown: ({ key, ctrlKey, metaKey }) => {
      if (key === "Enter" && !ctrlKey && !metaKey && (isEditing || (isText && box.value))) send();
      if (key !== "Escape") return;
      isEditing = false;
      explorer.tellViews();
    },
  });
  /** @param {string} value */
  function show(value) {
    const isRefused = refusedAt === explorer.setting.version;
    update(box, { ariaInvalid: isRefused ? "true" : null });
    if (!isEditing && !isRefused) update(box, { value });
  }
  return { box, show };
}
