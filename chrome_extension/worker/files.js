// Fetches a PDF or picture that the user pointed at, with their cookies.
import { sitePattern } from "../addresses.js";
import { fetchAsPage } from "../page/fetching.js";
import { Failure } from "./problems.js";

/** @param {number} tabId @param {string} url @param {AbortSignal} signal @returns {Promise<Blob>} */
export async function fetchFile(tabId, url, signal) {
  if (!/^(https?|file|blob|data):/.test(url)) throw new Failure("fetch_failed", "This link does not lead to a file.");
  const { incognito } = await chrome.tabs.get(tabId);
  // The worker's cookies and cache are those of the ordinary profile, and a page's blobs are its own.
  const fromTab = (incognito ? /^(blob:)?http/ : /^blob:http/).test(url) && (await fetchInTab(tabId, url));
  try {
    const credentials = incognito ? "omit" : "include";
    const response = await fetch(fromTab || url, { credentials, cache: incognito ? "no-store" : "no-cache", signal });
    if (response.ok) return await response.blob();
    throw new Failure("fetch_failed", `The site would not send the file (HTTP ${response.status}).`);
  } catch (error) {
    signal.throwIfAborted();
    throw error instanceof Failure ? error : await whyUnreachable(url);
  }
}

/** @param {number} tabId @param {string} url */
async function fetchInTab(tabId, url) {
  const injected = chrome.scripting.executeScript({ target: { tabId }, func: fetchAsPage, args: [url] });
  return (await injected.catch(() => []))[0]?.result;
}

/** A failed fetch does not say whether access or the network was missing. @param {string} url */
async function whyUnreachable(url) {
  const origin = sitePattern(url);
  const allowed = (/** @type {string} */ pattern) =>
    chrome.permissions.contains({ origins: [pattern] }).catch(() => true);
  if (url.startsWith("file:")) return new Failure("needs_site", "Sidelight has no access to this file.", origin);
  if (!(await allowed(origin))) {
    return new Failure("needs_site", `Sidelight needs access to ${new URL(origin).host} to fetch this file.`, origin);
  }
  if (url.startsWith("http") && !(await allowed("<all_urls>"))) {
    return new Failure("needs_site", "The file could not be fetched. Its link may lead to another site.", "<all_urls>");
  }
  return new Failure("fetch_failed", "The file could not be fetched. Check the connection, and that it still exists.");
}
