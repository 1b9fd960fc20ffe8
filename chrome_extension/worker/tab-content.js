// Gets the bytes of what a tab shows.

import { captureFrame } from "../page/capture.js";
import { mathJaxSources } from "../page/mathjax.js";
import { selectedText } from "../page/selection.js";
import { pause } from "../pause.js";
import { fetchFile } from "./files.js";
import { Failure, pageChanged } from "./problems.js";
import { sampleContent, showsSample, WELCOME } from "./sample.js";

/** @import {SelectedText} from "../types.js" */

const PARSING_WAIT_MS = 1500;
const RETRY_MS = 150;

/** @param {string} type */
export function hasPages(type) {
  return /^(application\/pdf|image\/(?!svg))/.test(type);
}

/** @param {number} tabId @param {string} url @param {string} type @param {AbortSignal} signal @returns {Promise<Blob>} */
export async function tabContent(tabId, url, type, signal) {
  if (await showsSample(tabId)) return sampleContent();
  // Chrome's viewer does not give up its bytes, so a PDF is asked for again.
  if (hasPages(type)) return new Blob([await fetchFile(tabId, url, signal)], { type });
  if (type !== "text/plain" && type !== "text/markdown") return pageHtml(tabId);
  const [{ result }] = await chrome.scripting.executeScript({
    target: { tabId },
    func: () => document.body.textContent,
  });
  return new Blob([result ?? ""], { type });
}

/**
 * Waits for the document to be parsed, but not for ever: one stalled script can hold that up.
 * @param {number} tabId
 * @returns {Promise<{type: string, address: string, loadedAt: number, loading: boolean}>}
 */
export async function describeTab(tabId, retries = 5) {
  const func = () => ({
    type: document.contentType,
    address: location.href,
    loadedAt: performance.timeOrigin,
    loading: document.readyState === "loading",
  });
  const describe = (injectImmediately = false) =>
    chrome.scripting.executeScript({ target: { tabId }, func, injectImmediately });
  try {
    const parsed = await Promise.race([describe(), pause(PARSING_WAIT_MS)]);
    return /** @type {ReturnType<typeof func>} */ ((parsed || (await describe(true)))[0].result);
  } catch (error) {
    if (await showsSample(tabId)) return { type: "text/markdown", address: WELCOME, loadedAt: 0, loading: false };
    if (/chrome:\/\/|chrome-extension:|gallery|error page/.test(String(error))) {
      throw new Failure("restricted_page", "The browser lets no extension read this page.");
    }
    // A visible address means that access was granted; the page's process may learn of it a moment later.
    if (retries && (await chrome.tabs.get(tabId)).url) {
      await pause(RETRY_MS);
      return describeTab(tabId, retries - 1);
    }
    throw new Failure("no_access", "Sidelight has no access to this tab.");
  }
}

/**
 * Captures every frame within reach. A frame that goes away meanwhile is left out.
 * @param {number} tabId
 */
export async function captureFrames(tabId) {
  const frames = await chrome.scripting.executeScript({
    target: { tabId, allFrames: true },
    world: "MAIN",
    func: mathJaxSources,
    injectImmediately: true,
  });
  const captures = await Promise.allSettled(
    frames.map(({ frameId, result }) =>
      chrome.scripting.executeScript({
        target: { tabId, frameIds: [frameId] },
        func: captureFrame,
        args: [frameId, result ?? []],
        injectImmediately: true,
      }),
    ),
  );
  return captures
    .flatMap((capture) => (capture.status === "fulfilled" ? capture.value : []))
    .flatMap(({ frameId, result }) => (result ? [{ frameId, ...result }] : []));
}

/** The page as one HTML document, with each visible frame in its place. @param {number} tabId */
async function pageHtml(tabId) {
  const frames = await captureFrames(tabId);
  const top = frames.find(({ frameId }) => frameId === 0);
  if (!top) throw pageChanged();
  const unused = frames.filter((frame) => frame !== top);

  /** @param {string} html @returns {string} */
  const withFrames = (html) =>
    html.replace(/<!--([-\d/]+)-->/g, (_, path) => {
      const index = unused.findIndex((frame) => frame.path === path);
      return index < 0 ? "" : withFrames(unused.splice(index, 1)[0].html);
    });
  return new Blob([`<!doctype html>${top.head}`, withFrames(top.html)], { type: "text/html" });
}

/**
 * @param {chrome.scripting.InjectionTarget} target
 * @returns {Promise<SelectedText | null>} Null where nothing is selected or scripts cannot see it, as in a PDF.
 */
export async function selectionIn(target) {
  const frames = await describeTab(target.tabId)
    .then(() => chrome.scripting.executeScript({ target, func: selectedText, injectImmediately: true }))
    .catch(() => []);
  return frames.find(({ result }) => result)?.result ?? null;
}
