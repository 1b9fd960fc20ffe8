// Lets the host use the time before a question: it loads its models and reads the page's opening.
import { request } from "./host.js";
import { conversationFor, conversations, earlierTurns, hostState } from "./state.js";
import { openSubject, requestAbout } from "./subject.js";

/** @type {{tabId: number, state: string, controller: AbortController} | null} */
let latest = null;

export function loadModels() {
  request({ type: "prepare" }).catch(() => {}); // the next answer reports what is wrong
}

/** For the tab's conversation as it stands. @param {number} tabId */
export async function prepare(tabId) {
  const conversation = conversations.get(tabId);
  const state = [conversation?.document?.key, conversation?.turns.at(-1)?.id].join();
  if (!conversation?.document || conversation.turns.at(-1)?.state === "working") return;
  if (latest?.tabId === tabId && latest.state === state) return;
  latest?.controller.abort();
  const controller = new AbortController();
  latest = { tabId, state, controller };
  const message = { type: "prepare", earlier: earlierTurns(conversation.turns) };
  await requestAbout(tabId, conversation, message, controller).catch(() => {});
  if (latest?.controller === controller) latest = null;
}

/** The user has begun a question, perhaps on a tab that has not been read yet. @param {number} tabId */
export async function prepareForTyping(tabId) {
  const tab = await chrome.tabs.get(tabId);
  const known = conversations.get(tabId);
  if (known && !known.attachment && known.url !== tab.url) return loadModels();
  if (hostState.ocrEverything && !known?.document) return loadModels(); // screenshots would scroll the page
  const conversation = conversationFor(tabId, tab);
  if (
    !conversation.document &&
    !conversation.attachment &&
    conversation.turns.every(({ kept, state }) => kept && state !== "working")
  ) {
    await openSubject(tabId, conversation, new AbortController().signal).catch(() => {});
  }
  await prepare(tabId);
}

/** What is being prepared for this tab is of use to its question. @param {number} tabId */
export function stopPreparingOthers(tabId) {
  if (latest?.tabId !== tabId) stopPreparing();
}

export function stopPreparing() {
  latest?.controller.abort();
}
