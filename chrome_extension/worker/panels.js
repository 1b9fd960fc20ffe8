// Keeps each open panel or popup showing its window's active tab, and carries out what it asks for.
import { passageGone, showQuote } from "./citations.js";
import { checkHost, getModel, stopDownload } from "./model.js";
import { changes, conversations, hasMoved, hostState, restored, save } from "./state.js";
import { ask, retry, stop, summarize } from "./turns.js";

/** @import {Command, Update} from "../types.js" */

/** @type {Map<chrome.runtime.Port, number>} Each panel's window. */
const panels = new Map();
/** @type {Set<number>} Windows whose panel is about to open for a question, not for a summary. */
const openingForQuestion = new Set();
let publishing = false;
let outdated = false;

changes.addEventListener("change", publish);

/** @param {chrome.runtime.Port} port */
export async function addPanel(port) {
  if (!port.sender?.url?.startsWith(chrome.runtime.getURL("panel/"))) return port.disconnect();
  /** @type {{windowId: number, start: boolean}} */
  const { windowId, start } = JSON.parse(port.name);
  panels.set(port, windowId);
  port.onDisconnect.addListener(() => panels.delete(port));
  port.onMessage.addListener((command) =>
    carryOut(command.tabId, command).catch((error) => send(port, { type: "toast", text: error.message })),
  );
  checkHost();
  await publish();
  if (openingForQuestion.delete(windowId)) return send(port, { type: "focus" });
  const tab = await activeTab(windowId);
  if (!start || tab?.id === undefined) return;
  // A popup closes at any click, so opening it again is a return to the conversation.
  const conversation = conversations.get(tab.id);
  if (!conversation?.document || hasMoved(conversation, tab)) await summarize(tab.id);
}

/** @param {number} windowId */
export function expectQuestion(windowId) {
  const open = [...panels].filter(([, window]) => window === windowId);
  for (const [port] of open) send(port, { type: "focus" });
  if (!open.length) openingForQuestion.add(windowId);
}

/** @param {number} windowId @returns {Promise<chrome.tabs.Tab | undefined>} */
export async function activeTab(windowId) {
  return (await chrome.tabs.query({ active: true, windowId }))[0];
}

/** Changes that come while views are being sent are folded into one more round. */
export async function publish() {
  outdated = true;
  if (publishing) return;
  publishing = true;
  try {
    await restored;
    while (outdated) {
      outdated = false;
      await Promise.all([...panels].map(([port, windowId]) => sendView(port, windowId)));
    }
  } finally {
    publishing = false;
  }
}

/** @param {chrome.runtime.Port} port @param {number} windowId */
async function sendView(port, windowId) {
  const [tab, allSitesAllowed] = await Promise.all([
    activeTab(windowId),
    chrome.permissions.contains({ origins: ["<all_urls>"] }),
  ]);
  if (tab?.id === undefined) return;
  const { id, url, title } = tab;
  const conversation = conversations.get(id) ?? null;
  const moved = conversation !== null && hasMoved(conversation, tab);
  send(port, {
    type: "view",
    view: { tab: { id, url, title }, conversation, moved, allSitesAllowed, host: hostState },
  });
}

/** @param {chrome.runtime.Port} port @param {Update} update */
function send(port, update) {
  if (panels.has(port)) port.postMessage(update);
}

/**
 * @param {number} tabId The tab that the panel was showing when the user acted.
 * @param {Command} command
 */
async function carryOut(tabId, command) {
  await restored;
  const conversation = conversations.get(tabId);
  switch (command.type) {
    case "summarize":
      return summarize(tabId);
    case "ask":
      return ask(tabId, command.question);
    case "retry":
      return retry(tabId);
    case "stop":
      return stop(tabId);
    case "check-host":
      return checkHost();
    case "get-model":
      return getModel();
    case "stop-download":
      return stopDownload();
    case "dismiss-selection":
      if (conversation) conversation.selection = null;
      return save(tabId);
    case "show":
      // A page is searched for the quote; a PDF is only sent to a page number, so it must be the same PDF.
      if (command.quote.page && (!conversation || hasMoved(conversation, await chrome.tabs.get(tabId))))
        throw passageGone();
      return showQuote(tabId, command.quote);
  }
}
