// The worker in which Python runs. It stands alone, and python.js says what passes between them.

const HOME = "/notebook";
const plainFetch = fetch.bind(globalThis);
let loaded = 0;

/**
 * Takes the place of `fetch`, since Pyodide gives no sign of how much of itself it has loaded.
 * @param {RequestInfo | URL} address
 * @param {RequestInit} [options]
 */
async function countingFetch(address, options) {
  try {
    const response = await plainFetch(address, options);
    if (!response.ok || !response.body) throw new Error(`${address}: ${response.status}`);
    const reader = response.body.getReader();
    const parts = [];
    for (let part = await reader.read(); !part.done; part = await reader.read()) {
      parts.push(part.value);
      loaded += part.value.length;
      postMessage({ loaded });
    }
    const type = String(address).endsWith(".wasm") ? "application/wasm" : "";
    return new Response(new Blob(parts, { type })); // not every host knows that type
  } catch (error) {
    postMessage({ failure: String(error) }); // Pyodide would only log it, and wait for ever
    throw error;
  }
}

/** @param {import("./python.js").Files & {root: string, notebook: string}} files */
async function start(files) {
  /** @param {string} name */
  const at = (name) => files.root + name;
  /** @param {string} name */
  const bytesOf = async (name) => (await countingFetch(at(name))).arrayBuffer();
  globalThis.fetch = countingFetch;
  const archives = Promise.all([files.notebook, ...files.packages].map(bytesOf));
  const [loader, engine] = await Promise.all([import(at(files.loader)), import(at(files.engine))]);
  const pyodide = await loader.loadPyodide({
    indexURL: at(files.home),
    stdLibURL: at(files.library),
    lockFileURL: at(files.lock),
    stdin: () => null,
    createPyodideModule: engine.default,
  });
  const [notebook, ...packages] = await archives;
  globalThis.fetch = plainFetch;
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const archive of packages) pyodide.unpackArchive(archive, "zip", { extractDir });
  pyodide.unpackArchive(notebook, "zip", { extractDir: HOME });
  const { Service } = pyodide.pyimport("mlmap_cli.publish.in_page.service");
  return Service(HOME, (/** @type {number} */ seconds) => postMessage({ seconds }));
}

/** @type {{answer: (request: string) => string}} */
let service;

addEventListener("message", async ({ data }) => {
  try {
    if (data.files) service = await start(data.files);
    postMessage(data.files ? { reply: {} } : JSON.parse(service.answer(data.request)));
  } catch (error) {
    postMessage({ failure: String(error) });
  }
});
