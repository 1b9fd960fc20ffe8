// Shows a cited passage in its tab.
import { withoutFragment } from "../addresses.js";
import { clearHighlight, HIGHLIGHT_CSS, highlightQuote } from "../page/highlight.js";
import { Failure } from "./problems.js";
import { markInSample, showsSample } from "./sample.js";
import { captureFrames } from "./tab-content.js";

/** @import {Quote} from "../types.js" */

export function passageGone() {
  return new Failure("passage_gone", "That passage is no longer in this tab.");
}

/** @param {number} tabId @param {Quote} quote */
export async function showInPage(tabId, quote) {
  if ((await showsSample(tabId)) && (await markInSample(tabId, quote.find))) return;
  const [anchorFrame, place] = (quote.anchor ?? "0:0").split(":").map(Number);
  // Captured afresh: the page may have been redrawn or reloaded since it was read.
  const frameIds = (await captureFrames(tabId).catch(() => [])).map(({ frameId }) => frameId);
  if (!frameIds.length) throw passageGone();
  await chrome.scripting.executeScript({ target: { tabId, frameIds }, func: clearHighlight, injectImmediately: true });
  for (const frameId of frameIds.sort((a, b) => Number(b === anchorFrame) - Number(a === anchorFrame))) {
    const target = { tabId, frameIds: [frameId] };
    const [{ result }] = await chrome.scripting.executeScript({
      target,
      func: highlightQuote,
      args: [quote.find, place],
      injectImmediately: true,
    });
    if (result) {
      await chrome.scripting.removeCSS({ target, css: HIGHLIGHT_CSS });
      await chrome.scripting.insertCSS({ target, css: HIGHLIGHT_CSS });
      return;
    }
  }
  throw passageGone();
}

/**
 * Chrome's viewer obeys a page number and a text fragment only as it loads, so the tab is reloaded.
 * @param {number} tabId @param {Quote} quote
 * @returns {Promise<boolean>} False where the viewer could not show it.
 */
export async function showInViewer(tabId, { page, find, searchable }) {
  const { url: current = "", incognito } = await chrome.tabs.get(tabId);
  // The check would go out with the ordinary profile's cookies.
  if (incognito || !searchable || !/^(http|file)/.test(current) || !(await stillServesPdf(current))) return false;
  const text = encodeURIComponent(find.normalize("NFKC").split("\n")[0].trim()).replaceAll("-", "%2D");
  const url = `${withoutFragment(current)}#page=${page}${text && `:~:text=${text}`}`;
  // The check took a while, and a tab that has gone elsewhere must be neither brought back nor reloaded.
  const isOnPdf = (/** @type {string | undefined} */ address) => withoutFragment(address) === withoutFragment(current);
  let { url: now } = await chrome.tabs.get(tabId);
  if (isOnPdf(now) && now !== url) [now] = await Promise.all([nextUrl(tabId), chrome.tabs.update(tabId, { url })]);
  if (!isOnPdf(now)) return false;
  await chrome.tabs.reload(tabId);
  return true;
}

/** Reloading a link that worked only once would take the PDF off the screen. @param {string} url */
async function stillServesPdf(url) {
  const response = await fetch(url, { credentials: "include", cache: "no-store" }).catch(() => null);
  await response?.body?.cancel();
  return response?.ok && !response.headers.get("content-type")?.startsWith("text/html");
}

/** @param {number} tabId @returns {Promise<string>} */
function nextUrl(tabId) {
  return new Promise((resolve) => {
    chrome.tabs.onUpdated.addListener(function listener(updated, change) {
      if (updated !== tabId || !change.url) return;
      chrome.tabs.onUpdated.removeListener(listener);
      resolve(change.url);
    });
  });
}
