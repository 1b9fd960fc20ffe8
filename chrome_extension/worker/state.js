// What the panels show: a conversation for each tab, and the state of the host.

/** @import {Conversation, HostState} from "../types.js" */

/** @type {Map<number, Conversation>} */
export const conversations = new Map();
/** @type {HostState} */
export const hostState = { model: null, problem: null, download: null, downloadProblem: null };
export const changes = new EventTarget();

// Session storage is memory only, and outlives this worker.
export const restored = chrome.storage.session.get(null).then((stored) => {
  for (const [tabId, value] of Object.entries(stored)) {
    const conversation = /** @type {Conversation} */ (value);
    for (const turn of conversation.turns.filter(({ state }) => state === "working")) {
      Object.assign(turn, { state: "stopped", progress: null });
    }
    conversations.set(Number(tabId), conversation);
  }
});

export function announce() {
  changes.dispatchEvent(new Event("change"));
}

/** @param {number} tabId */
export function save(tabId) {
  const conversation = conversations.get(tabId);
  const { session } = chrome.storage;
  // Past the quota, a conversation still lives for as long as this worker does.
  (conversation ? session.set({ [tabId]: conversation }) : session.remove(String(tabId))).catch(console.warn);
  announce();
}

/**
 * The tab's conversation, begun afresh if the tab has moved to another page.
 * @param {number} tabId @param {string | undefined} url
 */
export function conversationFor(tabId, url) {
  let conversation = conversations.get(tabId);
  if (!conversation || hasMoved(conversation, url)) {
    conversation = { url, document: null, turns: [], selection: null };
    conversations.set(tabId, conversation);
  }
  return conversation;
}

/** @param {Conversation} conversation @param {string | undefined} url */
export function hasMoved(conversation, url) {
  // "#history" is a place in the page and "#page=3" one in a PDF; "#/inbox" and "#!post" are other pages.
  const fragment = conversation.document?.pages ? /#.*/ : /#[^/!=]*$/;
  return url?.replace(fragment, "") !== conversation.url?.replace(fragment, "");
}
