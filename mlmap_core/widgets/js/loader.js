// widgets/web_widget.py sends this file to the page, followed by a call with a widget's modules.

/**
 * Each module becomes a blob, once for all the widgets of a page, and its importers get that URL.
 * @param {[string, string][]} sources each module's key and text, after those that it imports
 * @param {string} entry the key of the module whose default export is wanted
 */
export async function load(sources, entry) {
  const page = /** @type {any} */ (globalThis);
  page.mlmapModules ??= {};
  const urls = page.mlmapModules;
  for (const [key, source] of sources) {
    const linked = source.replace(/(?<= from ")mlmap:\w+/g, (name) => urls[name]);
    urls[key] ??= URL.createObjectURL(new Blob([linked], { type: "text/javascript" }));
  }
  return (await import(urls[entry])).default;
}
