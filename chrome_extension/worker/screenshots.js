// Photographs a tab from top to bottom, for a page whose DOM has no text.

import { scrollContent } from "../page/scrolling.js";
import { pause } from "../pause.js";
import { Failure } from "./problems.js";

const PAUSE_MS = 550; // Chrome allows two screenshots a second, and a page needs a moment to draw
const OVERLAP = 0.3; // so that bars fixed to the top or bottom hide nothing
const TALLEST = 32_000;

/** @typedef {{image: ImageBitmap, top: number}} Shot `top` is in the pixels of the whole. */

/**
 * @param {number} tabId @param {AbortSignal} signal @param {(fraction: number) => void} onProgress
 * @returns {Promise<{picture: Blob, cutShort: boolean}>}
 */
export async function photograph(tabId, signal, onProgress) {
  /** @param {number | null} top */
  async function scroll(top) {
    const injected = chrome.scripting.executeScript({ target: { tabId }, func: scrollContent, args: [top] });
    const [{ result }] = await injected.catch(() => [{ result: null }]);
    if (!result) throw new Failure("no_access", "Sidelight has no access to this tab.");
    return result;
  }

  const start = await scroll(null);
  /** @type {Shot[]} */
  const shots = [];
  try {
    for (let top = 0; ; ) {
      await scroll(top);
      await pause(PAUSE_MS);
      signal.throwIfAborted();
      const view = await scroll(null);
      const screen = await createImageBitmap(await screenshot(tabId));
      const scale = screen.width / view.windowWidth;
      const [x, y, width, height] = [view.area.x, view.area.y, view.area.width, view.area.height].map((n) => n * scale);
      const shot = { image: await createImageBitmap(screen, x, y, width, height), top: Math.round(view.top * scale) };
      const isStuck = shot.top <= (shots.at(-1)?.top ?? -1);
      if (!isStuck) shots.push(shot);
      onProgress(view.top / view.length);
      if (view.atEnd || isStuck || shot.top + 2 * height > TALLEST) {
        return { picture: await stitched(shots), cutShort: !view.atEnd };
      }
      top = view.top + Math.floor(view.area.height * (1 - OVERLAP));
    }
  } finally {
    await scroll(start.top).catch(console.warn);
  }
}

/** Chrome photographs whichever tab is in front. @param {number} tabId */
async function screenshot(tabId) {
  const before = await chrome.tabs.get(tabId);
  const url = before.active && (await chrome.tabs.captureVisibleTab(before.windowId, { format: "png" }));
  if (!url || !(await chrome.tabs.get(tabId)).active) {
    throw new Failure("capture_failed", "The tab has to stay in front while its screenshots are taken.");
  }
  return (await fetch(url)).blob();
}

/** Each shot takes over in the middle of its overlap with the one before. @param {Shot[]} shots */
function stitched(shots) {
  const bottom = (/** @type {Shot} */ shot) => shot.top + shot.image.height;
  const canvas = new OffscreenCanvas(shots[0].image.width, bottom(shots[shots.length - 1]));
  const context = /** @type {OffscreenCanvasRenderingContext2D} */ (canvas.getContext("2d"));
  shots.forEach(({ image, top }, nth) => {
    const skipped = nth ? Math.max(Math.floor((bottom(shots[nth - 1]) - top) / 2), 0) : 0;
    const size = /** @type {const} */ ([image.width, image.height - skipped]);
    context.drawImage(image, 0, skipped, ...size, 0, top + skipped, ...size);
  });
  return canvas.convertToBlob();
}
