// What the panels show: a conversation for each tab, and the state of the host.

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
  download: null,
  downloadProblem: null,
};
export const changes = new EventTarget();

// The model is shown fewer; the rest lead a run of follow-ups back to its subject.
const EARLIER_TURNS = 8;
const TURN_KEY = "turn:";
/** @type {Map<string, Turn["state"]>} The turns in session storage. Each has its own key, so an ended one is written once. */
const written = new Map();

// Session storage is memory only, and outlives this worker.
export const restored = chrome.storage.session.get(null).then((stored) => {
  for (const [tabId, value] of Object.entries(stored)) {
    if (tabId.startsWith(TURN_KEY)) {
      written.set(tabId, /** @type {Turn} */ (value).state);
      continue;
    }
    const { turnKeys, ...conversation } = /** @type {Conversation & {turnKeys: string[]}} */ (value);
    conversation.turns = turnKeys.flatMap((key) => /** @type {Turn} */ (stored[key]) ?? []);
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
  const keyOf = (/** @type {Turn} */ { id }) => TURN_KEY + id;
  const inUse = new Set([...conversations.values()].flatMap(({ turns }) => turns.map(keyOf)));
  const unused = [...written.keys()].filter((key) => !inUse.has(key));
  for (const key of unused) written.delete(key);
  session.remove(conversation ? unused : [...unused, String(tabId)]);
  if (conversation) {
    const changed = conversation.turns.filter(
      (turn) => turn.state === "working" || written.get(keyOf(turn)) !== turn.state,
    );
    for (const turn of changed) written.set(keyOf(turn), turn.state);
    const record = { ...conversation, turns: [], turnKeys: conversation.turns.map(keyOf) };
    // Past the quota, a conversation lives for as long as this worker does, and then comes from the history.
    session.set({ [tabId]: record, ...Object.fromEntries(changed.map((turn) => [keyOf(turn), turn])) }).catch(() => {
      for (const turn of changed) written.delete(keyOf(turn));
      session.remove(String(tabId));
    });
  }
  changes.dispatchEvent(new Event("save"));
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
  if (!conversation || isOver(conversation, tab)) {
    conversation = { url, title, document: null, turns: [], selection: null };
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
  if (conversation.document?.pages) return url?.split("#")[0] !== conversation.url?.split("#")[0];
  return (
    pageAddress(url) !== pageAddress(conversation.url) || (url !== conversation.url && title !== conversation.title)
  );
}

/** "#history" is a place in the page; "#/inbox" and "#!post" are other pages. @param {string | undefined} url */
export function pageAddress(url) {
  return url?.replace(/#[^/!=]*$/, "");
}
