// Keeps a conversation in the panel while one of its citations is shown in another tab.
import { publish } from "./panels.js";

/** @type {{tabId: number, windowId: number, from: number} | null} */
let current = null;

chrome.tabs.onActivated.addListener(({ tabId, windowId }) => {
  if (current?.windowId === windowId && current.tabId !== tabId) endVisit();
});
chrome.tabs.onRemoved.addListener((tabId) => tabId === current?.from && endVisit());

/** Brings a tab to the front. @param {number} tabId @param {number} from The conversation's own tab. */
export async function visit(tabId, from) {
  const [{ windowId }, own] = await Promise.all([chrome.tabs.get(tabId), chrome.tabs.get(from)]);
  if (windowId !== own.windowId) await chrome.windows.update(windowId, { focused: true });
  else if (tabId !== from) current = { tabId, windowId, from };
  await chrome.tabs.update(tabId, { active: true });
}

/** The tab whose conversation is visiting this one. @param {number} tabId */
export function visitorOf(tabId) {
  return current?.tabId === tabId ? current.from : undefined;
}

export function endVisit() {
  if (!current) return;
  current = null;
  publish();
}
