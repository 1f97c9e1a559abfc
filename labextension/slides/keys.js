// Decides whether a key belongs to the show or to a control on the slide.

/** @import {Show} from "./show.js" */
/** @import {Overview} from "./overview.js" */
/** @typedef {(() => void) | undefined} Action */

const TEXT_BOX =
  "textarea, [contenteditable=true], " +
  "input:not([type=range], [type=radio], [type=checkbox], [type=button], [type=file])";
const TAKES_TEXT = `${TEXT_BOX}, select`;
const TAKES_ARROWS = `${TAKES_TEXT}, [type=range], [type=radio], [role=slider], .mlmap-handle`;
const TAKES_SPACE = `${TAKES_TEXT}, button, summary, a[href], input:not([type=range])`;

/** @type {Record<string, number>} */
const ARROWS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };
/** @type {Record<string, number>} */
const CLICKER = { PageDown: 1, PageUp: -1 };
const MODIFIERS = ["Shift", "Control", "Alt", "Meta", "CapsLock"];

export const LEGEND =
  "A number and Enter: go to a slide · R: return · O: overview · S: presenter's window · " +
  "E: edit code · T: edit text · B: black screen · F: full screen";

/**
 * @param {Show} show
 * @param {Overview} overview The one in this window.
 * @param {HTMLElement} root What holds the show in this window.
 * @param {AbortSignal} signal
 */
