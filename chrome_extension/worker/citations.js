// Shows a cited passage in its tab.
import { clearHighlight, HIGHLIGHT_CSS, highlightQuote } from "../page/highlight.js";
import { captureFrames } from "./tab-content.js";

/** @import {Quote} from "../types.js" */

/** @param {number} tabId @param {Quote} quote @returns {Promise<boolean>} Whether it was found. */
export async function showQuote(tabId, quote) {
  if (quote.page) return showInPdf(tabId, quote);
  const [anchorFrame, place] = (quote.anchor ?? "0:0").split(":").map(Number);
  // Captured afresh: the page may have been redrawn or reloaded since it was read.
  const frameIds = (await captureFrames(tabId)).map(({ frameId }) => frameId);
  await chrome.scripting.executeScript({ target: { tabId, frameIds }, func: clearHighlight, injectImmediately: true });
  for (const frameId of frameIds.sort((a, b) => Number(b === anchorFrame) - Number(a === anchorFrame))) {
    const target = { tabId, frameIds: [frameId] };
    const [{ result }] = await chrome.scripting.executeScript({
      target,
      func: highlightQuote,
      args: [quote.find, place],
    });
    if (result) {
      await chrome.scripting.removeCSS({ target, css: HIGHLIGHT_CSS });
      await chrome.scripting.insertCSS({ target, css: HIGHLIGHT_CSS });
      return true;
    }
  }
  return false;
}

/** @param {number} tabId @param {Quote} quote */
async function showInPdf(tabId, quote) {
  const url = new URL((await chrome.tabs.get(tabId)).url ?? "");
  url.hash = `page=${quote.page}`;
  await chrome.tabs.update(tabId, { url: url.href });
  return true;
}
