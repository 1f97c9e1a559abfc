// What the browser keeps from one visit to the next. A reader may have forbidden it to.

/**
 * @param {string} name
 * @returns {any} null if there is nothing
 */
export function recall(name) {
  try {
    return JSON.parse(localStorage.getItem(`mlmap ${name}`) ?? "null");
  } catch {
    return null;
  }
}

/**
 * @param {string} name
 * @param {unknown} value
 */
export function remember(name, value) {
  try {
    localStorage.setItem(`mlmap ${name}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}
