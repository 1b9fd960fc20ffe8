// No script can be injected into the extension's own pages, so the first-run page's sample is read and marked this way.
import { request } from "./host.js";

export const WELCOME = chrome.runtime.getURL("options/welcome.html");

/** @param {number} tabId */
export async function showsSample(tabId) {
  const pages = await chrome.runtime.getContexts({ tabIds: [tabId], contextTypes: ["TAB"] });
  return pages.some(({ documentUrl }) => documentUrl?.startsWith(WELCOME));
}

export async function sampleContent() {
  return new Blob([(await request({ type: "get_sample" })).markdown], { type: "text/markdown" });
}

/** @param {number} tabId @param {string} quote @returns {Promise<boolean>} Whether the page found it. */
export function markInSample(tabId, quote) {
  return chrome.runtime.sendMessage({ type: "mark-sample", tabId, quote });
}
