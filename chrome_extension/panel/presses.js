// A click is lost if its control is replaced or moved between the press and the release, so redrawing waits for that.

const LONGEST_PRESS_MS = 1000; // a release over a menu or a prompt never arrives

/** @type {(() => void)[] | null} */
let waiting = null;
let timer = 0;

/** Keeps the order of its calls. @param {() => void} redraw */
export function betweenPresses(redraw) {
  if (waiting) waiting.push(redraw);
  else redraw();
}

/** @param {number} ms */
function releaseIn(ms) {
  clearTimeout(timer);
  timer = setTimeout(() => {
    for (const redraw of waiting ?? []) queueMicrotask(redraw);
    waiting = null;
  }, ms);
}

addEventListener("pointerdown", () => {
  waiting ??= [];
  releaseIn(LONGEST_PRESS_MS);
});
for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => releaseIn(0));