export function listenToKeys(show, overview, root, signal) {
  const { body, defaultView } = root.ownerDocument;
  const onScreen = root === show.panel.node;
  // A control that was clicked or dragged has the focus by accident, and one reached by Tab on
  // purpose. A clicked text box is in use until Enter.
  let byPointer = false;
  /** @type {Element | null} */
  let entered = null;
  /** @type {EventTarget | null} The box that has been typed in since its last Enter. */
  let typedIn = null;

  /** @type {(target: Element) => boolean} */
  const awaitsEnter = (target) =>
    (target === typedIn && target.matches(`.jp-OutputArea :is(${TEXT_BOX})`)) ||
    Boolean(target.closest("[data-uncommitted]"));

  /** @type {(target: Element, selector: string) => boolean} */
  function keeps(target, selector) {
    if (!target.matches(selector)) return false;
    return !byPointer || (target.matches(TEXT_BOX) && target !== entered);
  }

  /** @type {(event: KeyboardEvent, target: Element) => Action} */
  function turning({ key, shiftKey }, target) {
    if (key in CLICKER) return () => show.move(CLICKER[key]);
    if (key === " " && !keeps(target, TAKES_SPACE)) return () => show.move(shiftKey ? -1 : 1);
    if (key === "Escape") {
      const inControl = target.matches(TAKES_ARROWS);
      if (onScreen) return inControl ? () => show.takeFocus() : () => show.exit();
    }
    if (keeps(target, TAKES_ARROWS)) return;
    if (key in ARROWS) return () => show.move(ARROWS[key]);
    if (key === "Home") return () => show.jump(0);
    if (key === "End") return () => show.jump(show.steps.length - 1);
  }

  /** @type {(key: string, target: Element) => Action} */
  function typingNumber(key, target) {
    if (keeps(target, TAKES_TEXT) || target.matches(TEXT_BOX)) return;
    if (/^\d$/.test(key)) return () => show.type((show.typed + key).slice(-3));
    if (!show.typed) return;
    if (key === "Backspace") return () => show.type(show.typed.slice(0, -1));
    if (key === "Escape") return () => show.type("");
    if (key !== "Enter") return;
    return () => {
      const slide = show.slides[Number(show.typed) - 1];
      show.type("");
      if (!slide) return;
      overview.close();
      show.jumpToSlide(slide);
    };
  }

  /** @type {(letter: string, target: Element) => Action} */
  function lettered(letter, target) {
    // A clicker's third button sends B or a full stop, wherever the focus is.
    const card = target.closest(".mlmap-question");
    const blanks = letter === "b" || letter === ".";
    if (blanks && card?.querySelector("[data-polling], .mlmap-count"))
      return () => show.toggleBlank();
    if (letter === "b" && target.matches(".mlmap-number")) return () => show.toggleBlank();
    if (keeps(target, TAKES_TEXT) || target.matches(TEXT_BOX)) return;
    if (card && !byPointer && /^[a-f]$/.test(letter)) return; // these choose its options
    if (blanks) return () => show.toggleBlank();
    if (letter === "o") return () => overview.open();
    if (letter === "r") return () => show.jumpBack();
    if (!onScreen) return;
    if (letter === "e") return () => show.editing.open();
    if (letter === "t") return () => show.editing.openText();
    if (letter === "f") return () => show.toggleFullScreen();
    if (letter === "s") return () => show.presenter.open();
  }

  /** @type {(key: string) => Action} */
  function inOverview(key) {
    const distance = ARROWS[key] ?? CLICKER[key];
    if (distance) return () => overview.moveFocus(distance);
    if (key === "Escape" || key.toLowerCase() === "o") return () => overview.close();
  }

  /** @type {(event: KeyboardEvent, target: Element) => Action} */
  function actionFor(event, target) {
    const { key, ctrlKey, metaKey, altKey, shiftKey } = event;
    if (key === "Enter" && onScreen && !overview.isOpen) {
      if (ctrlKey || metaKey) return () => show.editing.run();
      if (shiftKey && awaitsEnter(target)) return;
      if (shiftKey || altKey) return () => show.editing.runAndAdvance();
    }
    if (ctrlKey || metaKey || altKey || MODIFIERS.includes(key)) return;
    if (show.blank) return () => show.toggleBlank();
    const numbering = typingNumber(key, target);
    if (numbering) return numbering;
    if (show.typed) show.type("");
    if (overview.isOpen) return inOverview(key);
    return turning(event, target) ?? lettered(key.toLowerCase(), target);
  }

  /** @param {KeyboardEvent} event */
  function onKey(event) {
    const target = /** @type {Element} */ (event.target);
    if (target !== body && !root.contains(target)) return;
    if (event.key === "Tab") {
      byPointer = false;
      if (target === show.panel.node) show.selectCell();
    }
    const action = actionFor(event, target);
    if (!action) {
      entered = event.key === "Enter" && target.matches("input") ? target : null;
      return;
    }
    event.preventDefault();
    event.stopImmediatePropagation();
    action();
    if (root.ownerDocument.activeElement !== target) byPointer = false;
  }

  /**
   * By now the box has taken its Enter. Blurring it keeps its place in the order of Tab.
   * @param {KeyboardEvent} event
   */
  function onKeyUp({ key, target }) {
    if (key !== "Enter") return;
    typedIn = null;
    const box = /** @type {HTMLElement} */ (target);
    if (box.matches(`.mlmap-explorer :is(${TEXT_BOX}):not([aria-invalid=true])`)) box.blur();
  }

  /** @param {Event} event */
  function onInput(event) {
    typedIn = event.target;
  }

  /** @param {PointerEvent} event */
  function onPointer(event) {
    [byPointer, entered] = [true, null];
    if (show.blank && event.target === show.panel.node) show.toggleBlank();
  }

  /**
   * What is left would reach the notebook's shortcuts, where X cuts a cell and Enter edits it.
   * @param {KeyboardEvent} event
   */
  function shieldNotebook(event) {
    const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
    if (show.notebook.mode !== "edit" && !hasModifier) event.stopPropagation();
  }

  // Capturing at the window comes before both the control and JupyterLab's shortcuts.
  defaultView?.addEventListener("keydown", onKey, { capture: true, signal });
  root.addEventListener("keyup", onKeyUp, { capture: true, signal });
  root.addEventListener("input", onInput, { capture: true, signal });
  root.addEventListener("pointerdown", onPointer, { capture: true, signal });
  root.addEventListener("keydown", shieldNotebook, { signal });
}
