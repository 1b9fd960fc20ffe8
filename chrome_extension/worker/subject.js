// Has the host open what a conversation is about: its tab, or the file attached to it.
import { addedKeys, openAdded } from "./added-sources.js";
import { fetchFile } from "./files.js";
import { request } from "./host.js";
import { Failure, pageChanged } from "./problems.js";
import { photograph } from "./screenshots.js";
import { announce, blankConversation, hasMoved, isOver } from "./state.js";
import { describeTab, tabContent } from "./tab-content.js";

/** @import {Attachment, Conversation, ReadDocument} from "../types.js" */

// Neither is stored: both end with the worker.
/** @type {WeakMap<Conversation, string>} */
export const passwords = new WeakMap();
/** @type {WeakMap<Attachment, Promise<{content: Blob, notice: string}>>} */
const contents = new WeakMap();

function fileGone() {
  return new Failure("file_gone", "Sidelight no longer has this. Open it again.");
}

/**
 * A page is captured every time, since it may have changed. A PDF changes only when its tab is reloaded.
 * @param {number} tabId @param {Conversation} conversation @param {AbortSignal} signal @param {boolean} [hostLostIt]
 * @returns {Promise<ReadDocument>}
 */
export async function openSubject(tabId, conversation, signal, hostLostIt = false) {
  const { attachment, document: known } = conversation;
  if (attachment) {
    if (known && !hostLostIt) return known;
    if (attachment.kind === "result") {
      const message = { type: "open_link", url: attachment.url, private: (await chrome.tabs.get(tabId)).incognito };
      conversation.document = /** @type {ReadDocument} */ ((await request(message, { signal })).document);
      return conversation.document;
    }
    const { content, notice } = await contentOf(tabId, conversation, attachment, signal);
    const url = attachment.kind === "link" && /^(http|file)/.test(attachment.url) ? attachment.url : attachment.name;
    const fields = { url, media_type: "", only_paged: attachment.kind !== "file" };
    conversation.captureNotice = notice;
    return upload(tabId, conversation, content, fields, signal).catch((error) => {
      // The site may have sent its login page, and may send the file next time.
      if (attachment.kind === "link" && error.code !== "password_needed") contents.delete(attachment);
      throw error;
    });
  }
  const { type, address, loadedAt, loading } = await describeTab(tabId);
  if (known?.pages && conversation.loadedAt === loadedAt && !hostLostIt) return known;
  const url = conversation.url ?? address; // the browser never tells a `blob:` tab's address
  const content = await tabContent(tabId, url, type, signal);
  let notice = loading ? "The page was still loading, so its end may be missing." : "";
  let read = await upload(tabId, conversation, content, { url, media_type: content.type, on_screen: true }, signal);
  // The host takes no HTML while `fetch.ocr_everything` is set.
  if (!read) {
    const shots = await screenshotsOf(tabId, conversation, signal);
    read = await upload(tabId, conversation, shots.content, { url, media_type: "", private: true }, signal);
    notice = shots.notice;
  }
  Object.assign(conversation, { loadedAt, captureNotice: notice });
  return read;
}

/**
 * Opens what a tab shows, or its conversation's attachment, and changes no conversation's page.
 * @param {number} tabId @param {AbortSignal} signal @param {Conversation} [own]
 */
export async function openAside(tabId, signal, own) {
  if (own?.attachment) return openSubject(tabId, own, signal, true);
  return openSubject(tabId, blankConversation(await chrome.tabs.get(tabId)), signal);
}

/** Lets a file be opened a second time with no new fetch or password. @param {Conversation} from @param {Conversation} to */
export function shareContent(from, to) {
  const [content, password] = [from.attachment && contents.get(from.attachment), passwords.get(from)];
  if (content && to.attachment) contents.set(to.attachment, content);
  if (password) passwords.set(to, password);
  to.document = from.document;
}

/**
 * A request about the conversation's document, which is opened again if the host no longer has it.
 * @param {number} tabId @param {Conversation} conversation @param {object} message
 * @param {{signal: AbortSignal, onReply?: (reply: any) => void}} options
 */
export async function requestAbout(tabId, conversation, message, { signal, onReply }) {
  /** @param {any} reply */
  function take(reply) {
    if (reply.document && reply.document.key === conversation.document?.key) {
      conversation.document = reply.document;
      announce();
    }
    onReply?.(reply);
    return reply;
  }
  async function send(hostLostIt = false) {
    const isDue = "type" in message && (message.type === "ask" || message.type === "summarize");
    const also = isDue ? await openAdded(tabId, conversation, signal, hostLostIt) : addedKeys(conversation);
    return request({ ...message, document: conversation.document?.key, also }, { signal, onReply: take });
  }
  const done = await send().catch(async (error) => {
    if (!(error instanceof Failure && error.code === "unknown_document")) throw error;
    if (hasMoved(conversation, await chrome.tabs.get(tabId))) throw fileGone();
    await openSubject(tabId, conversation, signal, true);
    return send(true);
  });
  return take(done);
}

/**
 * @param {number} tabId @param {Conversation} conversation @param {Blob} content @param {object} fields
 * @param {AbortSignal} signal
 */
async function upload(tabId, conversation, content, fields, signal) {
  const tab = await chrome.tabs.get(tabId);
  // Or another page's text would be answered from, and kept, under this one's address.
  if (conversation.url && isOver(conversation, tab)) throw pageChanged();
  const isPrivate = tab.incognito || conversation.attachment?.kind === "screenshots";
  const message = { type: "read", password: passwords.get(conversation), private: isPrivate, ...fields };
  conversation.document = /** @type {ReadDocument} */ ((await request(message, { signal, upload: content })).document);
  return conversation.document;
}

/** @param {number} tabId @param {Conversation} conversation @param {Attachment} attachment @param {AbortSignal} signal */
async function contentOf(tabId, conversation, attachment, signal) {
  async function obtain() {
    if (attachment.kind === "link") return { content: await fetchFile(tabId, attachment.url, signal), notice: "" };
    if (attachment.kind === "file") {
      const content = await fetchFile(tabId, attachment.url, signal).catch(() => Promise.reject(fileGone()));
      return { content, notice: "" };
    }
    // The tab may show something else by now.
    if (conversation.document || (await chrome.tabs.get(tabId)).url !== conversation.url) throw fileGone();
    return screenshotsOf(tabId, conversation, signal);
  }
  // An earlier attempt fails if its own job is stopped, which must not fail this one.
  const content = contents.get(attachment)?.catch(obtain) ?? obtain();
  contents.set(attachment, content);
  return content;
}

/** @param {number} tabId @param {Conversation} conversation @param {AbortSignal} signal */
async function screenshotsOf(tabId, conversation, signal) {
  /** @param {number} fraction */
  function onProgress(fraction) {
    const progress = { stage: "reading", message: "Taking screenshots", fraction };
    if (conversation.reading?.state === "working") conversation.reading.progress = progress;
    const turn = conversation.turns.at(-1);
    if (turn?.state === "working") turn.progress = progress;
    announce();
  }
  // One at a time: a cancelled run still has to scroll back.
  const { picture, cutShort } = await navigator.locks.request("screen", () => photograph(tabId, signal, onProgress));
  return { content: picture, notice: cutShort ? "The screenshots stop before the end of the page." : "" };
}
