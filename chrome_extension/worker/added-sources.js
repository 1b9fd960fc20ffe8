// The tabs and files that stand beside a conversation's own page.
import { sitePattern, withoutFragment } from "../addresses.js";
import { asProblem, Failure } from "./problems.js";
import { save } from "./session.js";
import { announce, blankConversation, conversationFor, conversations, hasMoved } from "./state.js";
import { openSubject, passwords } from "./subject.js";

/** @import {AddedSource, Conversation, Offer, SourceCommand} from "../types.js" */

/** @type {WeakMap<AddedSource, Promise<void>>} */
const readings = new WeakMap();

/** @param {number} tabId @param {SourceCommand} command */
export async function changeSources(tabId, command) {
  if (command.type === "add-sources") return addSources(tabId, command.offers);
  const conversation = conversations.get(tabId);
  const source = conversation?.also?.find(({ id }) => id === command.id);
  if (!conversation || !source) return;
  if (command.type === "remove-source") conversation.also = conversation.also?.filter((each) => each !== source);
  else {
    if (command.password) passwords.set(source, command.password);
    await read(tabId, source);
  }
  save(tabId);
}

/**
 * The keys of the added sources. As with the conversation's own, a page is captured again.
 * @param {number} tabId @param {Conversation} conversation @param {AbortSignal} signal @param {boolean} hostLostThem
 */
export async function openAdded(tabId, conversation, signal, hostLostThem) {
  await Promise.all((conversation.also ?? []).map((source) => read(tabId, source, hostLostThem)));
  signal.throwIfAborted();
  if (!conversation.also?.some(({ problem }) => problem)) return addedKeys(conversation);
  throw new Failure("source_failed", "One of the sources cannot be read. Fix or remove it below, then try again.");
}

/** @param {Conversation} conversation */
export function addedKeys({ also = [] }) {
  return also.flatMap(({ document }) => document?.key ?? []);
}

/** Reads the sources that were waiting for access to their site. */
export function readAllowed() {
  for (const [tabId, { also = [] }] of conversations) {
    for (const source of also) {
      if (source.problem?.origin || source.isReading) read(tabId, source).then(() => save(tabId));
    }
  }
}

/** The source's tab, while that still shows it. @param {AddedSource} source */
export async function tabShowing(source) {
  const tab = source.tabId === undefined ? null : await chrome.tabs.get(source.tabId).catch(() => null);
  return tab && !hasMoved(source, tab) ? tab : null;
}

/** What the host calls a source. @param {Conversation} source */
export function nameInHost({ attachment, url }) {
  return attachment?.kind === "file" ? attachment.name : withoutFragment(attachment?.url ?? url);
}

/** @param {number} tabId @param {Offer[]} offers */
async function addSources(tabId, offers) {
  const own = await chrome.tabs.get(tabId);
  const conversation = conversationFor(tabId, own);
  conversation.also ??= [];
  const added = [];
  for (const offer of offers) {
    const taken = () => [conversation, ...(conversation.also ?? [])].map(nameInHost);
    const source = await sourceFor(offer, own, taken());
    if (taken().includes(nameInHost(source))) throw new Failure("bad_request", `“${source.name}” is a source already.`);
    conversation.also.push(source);
    save(tabId);
    added.push(read(tabId, source));
  }
  await Promise.all(added);
  save(tabId);
}

/** @param {Offer} offer @param {chrome.tabs.Tab} own @param {(string | undefined)[]} taken @returns {Promise<AddedSource>} */
async function sourceFor(offer, own, taken) {
  const blank = { ...blankConversation({}), id: crypto.randomUUID(), name: offer.name };
  if (offer.kind !== "tab") {
    // The host tells sources apart by name, and files from two folders may share one.
    let name = offer.name;
    for (let n = 2; offer.kind === "file" && taken.includes(name); n++) {
      name = offer.name.replace(/(\.\w+)?$/, ` (${n})$1`);
    }
    return { ...blank, name, attachment: { ...offer, name, replaces: null } };
  }
  const tab = await chrome.tabs.get(offer.tabId).catch(() => null);
  if (!tab) throw new Failure("source_gone", "That tab is closed.");
  if (tab.incognito !== own.incognito) throw new Failure("bad_request", "Incognito and ordinary tabs are kept apart.");
  return { ...blank, url: tab.url, title: tab.title, tabId: offer.tabId };
}

/** One reading at a time, so that the last decides. It never fails: the source shows its problem. @param {number} tabId @param {AddedSource} source */
function read(tabId, source, hostLostIt = false) {
  const reading = Promise.resolve(readings.get(source)).then(async () => {
    if (hostLostIt) source.document = null;
    source.isReading = !source.document;
    announce();
    source.problem = await open(tabId, source).then(() => undefined, asProblem);
    source.isReading = false;
    announce();
  });
  readings.set(source, reading);
  return reading;
}

/** @param {number} tabId @param {AddedSource} source */
async function open(tabId, source) {
  const { signal } = new AbortController(); // a stopped question leaves the source to be read
  if (source.tabId === undefined) return openSubject(tabId, source, signal);
  const tab = await tabShowing(source);
  source.isCopy = !tab;
  // A script would wait for ever in a tab that sleeps.
  const isAsleep = tab?.discarded || tab?.frozen;
  if ((!tab || isAsleep) && source.document) return;
  if (!tab) throw new Failure("source_gone", "Its tab is closed or shows another page. Open it and add it again.");
  if (isAsleep) throw new Failure("source_asleep", "Its tab is asleep. Visit it, then try again.");
  return openSubject(source.tabId, source, signal).catch((error) => {
    if (error.code !== "no_access" || !source.url) throw error;
    const site = new URL(source.url).host || "files";
    throw new Failure("needs_site", `Sidelight needs access to ${site} to read this tab.`, sitePattern(source.url));
  });
}
