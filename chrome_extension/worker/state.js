// What the panels show: a conversation for each tab, and the state of the host.

/** @import {Conversation, HostState, Turn} from "../types.js" */

/** @type {Map<number, Conversation>} */
export const conversations = new Map();
/** @type {HostState} */
export const hostState = {
  model: null,
  hasVision: false,
  searchEnabled: true,
  ocrEverything: false,
  problem: null,
  download: null,
  downloadProblem: null,
};
export const changes = new EventTarget();

// Session storage is memory only, and outlives this worker.
export const restored = chrome.storage.session.get(null).then((stored) => {
  for (const [tabId, value] of Object.entries(stored)) {
    const conversation = /** @type {Conversation} */ (value);
    for (const job of [...conversation.turns, conversation.reading]) {
      if (job?.state === "working") Object.assign(job, { state: "stopped", progress: null });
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
 * The tab's conversation, begun afresh if the tab shows another page.
 * @param {number} tabId @param {{url?: string, title?: string}} tab
 */
export function conversationFor(tabId, tab) {
  const { url, title } = tab;
  let conversation = conversations.get(tabId);
  if (conversation?.attachment) return conversation;
  // Sites rewrite the query to note a scroll position or a filter; that alone ends no conversation.
  const withoutQuery = (/** @type {string | undefined} */ address) => pageAddress(address)?.replace(/\?[^#]*/, "");
  const sameButForQuery = withoutQuery(url) === withoutQuery(conversation?.url) && title === conversation?.title;
  if (!conversation || (hasMoved(conversation, tab) && (!sameButForQuery || conversation.document?.pages))) {
    conversation = { url, title, document: null, turns: [], selection: null };
    conversations.set(tabId, conversation);
  }
  return Object.assign(conversation, { url, title });
}

/** For a turn that is not about the page: a conversation that has such turns goes on wherever its tab goes. @param {number} tabId */
export async function conversationBeside(tabId) {
  const tab = await chrome.tabs.get(tabId);
  const known = conversations.get(tabId);
  const conversation = known?.turns.some(({ scope }) => scope) ? known : conversationFor(tabId, tab);
  return Object.assign(conversation, { showsReader: false });
}

/** The turns as the host takes them. @param {Turn[]} turns */
export function earlierTurns(turns) {
  const answered = turns.filter(({ state, answer }) => state === "done" && answer && !answer.not_found);
  return answered.map((turn) => ({ question: turn.question, answer: turn.answer?.text ?? "" }));
}

/** @param {Conversation} conversation @param {{url?: string, title?: string}} tab */
export function hasMoved(conversation, { url, title }) {
  if (conversation.attachment) return false;
  if (conversation.document?.pages) return url?.split("#")[0] !== conversation.url?.split("#")[0];
  return (
    pageAddress(url) !== pageAddress(conversation.url) || (url !== conversation.url && title !== conversation.title)
  );
}

/** "#history" is a place in the page; "#/inbox" and "#!post" are other pages. @param {string | undefined} url */
function pageAddress(url) {
  return url?.replace(/#[^/!=]*$/, "");
}
