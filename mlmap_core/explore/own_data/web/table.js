// Choose a table: upload a file, or type the path of one that the kernel can reach.

function render({ model, el }) {
  const limit = model.get("upload_limit");
  const chooser = element("input", "", { type: "file", accept: ".csv,.tsv,.txt,.xlsx", hidden: true });
  const path = element("input", "", {
    type: "text",
    ariaLabel: "Path of a table",
    placeholder: "or type a path, then Enter",
    spellcheck: false,
  });
  const advice =
    `Upload up to ${limit / 1e6} MB; for more, give a path. ` +
    "Public Binder is no place for private data.";
  el.classList.add("mlmap-source");
  el.append(
    element("button", "mlmap-button", { textContent: "Upload a table", onclick: () => chooser.click() }),
    chooser,
    path,
    element("small", "", { textContent: advice }),
  );

  chooser.onchange = async () => {
    const [file] = chooser.files;
    if (!file) return;
    // A larger message would break the connection, so the kernel gets only the size, and explains.
    const content = file.size <= limit ? await file.arrayBuffer() : new ArrayBuffer(0);
    model.send({ name: file.name, size: file.size }, undefined, [content]);
    chooser.value = ""; // so that the same file can be sent again, once it is mended
  };
  path.onkeydown = (event) => {
    if (event.key === "Enter" && path.value.trim()) model.send({ path: path.value });
  };
  const showPath = () => (path.value = model.get("path"));
  model.on("change:path", showPath);
  showPath();
}

export default { initialize, render };
