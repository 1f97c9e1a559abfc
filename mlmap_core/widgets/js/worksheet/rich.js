// Showing text that Python has made safe. Nothing from the record is ever shown this way.

import { make } from "../shared/page.js";

/** @type {WeakMap<HTMLElement, string>} */
const shown = new WeakMap();

/**
 * @param {HTMLElement} node
 * @param {{html: string} | undefined} text
 */
export function fill(node, text) {
  const html = text?.html ?? "";
  if (shown.get(node) !== html) node.innerHTML = html;
  shown.set(node, html);
  node.hidden = !html;
  return node;
}

/**
 * @param {keyof HTMLElementTagNameMap} tag
 * @param {string} className
 * @param {{html: string}} [text]
 */
export function rich(tag, className, text) {
  return fill(make(tag, { className }), text);
}

/** @param {string} text */
export function plain(text) {
  return { html: make("span", {}, text).innerHTML };
}
