// The editor of an exercise: CodeMirror, which the page's import map points to.

import { make, makeButton, update } from "../../../mlmap_core/widgets/js/shared/page.js";

const MODULES = [
  "@codemirror/view",
  "@codemirror/commands",
  "@codemirror/language",
  "@codemirror/lang-python",
  "@lezer/highlight",
];
const SIGNS = ["(", ")", "[", "]", "=", "+", "-", "*", "/", "@", ":", "_"];
const KEYS = "Shift+Enter checks. Tab indents. To leave the editor, press Escape and then Tab.";

/**
 * @typedef {object} Editor
 * @property {HTMLElement} root
 * @property {(code: string) => void} show replaces the code, in a way that she can undo
 */

/**
 * @param {{code: string, label: string, onChange: (code: string) => void, onCheck: () => void}} _
 * @returns {Promise<Editor>}
 */
export async function makeEditor({ code, label, onChange, onCheck }) {
  const [views, commands, language, { python }, { tags }] = await Promise.all(
    MODULES.map((name) => import(name)),
  );
  const { EditorView, keymap } = views;
  function check() {
    onCheck();
    return true;
  }
  const editor = new EditorView({
    doc: code,
    extensions: [
      python(),
      views.lineNumbers(),
      commands.history(),
      language.indentUnit.of("    "),
      language.indentOnInput(),
      language.bracketMatching(),
      language.syntaxHighlighting(language.HighlightStyle.define(pygmentsClasses(tags))),
      EditorView.lineWrapping,
      EditorView.decorations.compute(["doc"], (/** @type {any} */ { doc }) => indents(views, doc)),
      EditorView.contentAttributes.of({ "aria-label": label, class: "highlight" }),
      keymap.of([
        ...["Shift-Enter", "Mod-Enter"].map((key) => ({ key, run: check })),
        ...commands.defaultKeymap,
        ...commands.historyKeymap,
        commands.indentWithTab,
      ]),
      EditorView.updateListener.of((/** @type {any} */ { docChanged, state }) => {
        if (docChanged) onChange(state.doc.toString());
      }),
    ],
  });
  const help = make("p", { className: "aside keys-help" }, KEYS);
  return {
    root: make("div", { className: "editor" }, editor.dom, touchKeys(editor, commands), help),
    show(insert) {
      const { doc } = editor.state;
      if (insert !== doc.toString())
        editor.dispatch({ changes: { from: 0, to: doc.length, insert } });
    },
  };
}

/**
 * So that her code has the colours of the lesson's, in both themes.
 * @param {any} tags
 */
function pygmentsClasses(tags) {
  return [
    { tag: [tags.keyword, tags.bool, tags.null], class: "k" },
    { tag: tags.string, class: "s" },
    { tag: tags.number, class: "m" },
    { tag: tags.comment, class: "c" },
    { tag: tags.operator, class: "o" },
    { tag: tags.function(tags.definition(tags.variableName)), class: "nf" },
  ];
}

/**
 * Tells each line its indentation, so that it wraps beneath itself.
 * @param {any} views
 * @param {any} doc
 */
function indents({ Decoration }, doc) {
  const lines = Array.from({ length: doc.lines }, (_, index) => doc.line(index + 1));
  return Decoration.set(
    lines.map(({ text, from }) => {
      const style = `--indent: ${text.length - text.trimStart().length}`;
      return Decoration.line({ attributes: { style } }).range(from);
    }),
  );
}

/**
 * What a phone's keyboard lacks, or keeps two taps away.
 * @param {any} editor
 * @param {any} commands
 */
function touchKeys(editor, commands) {
  /** @type {(face: string, ariaLabel: string, command: (editor: any) => void) => HTMLElement} */
  function key(face, ariaLabel, command) {
    const button = makeButton(face, () => {
      command(editor);
      editor.focus();
    });
    update(button, { ariaLabel, onmousedown: (event) => event.preventDefault() }); // keep the keyboard up
    return button;
  }
  return make(
    "div",
    { className: "touch-keys", role: "group", ariaLabel: "Keys" },
    key("⇥", "Indent", commands.indentMore),
    key("⇤", "Indent less", commands.indentLess),
    ...SIGNS.map((sign) =>
      key(sign, `Insert ${sign}`, () => editor.dispatch(editor.state.replaceSelection(sign))),
    ),
    key("↶", "Undo", commands.undo),
    key("↷", "Redo", commands.redo),
  );
}
