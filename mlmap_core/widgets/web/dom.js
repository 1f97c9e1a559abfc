// Small helpers for building the page.

function element(tag, className = "", properties = {}) {
  return Object.assign(document.createElement(tag), className ? { className } : {}, properties);
}

/** Rewriting unchanged text would make a screen reader announce it again. */
function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

function button(label, onclick, className = "") {
  return element("button", `mlmap-button ${className}`, { type: "button", textContent: label, onclick });
}
