// What the panels show: a conversation for each tab, and the state of the host.
import { pageAddress, withoutFragment } from "../addresses.js";

/** @import {Conversation, HostState, Turn} from "../types.js" */

/** @type {Map<number, Conversation>} */
export const conversations = new Map();
/** @type {HostState} */
export const hostState = {
  model: null,
  hasVision: false,
  searchEnabled: true,
  libraryEnabled: true,
  ocrEverything: false,
  problem: null,
  versionAdvice: "",
  download: null,
  downloadProblem: null,
};
export const changes = new EventTarget();

// The model is shown fewer; the rest lead a run of follow-ups back to its subject.
const EARLIER_TURNS = 8;

export function announce() {
  changes.dispatchEvent(new Event("change"));
}

/** @param {{url?: string, title?: string}} tab @returns {Conversation} */
export function blankConversation({ url, title }) {
  return { url, title, document: null, turns: [], selection: null };
}

/**
 * The tab's conversation, begun afresh if the tab shows another page.
 * @param {number} tabId @param {{url?: string, title?: string}} tab
 */
export function conversationFor(tabId, tab) {
  const { url, title } = tab;
  let conversation = conversations.get(tabId);
  if (conversation?.attachment) return conversation;
  if (!conversation || isOver(conversation, tab)) {
    conversation = blankConversation(tab);
    conversations.set(tabId, conversation);
  }
  return Object.assign(conversation, { url, title });
}

/** @param {Conversation} conversation @param {{url?: string, title?: string}} tab */
export function isOver(conversation, tab) {
  // Sites rewrite the query to note a scroll position or a filter; that alone ends no conversation.
  const withoutQuery = (/** @type {string | undefined} */ address) => pageAddress(address)?.replace(/\?[^#]*/, "");
  const sameButForQuery = withoutQuery(tab.url) === withoutQuery(conversation.url) && tab.title === conversation.title;
  return hasMoved(conversation, tab) && (!sameButForQuery || Boolean(conversation.document?.pages));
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
  return answered.slice(-EARLIER_TURNS).map((turn) => ({ question: turn.question, answer: turn.answer?.text ?? "" }));
}

/** @param {Conversation} conversation @param {{url?: string, title?: string}} tab */
export function hasMoved(conversation, { url, title }) {
  if (conversation.attachment) return false;
  if (conversation.document?.pages) return withoutFragment(url) !== withoutFragment(conversation.url);
  return (
    pageAddress(url) !== pageAddress(conversation.url) || (url !== conversation.url && title !== conversation.title)
  );
}
