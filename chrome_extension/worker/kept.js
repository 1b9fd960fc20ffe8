// Ties a tab's conversation to the one that the host keeps: finds it, names its turns, and drops those taken back.
import { pageAddress } from "../addresses.js";
import { request } from "./host.js";
import { save } from "./session.js";
import { conversationFor, conversations, isOver } from "./state.js";
import { passwords } from "./subject.js";

/** @import {Conversation, Turn} from "../types.js" */
/** @typedef {{url?: string, title?: string, incognito?: boolean}} Tab */

/** Where the conversation belongs. A dropped file has no address but the one that the host gives it. @param {Conversation} conversation */
export function addressOf({ attachment, url }) {
  return (attachment?.kind === "file" ? "" : attachment?.url || url) ?? "";
}

/** The host's addresses have no fragment, so an id ends in the route that tells "#/inbox" from "#/sent". @param {string} address */
function routeOf(address) {
  const route = pageAddress(address)?.match(/#(?!page=|:~:)(.*)/)?.[1] ?? "";
  return route.replace(/[^a-z0-9]/gi, "").slice(-24);
}

/** @param {Conversation} conversation */
export function newId(conversation) {
  return [crypto.randomUUID(), routeOf(addressOf(conversation))].filter(Boolean).join("_");
}

/** A summary's id ends in the digest of the text that it summarises. @param {Turn} turn */
export function keptId({ id, digest }) {
  return digest ? `${id}_${digest}` : id;
}

/** @param {string} address */
async function latestAt(address) {
  // The next answer reports what is wrong with the host or the store.
  const { conversation } = await request({ type: "latest_conversation", address }).catch(() => ({}));
  return conversation && (conversation.id.split("_")[1] ?? "") === routeOf(address) ? conversation : null;
}

/** Gives a conversation its id, and the turns that its page had before. @param {number} tabId @param {Conversation} conversation */
export async function resume(tabId, conversation) {
  if (conversation.id) return;
  const { incognito } = await chrome.tabs.get(tabId);
  const address = addressOf(conversation);
  const kept = address && !incognito && conversation.attachment?.kind !== "screenshots" && (await latestAt(address));
  if (kept) takeIn(tabId, conversation, kept);
  conversation.id ??= newId(conversation);
}

/** Shows the conversation of the page that a tab has come to, if it has one. @param {number} tabId @param {Tab} tab */
export async function showKept(tabId, tab) {
  function isVacant() {
    const known = conversations.get(tabId);
    return !known || (isOver(known, tab) ? !known.turns.at(-1)?.scope : !known.id && !known.attachment);
  }
  const kept = tab.url && !tab.incognito && isVacant() && (await latestAt(tab.url));
  const now = kept && (await chrome.tabs.get(tabId).catch(() => null));
  if (now && now.url === tab.url && isVacant()) takeIn(tabId, conversationFor(tabId, now), kept);
}

/** @param {number} tabId @param {Conversation} conversation @param {{id: string, turns: any[]}} kept */
export function takeIn(tabId, conversation, kept, mayChangeStore = true) {
  if (conversation.id) return;
  conversation.id = kept.id;
  catchUp(tabId, conversation, kept, mayChangeStore);
}

/**
 * Adds the turns that only the store has: another tab, profile or the command line may have gone on with it.
 * @param {number} tabId @param {Conversation} conversation @param {{turns: any[]}} kept @param {boolean} mayChangeStore
 */
export function catchUp(tabId, { turns }, kept, mayChangeStore) {
  let place = 0;
  for (const turn of kept.turns.map(asTurn)) {
    const known = turns.findIndex(({ id }) => id === turn.id);
    if (known >= 0) place = known + 1;
    // The turn that is under way stays the last.
    else
      turns.splice(Math.min(place++, turns.length - Number(turns.at(-1)?.state === "working")), 0, {
        ...turn,
        kept: mayChangeStore,
      });
  }
  save(tabId);
}

/** @param {any} kept @returns {Turn} */
function asTurn({ id: both, scope, question, selection, action, stopped, replies }) {
  const [id, digest] = both.split("_");
  const reply = Object.fromEntries(replies.map((/** @type {{type: string}} */ each) => [each.type, each]));
  return {
    id,
    digest,
    question,
    action,
    scope: scope === "page" || action ? undefined : scope,
    selection: selection ? { text: selection, before: "" } : null,
    state: stopped ? "stopped" : "done",
    keySentences: reply.key_sentences?.quotes,
    sources: reply.sources,
    answer: reply.text,
    cutShort: reply.done?.cut_short,
  };
}

/** The fields of a request whose answer is a turn. @param {import("./turns.js").Job} job */
export async function keeping({ tabId, conversation, turn }) {
  await resume(tabId, conversation);
  const { incognito } = await chrome.tabs.get(tabId);
  // It stays private once the password is gone: any later turn may repeat the file's words.
  conversation.private ||= incognito || passwords.has(conversation) || conversation.attachment?.kind === "screenshots";
  conversation.private ||= conversation.also?.some((source) => passwords.has(source));
  turn.kept = !conversation.private; // a stopped turn is kept too, and the host does not say so
  save(tabId); // so that it can be taken back after this worker has ended
  return {
    conversation: conversation.id,
    turn: keptId(turn),
    address: addressOf(conversation),
    title: conversation.document?.title ?? conversation.attachment?.name ?? conversation.title ?? "",
    private: conversation.private,
  };
}

/** Takes turns back, and none that was added elsewhere. @param {Conversation} conversation @param {Turn[]} unwanted */
export function dropTurns(conversation, unwanted) {
  conversation.turns = conversation.turns.filter((turn) => !unwanted.includes(turn));
  for (const turn of unwanted.filter(({ kept }) => kept)) {
    request({ type: "drop_turns", conversation: conversation.id, turn: keptId(turn), only: true }).catch(console.warn);
  }
}
