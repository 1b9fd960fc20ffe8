// Shows a passage of an answer from several sources, in the tab or file that it is from.
import { nameInHost, tabShowing } from "./added-sources.js";
import { attach, openInReader } from "./attachments.js";
import { showInPage, showInViewer } from "./citations.js";
import { openBeside } from "./opened-tabs.js";
import { Failure } from "./problems.js";
import { hasMoved } from "./state.js";
import { shareContent } from "./subject.js";
import { visit } from "./visits.js";

/** @import {Conversation, Quote, Update} from "../types.js" */

/** Whether the quote names the conversation's own page, whose tab it then brings back. @param {number} tabId @param {Conversation} conversation @param {Quote} quote */
export async function returnsToOwn(tabId, conversation, quote) {
  const isOwn = conversation.document && isFrom(conversation, quote);
  if (!isOwn || hasMoved(conversation, await chrome.tabs.get(tabId))) return false;
  await visit(tabId, tabId);
  return true;
}

/**
 * @param {number} tabId @param {Conversation} conversation @param {Quote} quote @param {(update: Update) => void} reply
 * @returns {Promise<boolean>} False where the quote is from no added source.
 */
export async function showInAdded(tabId, conversation, quote, reply) {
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
  return Boolean(named) && [named?.url, named?.url.split("#")[0]].includes(nameInHost(source));
}
