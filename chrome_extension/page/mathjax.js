/**
 * MathJax 3 keeps its LaTeX in the page's own scripts and not in the DOM, so this runs in the page's world.
 * @returns {string[]} The source of each `mjx-container`, in document order; empty where it is not LaTeX.
 */
export function mathJaxSources() {
  const sources = new Map();
  try {
    for (const item of /** @type {any} */ (globalThis).MathJax.startup.document.math) {
      if (item.inputJax.name === "TeX") sources.set(item.typesetRoot, String(item.math));
    }
  } catch {
    return [];
  }
  return [...document.querySelectorAll("mjx-container")].map((container) => sources.get(container) ?? "");
}
