// Building the page. Text goes in as text, never as HTML.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

/**
 * @param {string} label
 * @param {() => void} onclick
 * @param {string} [className]
 */
export function makeButton(label, onclick, className = "") {
  return make("button", { type: "button", className: `mlmap-button ${className}`, onclick }, label);
}

/**
 * Assign only what differs. Rewriting unchanged text would make a screen reader announce it again.
 * @template {object} Target
 * @param {Target} target
 * @param {Partial<Target>} properties
 */
export function update(target, properties) {
  for (const name in properties) {
    if (target[name] !== properties[name]) Object.assign(target, { [name]: properties[name] });
  }
}

/**
 * What was typed, in quotation marks, and cut to fit on a line of a refusal.
 * @param {string} text
 */
export function quote(text) {
  const characters = [...text.trim().slice(0, 200).replace(/\s+/g, " ")];
  return `“${characters.slice(0, 40).join("")}${characters.length > 40 ? "…" : ""}”`;
}

/**
 * Hand the reader a file.
 * @param {string} name
 * @param {Blob} content
 */
export function offerFile(name, content) {
  const href = URL.createObjectURL(content);
  make("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}

/**
 * Plain keys belong to the focused control, where Jupyter would take M, A or an arrow as a command.
 * Keys with Ctrl, Alt or Cmd remain Jupyter's. So does Shift+Enter, which runs the cell again,
 * unless that would discard what has been typed in a box.
 * @param {HTMLElement} root
 */
export function shareKeys(root) {
  /** @type {EventTarget | null} the box that has been typed in since its last Enter */
  let typedIn = null;
  root.addEventListener("input", (event) => {
    if (event instanceof InputEvent) typedIn = event.target;
  });
  /** @param {KeyboardEvent} event */
  function decide(event) {
    const { target, key, ctrlKey, metaKey, altKey, shiftKey } = event;
    if (!(target instanceof HTMLElement) || !root.contains(target)) return;
    const holdsText = target === typedIn || target.ariaInvalid === "true";
    const isJupyters = ctrlKey || metaKey || altKey || (shiftKey && key === "Enter" && !holdsText);
    if (key === "Enter") typedIn = null;
    target.toggleAttribute("data-lm-suppress-shortcuts", !isJupyters);
    // Notebook 7 cancels an arrow that reaches the notebook, and the control then stays still.
    if (!isJupyters) root.addEventListener("keydown", stop, { once: true });
    else root.removeEventListener("keydown", stop);
  }
  /** @param {Event} event */
  const stop = (event) => event.stopPropagation();
  // Jupyter listens at the document, so only the window comes before it.
  root.addEventListener("focusin", () => window.addEventListener("keydown", decide, true));
  root.addEventListener("focusout", () => window.removeEventListener("keydown", decide, true));
}

/**
 * Keep Shift+Enter from running the cell again while `isWanted`. Other keys are left alone.
 * @param {HTMLElement} root
 * @param {() => boolean} isWanted
 */
export function claimShiftEnter(root, isWanted) {
  /** @param {KeyboardEvent} event */
  function decide({ key, shiftKey }) {
    root.toggleAttribute("data-lm-suppress-shortcuts", shiftKey && key === "Enter" && isWanted());
  }
  root.addEventListener("focusin", () => window.addEventListener("keydown", decide, true));
  root.addEventListener("focusout", () => window.removeEventListener("keydown", decide, true));
}
