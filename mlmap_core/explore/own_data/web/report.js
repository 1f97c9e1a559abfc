// The workbench's notes, table of weights and code, and its sign that a long fit is under way.

const PAGES = { notes: "What was done", weights: "All weights", code: "Show the code" };

function make(tag, properties, ...children) {
  const node = element(tag, "", properties);
  node.append(...children);
  return node;
}

function codePage(code) {
  const listing = make("pre", {}, make("code", {}, code));
  const copy = make("button", { className: "mlmap-button" }, "Copy");
  copy.onclick = async () => {
    getSelection().selectAllChildren(listing);
    try {
      await navigator.clipboard.writeText(code);
      copy.textContent = "Copied";
    } catch {
      copy.textContent = "Selected: now copy it"; // the clipboard needs https or localhost
    }
  };
  return make("div", { className: "mlmap-code" }, copy, listing);
}

const BUILD = {
  notes: (notes) => make("ul", {}, ...notes.map((note) => make("li", {}, note))),
  weights: (rows) =>
    make("table", {}, ...rows.map((row, index) =>
      make("tr", {}, ...row.map((cell) => make(index ? "td" : "th", {}, cell))))),
  code: codePage,
};

function render({ model, el }) {
  const buttons = Object.entries(PAGES).map(([name, label]) => {
    const onclick = () => {
      model.set("page", model.get("page") === name ? "" : name);
      model.save_changes();
    };
    return make("button", { className: "mlmap-button", value: name, onclick }, label);
  });
  const doing = make("span", {});
  const busy = make("div", { className: "mlmap-busy", role: "status" }, make("progress", {}), doing);
  const page = make("div", { className: "mlmap-page" });
  el.classList.add("mlmap-report");
  el.append(make("div", { className: "mlmap-tabs" }, ...buttons), page, busy);

  const showPage = () => {
    const name = model.get("page");
    for (const button of buttons) {
      button.ariaExpanded = String(button.value === name);
      button.disabled = !model.get(button.value).length;
    }
    page.hidden = !name || !model.get(name).length;
    page.replaceChildren(page.hidden ? "" : BUILD[name](model.get(name)));
  };
  const showProgress = () => {
    doing.textContent = `${model.get("progress")}…`;
    busy.hidden = !model.get("progress");
  };
  for (const name of ["page", ...Object.keys(PAGES)]) model.on(`change:${name}`, showPage);
  model.on("change:progress", showProgress);
  showPage();
  showProgress();
}

export default { initialize, render };
