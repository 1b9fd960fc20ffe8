// Turns a tab's conversation to a linked, embedded or dropped file, or to screenshots, and back again.
import { stopPreparing } from "./prepare.js";
import { readPages, stopReading } from "./reader.js";
import { save } from "./session.js";
import { blankConversation, conversations } from "./state.js";
import { stop, summarize } from "./turns.js";

/** @import {Attachment, Conversation} from "../types.js" */

/** @param {{id: number, url?: string, title?: string}} tab @param {Omit<Attachment, "replaces">} what */
export function attach({ id, url, title }, what) {
  const current = conversations.get(id);
  if (current?.attachment?.kind === "link" && current.attachment.url === what.url) return current;
  stop(id);
  stopReading(id);
  stopPreparing();
  const replaces = current?.attachment ? current.attachment.replaces : (current ?? null);
  const conversation = { ...blankConversation({ url, title }), attachment: { ...what, replaces } };
  conversations.set(id, conversation);
  return conversation;
}

/** @param {number} tabId */
export function detach(tabId) {
  const attachment = conversations.get(tabId)?.attachment;
  if (!attachment) return;
  stop(tabId);
  stopReading(tabId);
  if (attachment.replaces) conversations.set(tabId, attachment.replaces);
  else conversations.delete(tabId);
  save(tabId);
}

/** A dropped file that has no pages is summarised instead. @param {number} tabId @param {Conversation} conversation */
export async function openInReader(tabId, conversation) {
  conversation.showsReader = true;
  await readPages(tabId);
  if (conversations.get(tabId) === conversation && conversation.document?.pages === 0) await summarize(tabId);
}

/** @param {{id: number, url?: string, title?: string}} tab */
export function readScreenshots(tab) {
  return openInReader(tab.id, attach(tab, { kind: "screenshots", name: tab.title ?? "Screenshots", url: "" }));
}
