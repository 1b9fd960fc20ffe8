// Decides where a clicked quote is shown: in its own tab, another tab, a new one or the reader view.
import { withoutFragment } from "../addresses.js";
import { nameInHost, tabShowing } from "./added-sources.js";
import { attach, openInReader } from "./attachments.js";
import { showInPage, showInViewer } from "./citations.js";
import { addressOf, newId } from "./kept.js";
import { openBeside } from "./opened-tabs.js";
import { Failure } from "./problems.js";
import { readPages } from "./reader.js";
import { save } from "./session.js";
import { blankConversation, conversations, hasMoved } from "./state.js";
import { shareContent } from "./subject.js";
import { visit } from "./visits.js";
import { trails } from "./web.js";

/** @import {Conversation, Quote, Update} from "../types.js" */

/** @param {number} tabId @param {Conversation} conversation @param {Quote} quote @param {import("./commands.js").Asker} asker */
export async function showQuote(tabId, conversation, quote, { reply, toWideReader }) {
  if (await openKeptFile(tabId, conversation, quote)) return;
  if (await showInAdded(tabId, conversation, quote, reply)) return;
  const isOwn = await returnsToOwn(tabId, conversation, quote);
  if (!isOwn && (quote.source || (quote.link && !quote.page))) return openWithAnswers(tabId, quote.link ?? "");
  if (!quote.page) {
    if (conversation.attachment) throw new Failure("passage_gone", "That passage is in the file, which no tab shows.");
    return showInPage(tabId, quote);
  }
  if (toWideReader) return toWideReader({ type: "cite", quote });
  const isInViewer = !conversation.attachment && !hasMoved(conversation, await chrome.tabs.get(tabId));
  if (isInViewer && (await showInViewer(tabId, quote))) return;
  if (!conversation.document) await readPages(tabId); // it came from the history
  conversation.showsReader = true;
  save(tabId);
  reply({ type: "cite", quote });
}

/** The new tab starts with the finished web answers, so that they stay beside their source. @param {number} tabId @param {string} url */
export async function openWithAnswers(tabId, url) {
  const from = conversations.get(tabId);
  const opened = await openBeside(tabId, url, true);
  if (from?.attachment?.kind === "result" && withoutFragment(url) === withoutFragment(from.attachment.url)) {
    const turns = from.turns.filter(({ state }) => state !== "working");
    conversations.set(opened, { ...from, turns, attachment: { ...from.attachment, replaces: null } });
    return save(opened);
  }
  const cited = from?.turns.filter(({ scope, state }) => scope && scope !== "none" && state === "done") ?? [];
  const turns = cited.map((turn) => ({ ...turn, id: crypto.randomUUID(), kept: false, copyOf: turn.kept && from?.id }));
  if (!from || !turns.length) return;
  const conversation = { ...blankConversation({ url: withoutFragment(url) }), turns };
  conversations.set(opened, Object.assign(conversation, { id: newId(conversation), private: from.private }));
  trails.set(conversation, trails.get(from) ?? {});
  save(opened);
}

/**
 * Only a file that a tab once showed has an address that the browser can open.
 * @param {number} tabId @param {Conversation} conversation @param {Quote} quote
 * @returns {Promise<boolean>} False where the quote has a link, or may be from a source that is open.
 */
async function openKeptFile(tabId, conversation, { source, link, page }) {
  if (!source || link || conversation.also?.length) return false;
  if (
    conversation.document &&
    [withoutFragment(addressOf(conversation)), conversation.attachment?.name].includes(source.url)
  )
    return false;
  if (!source.url.startsWith("file:") || !(await chrome.extension.isAllowedFileSchemeAccess()))
    throw new Failure("passage_gone", `That passage is in “${source.url}”, which no tab shows.`);
  const { windowId, index } = await chrome.tabs.get(tabId);
  await chrome.tabs.create({ url: page ? `${source.url}#page=${page}` : source.url, windowId, index: index + 1 });
  return true;
}

/** Whether the quote names the conversation's own page, whose tab it then brings back. @param {number} tabId @param {Conversation} conversation @param {Quote} quote */
async function returnsToOwn(tabId, conversation, quote) {
  const isOwn = conversation.document && isFrom(conversation, quote);
  if (!isOwn || hasMoved(conversation, await chrome.tabs.get(tabId))) return false;
  await visit(tabId, tabId);
  return true;
}

/**
 * @param {number} tabId @param {Conversation} conversation @param {Quote} quote @param {(update: Update) => void} reply
 * @returns {Promise<boolean>} False where the quote is from no added source.
 */
async function showInAdded(tabId, conversation, quote, reply) {
  const source = conversation.also?.find((each) => isFrom(each, quote));
  if (!source) return false;
  const shownIn = (await tabShowing(source))?.id;
  if (shownIn !== undefined) {
    await visit(shownIn, tabId);
    if (!quote.page) await showInPage(shownIn, quote);
    else if (!(await showInViewer(shownIn, quote))) reply({ type: "toast", text: `It is on page ${quote.page}.` });
  } else if (source.attachment && quote.page) {
    const opened = attach({ ...(await chrome.tabs.get(tabId)), id: tabId }, source.attachment);
    shareContent(source, opened);
    openInReader(tabId, opened);
    reply({ type: "cite", quote });
  } else if (quote.link) await visit(await openBeside(tabId, quote.link, false), tabId);
  else throw new Failure("passage_gone", `That passage is in “${source.name}”, which no tab shows.`);
  return true;
}

/** @param {Conversation} source @param {Quote} quote */
function isFrom(source, { source: named }) {
  return Boolean(named) && [named?.url, withoutFragment(named?.url)].includes(nameInHost(source));
}
