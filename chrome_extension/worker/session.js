// Copies the conversations to session storage, which is memory only and outlives this worker.
import { announce, changes, conversations } from "./state.js";

/** @import {Conversation, Turn} from "../types.js" */

const TURN_KEY = "turn:";
/** @type {Map<string, Turn["state"]>} The turns in session storage. Each has its own key, so an ended one is written once. */
const written = new Map();

export const restored = chrome.storage.session.get(null).then((stored) => {
  for (const [key, value] of Object.entries(stored)) {
    if (key.startsWith(TURN_KEY)) written.set(key, /** @type {Turn} */ (value).state);
    if (!/^\d+$/.test(key)) continue;
    const { turnKeys, ...conversation } = /** @type {Conversation & {turnKeys: string[]}} */ (value);
    conversation.turns = turnKeys.flatMap((each) => /** @type {Turn} */ (stored[each]) ?? []);
    for (const job of [...conversation.turns, conversation.reading]) {
      if (job?.state === "working") Object.assign(job, { state: "stopped", progress: null, byRestart: true });
    }
    for (const source of conversation.also ?? []) source.isReading = false;
    conversations.set(Number(key), conversation);
  }
});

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
