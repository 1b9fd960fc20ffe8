// Has the host open what a conversation is about: its tab, or the file attached to it.
import { fetchFile } from "./files.js";
import { request } from "./host.js";
import { Failure } from "./problems.js";
import { photograph } from "./screenshots.js";
import { announce } from "./state.js";
import { describeTab, tabContent } from "./tab-content.js";

/** @import {Attachment, Conversation, ReadDocument} from "../types.js" */

// Neither is stored: both end with the worker.
/** @type {WeakMap<Conversation, string>} */
export const passwords = new WeakMap();
/** @type {WeakMap<Attachment, Promise<{content: Blob, notice: string}>>} */
const contents = new WeakMap();

/**
 * A page is captured every time, since it may have changed. A PDF changes only when its tab is reloaded.
 * @param {number} tabId @param {Conversation} conversation @param {AbortSignal} signal @param {boolean} [hostLostIt]
 * @returns {Promise<ReadDocument>}
 */
export async function openSubject(tabId, conversation, signal, hostLostIt = false) {
  const { attachment, document: known } = conversation;
  if (attachment) {
    if (known && !hostLostIt) return known;
    const { content, notice } = await contentOf(tabId, conversation, attachment, signal);
    const url = attachment.kind === "link" && /^(http|file)/.test(attachment.url) ? attachment.url : attachment.name;
    const fields = { url, media_type: "", only_paged: attachment.kind !== "file" };
    conversation.captureNotice = notice;
    return upload(tabId, conversation, content, fields, signal);
  }
  const { type, address, loadedAt, loading } = await describeTab(tabId);
  if (known?.pages && conversation.loadedAt === loadedAt && !hostLostIt) return known;
  const url = conversation.url ?? address; // the browser never tells a `blob:` tab's address
  const content = await tabContent(tabId, url, type, signal);
  const read = await upload(tabId, conversation, content, { url, media_type: content.type }, signal);
  conversation.loadedAt = loadedAt;
  conversation.captureNotice = loading ? "The page was still loading, so its end may be missing." : "";
  return read;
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
  const send = () => request({ ...message, document: conversation.document?.key }, { signal, onReply: take });
  const done = await send().catch(async (error) => {
    if (!(error instanceof Failure && error.code === "unknown_document")) throw error;
    await openSubject(tabId, conversation, signal, true);
    return send();
  });
  return take(done);
}

/**
 * @param {number} tabId @param {Conversation} conversation @param {Blob} content @param {object} fields
 * @param {AbortSignal} signal
 */
async function upload(tabId, conversation, content, fields, signal) {
  const isPrivate = (await chrome.tabs.get(tabId)).incognito || conversation.attachment?.kind === "screenshots";
  const message = { type: "read", ...fields, password: passwords.get(conversation), private: isPrivate };
  conversation.document = /** @type {ReadDocument} */ ((await request(message, { signal, upload: content })).document);
  return conversation.document;
}

/** @param {number} tabId @param {Conversation} conversation @param {Attachment} attachment @param {AbortSignal} signal */
function contentOf(tabId, conversation, attachment, signal) {
  async function obtain() {
    if (attachment.kind === "link") return { content: await fetchFile(attachment.url, signal), notice: "" };
    const gone = new Failure("file_gone", "Sidelight no longer has this. Open it again.");
    if (attachment.kind === "file") {
      return { content: await fetchFile(attachment.url, signal).catch(() => Promise.reject(gone)), notice: "" };
    }
    // The tab may show something else by now.
    if (conversation.document || (await chrome.tabs.get(tabId)).url !== conversation.url) throw gone;
    const { picture, cutShort } = await photograph(tabId, signal, (fraction) => {
      const progress = { stage: "reading", message: "Taking screenshots", fraction };
      if (conversation.reading?.state === "working") conversation.reading.progress = progress;
      announce();
    });
    return { content: picture, notice: cutShort ? "The screenshots stop before the end of the page." : "" };
  }
  const content = contents.get(attachment) ?? obtain();
  contents.set(attachment, content);
  content.catch(() => contents.delete(attachment));
  return content;
}
