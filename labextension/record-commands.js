// The commands that act on a notebook's whole record.

import { recordOf } from "./record.js";

const CLEAR = "mlmap:clear-answers";
const SAVE = "mlmap:save-polls";

/**
 * @param {any} app
 * @param {any} apputils the package @jupyterlab/apputils
 * @param {any} palette
 * @param {any} menu
 */
export function addRecordCommands(app, { Dialog, showDialog }, palette, menu) {
  function current() {
    const panel = app.shell.currentWidget;
    return panel?.context?.model.cells ? recordOf(panel) : null;
  }
  app.commands.addCommand(SAVE, {
    label: "Save Polls as CSV",
    isEnabled: () => Boolean(current()),
    execute: () => current()?.savePolls(),
  });
  app.commands.addCommand(CLEAR, {
    label: "Clear Answers and Votes…",
    isEnabled: () => Boolean(current()?.hasAnswers),
    async execute() {
      const record = current();
      const { button } = await showDialog({
        title: "Clear answers and votes?",
        body:
          "Every question in this notebook will be asked afresh, and its explorers will forget " +
          "what was entered in them. Exercises, derivations and drills stay as they are.",
        buttons: [Dialog.cancelButton(), Dialog.warnButton({ label: "Clear" })],
        defaultButton: 0,
      });
      if (button.accept) record?.clearAnswers();
    },
  });
  for (const command of [SAVE, CLEAR]) palette?.addItem({ command, category: "mlmap" });
  menu?.editMenu.addGroup([{ command: CLEAR }], 1000);
}
