// Opens tabs for a web task, so that the user's logins count, and reads them.
import { sitePattern } from "../addresses.js";
import { pause } from "../pause.js";
import { checkHost } from "./model.js";
import { Failure } from "./problems.js";
import { hostState } from "./state.js";
import { openAside } from "./subject.js";
import { update } from "./turns.js";

/** @import {Task} from "../types.js" */
/** @import {Job} from "./turns.js" */

const LOADING_MS = 15_000;
const POLL_MS = 50;
const DRAWING_MS = 600; // for the scripts that fill a page once it has loaded

/** Opens a web address beside a tab, in its window. @param {number} tabId @param {string} url @param {boolean} active */
export async function openBeside(tabId, url, active) {
  if (!/^https?:\/\//i.test(url)) throw new Failure("fetch_failed", "Only http and https addresses can be opened.");
  const { windowId, index } = await chrome.tabs.get(tabId);
  return /** @type {number} */ ((await chrome.tabs.create({ url, active, windowId, index: index + 1 })).id);
}

/**
 * A page that its tab cannot give is left to the host, which fetches it or says why not.
 * @param {Job} job @param {Task} task @returns {Promise<Record<string, string>>} The documents' keys, by URL.
 */
export async function readTabs(job, task) {
  const { urls = [] } = task;
  await checkHost();
  const photographs = hostState.ocrEverything;
  if (photographs) await requireAccess("<all_urls>", "Screenshots of another tab need access to all sites.");
  for (const url of urls) {
    await requireAccess(sitePattern(url), `Sidelight needs access to ${new URL(url).host} to read it in a tab.`);
  }
  const tabs = await Promise.all(urls.map((url) => loadedTab(job, task, url)));
  /** @type {Record<string, string>} */
  const keys = {};
  for (const [nth, { id, url, status }] of tabs.entries()) {
    if (!status || (!url && status !== "complete")) continue; // it closed, as for a download, or nothing came
    if (!url) await requireAccess("<all_urls>", `${urls[nth]} led to another site, to which Sidelight has no access.`);
    if (photographs) await chrome.tabs.update(id, { active: true });
    const read = await openAside(id, job.signal).catch(() => null);
    if (photographs) await chrome.tabs.update(job.tabId, { active: true });
    job.signal.throwIfAborted();
    if (read) keys[urls[nth]] = read.key;
  }
  return keys;
}

/** @param {Job} job @param {Task} task @param {string} address */
export async function readResultsPage(job, task, address) {
  const { id: tabId, url } = await loadedTab(job, task, address);
  const func = () => document.documentElement.outerHTML;
  const injected = chrome.scripting.executeScript({ target: { tabId }, func, injectImmediately: true });
  const html = (await injected.catch(() => []))[0]?.result;
  if (!html)
    throw new Failure("nothing_found", "The tab cannot be read. If it asks you something, answer, and try again.");
  return { results_url: url, upload: new Blob([html]) };
}

/** @param {string} origin @param {string} message */
async function requireAccess(origin, message) {
  if (!(await chrome.permissions.contains({ origins: [origin] }))) throw new Failure("needs_site", message, origin);
}

/** A task that is run again goes back to its tab. @param {Job} job @param {Task} task @param {string} url */
async function loadedTab({ tabId, turn, signal }, task, url) {
  update(turn, { progress: { stage: "reading", message: `Opening ${new URL(url).host}`, fraction: null } });
  task.tabs ??= {};
  const earlier = url in task.tabs && (await chrome.tabs.get(task.tabs[url]).catch(() => null));
  if (!earlier) task.tabs[url] = await openBeside(tabId, url, false);
  const id = task.tabs[url];
  const current = () => chrome.tabs.get(id).catch(() => null);
  for (const end = Date.now() + LOADING_MS; Date.now() < end && !signal.aborted; await pause(POLL_MS)) {
    if ((await current())?.status !== "loading") break;
  }
  await pause(DRAWING_MS);
  signal.throwIfAborted();
  return { ...(await current()), id };
}
