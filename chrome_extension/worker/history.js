// Serves the History view, and takes what was deleted out of memory too.
import { withoutFragment } from "../addresses.js";
import { attach, detach } from "./attachments.js";
import { request } from "./host.js";
import { addressOf, catchUp, keptId, newId, takeIn } from "./kept.js";
import { Failure } from "./problems.js";
import { stopReading } from "./reader.js";
import { save } from "./session.js";
import { blankConversation, conversations } from "./state.js";
import { stop } from "./turns.js";
import { trails } from "./web.js";

/** @import {Attachment, Conversation, HistoryRequest, Turn} from "../types.js" */

const PASSED_ON = ["list_conversations", "list_library", "export_conversation", "never_keep"];
const DELETIONS = ["delete_conversation", "delete_page", "delete_site", "delete_history"];

/** @param {number} tabId @param {HistoryRequest} message */
export async function serveHistory(tabId, message) {
  if (message.type === "load_conversation") return openKept(tabId, message);
  if (PASSED_ON.includes(message.type)) return request(message);
  if (!DELETIONS.includes(message.type)) throw new Failure("bad_request", `The panel cannot ask for ${message.type}.`);
  const done = await request(message);
  for (const [id, shown] of [...conversations]) {
    const behind = shown.attachment?.replaces;
    if (behind) await forget(id, behind, message);
    if ((await forget(id, shown, message)) && conversations.get(id) === shown) detach(id);
    save(id);
  }
  return done;
}

/** The page stays open, and the old conversation stays in the history. @param {number} tabId */
export function startAfresh(tabId) {
  const conversation = conversations.get(tabId);
  if (!conversation) return;
  stop(tabId);
  trails.delete(conversation);
  Object.assign(conversation, { id: newId(conversation), turns: [], selection: null, showsReader: false });
  save(tabId);
}

/** @param {number} tabId @param {HistoryRequest} wanted */
async function openKept(tabId, { conversation: id, address = "" }) {
  const { url, title, incognito } = await chrome.tabs.get(tabId);
  const elsewhere = !address || address !== withoutFragment(url);
  const { conversation: kept } = await request({ type: "load_conversation", conversation: id, elsewhere });
  const shown = conversations.get(tabId);
  if (shown && shown.id === id) return catchUp(tabId, shown, kept, !incognito);
  detach(tabId);
  let conversation = blankConversation({ url, title });
  if (elsewhere && address) conversation = attach({ id: tabId, url, title }, standIn(address, kept.title));
  else {
    stop(tabId);
    stopReading(tabId);
    conversations.set(tabId, conversation);
  }
  takeIn(tabId, conversation, kept, !incognito);
}

/** Nothing is fetched until the next question. @param {string} address @param {string} name @returns {Omit<Attachment, "replaces">} */
function standIn(address, name) {
  if (/^https?:/.test(address)) return { kind: "result", name, url: address };
  return address.startsWith("file:") ? { kind: "link", name, url: address } : { kind: "file", name, url: "blob:gone" };
}

/** @param {number} tabId @param {Conversation} conversation @param {HistoryRequest} deletion @returns {Promise<boolean>} Whether all of it went. */
async function forget(tabId, conversation, deletion) {
  const isGone =
    deletion.type === "delete_history" ||
    (deletion.conversation ? deletion.conversation === conversation.id : covers(deletion, addressOf(conversation)));
  // Before the wait: a turn that ends meanwhile is not in the reply.
  const stored = conversation.turns.filter(({ kept, state }) => kept && state !== "working" && state !== "failed");
  const stillKept = isGone ? [] : await idsInStore(conversation);
  /** @param {Turn} turn */
  function stays(turn) {
    if (isGone || turn.sources?.passages.some(({ source }) => source && covers(deletion, source.url))) return false;
    if (deletion.conversation && turn.copyOf === deletion.conversation) return false;
    return !stored.includes(turn) || stillKept.includes(keptId(turn));
  }
  const staying = conversation.turns.filter(stays);
  const isShown = conversations.get(tabId) === conversation;
  if (isShown && staying.at(-1) !== conversation.turns.at(-1)) stop(tabId);
  conversation.turns = staying;
  if (!isGone) return false;
  if (isShown) stopReading(tabId);
  trails.delete(conversation);
  const { url, title, attachment } = conversation;
  for (const key of Object.keys(conversation)) Reflect.deleteProperty(conversation, key);
  Object.assign(conversation, blankConversation({ url, title }), { attachment });
  if (isShown && !attachment) conversations.delete(tabId);
  return true;
}

/** A deletion also takes the turns of other conversations that drew on the same pages. @param {Conversation} conversation @returns {Promise<string[]>} */
async function idsInStore({ id, turns }) {
  if (!turns.some(({ kept }) => kept)) return [];
  return (await request({ type: "kept_turns", conversation: id })).turns;
}

/** @param {HistoryRequest} deletion @param {string} url */
function covers({ type, address }, url) {
  if (type === "delete_site") return `.${URL.parse(url)?.hostname}`.endsWith(`.${address}`);
  return type === "delete_page" && withoutFragment(url) === address;
}
