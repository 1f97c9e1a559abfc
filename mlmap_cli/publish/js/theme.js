// Light or dark: the reader's choice, or else the system's. It runs before anything is painted.
// The attribute is JupyterLab's, which the explorers watch.

const system = matchMedia("(prefers-color-scheme: dark)");
/** @type {string | null} */
let chosen = null;
try {
  chosen = localStorage.getItem("mlmap theme");
} catch {} // storage may be forbidden

function applyTheme() {
  const isDark = chosen ? chosen === "dark" : system.matches;
  document.body.dataset.jpThemeLight = String(!isDark);
}

system.addEventListener("change", applyTheme);
document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element && target.closest(".theme"))) return;
  chosen = document.body.dataset.jpThemeLight === "true" ? "dark" : "light";
  applyTheme();
  try {
    localStorage.setItem("mlmap theme", chosen);
  } catch {}
});
applyTheme();
