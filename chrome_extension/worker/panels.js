// Keeps each open panel or popup showing its window's active tab, and each wide reader showing its own.
import { detach } from "./attachments.js";
import { carryOut } from "./commands.js";
import { showKept } from "./kept.js";
import { checkHost } from "./model.js";
import { loadModels } from "./prepare.js";
import { restored } from "./session.js";
import { changes, conversations, hasMoved, hostState } from "./state.js";
import { summarize } from "./turns.js";
import { visitorOf } from "./visits.js";

/** @import {Turn, Update, View} from "../types.js" */
/** @typedef {Pick<View, "tab" | "besideReader" | "allSitesAllowed">} Surroundings */
/**
 * @typedef {object} Place
 * @property {number} windowId
 * @property {number | null} readerOf Set for a reader view in its own tab.
 * @property {Surroundings} [surroundings]
 * @property {Turn[]} [ended] The first turns, which the panel has and which change no more.
 */

/** @type {Map<chrome.runtime.Port, Place>} */
const panels = new Map();
/** @type {Map<number, "question" | "reader">} Windows whose panel is about to open, and not for a summary. */
const opening = new Map();
let publishing = false;
let outdated = false;
let mayHaveMoved = false;

changes.addEventListener("change", sendViews);
changes.addEventListener("save", publish); // no event tells of the access that a click grants

/** @param {chrome.runtime.Port} port */
export async function addPanel(port) {
  if (!port.sender?.url?.startsWith(chrome.runtime.getURL("panel/"))) return port.disconnect();
  /** @type {Place & {start: boolean}} */
  const { windowId, readerOf, start } = JSON.parse(port.name);
  panels.set(port, { windowId, readerOf });
  port.onDisconnect.addListener(() => panels.delete(port));
  port.onMessage.addListener(async (command) => {
    const wide = wideReaderIn((await activeTab(windowId))?.id);
    const reply = (/** @type {Update} */ update) => send(port, update);
    carryOut(command.tabId, command, { reply, toWideReader: wide && ((update) => send(wide, update)) }).catch((error) =>
      reply({ type: "toast", text: error.message }),
    );
  });
  checkHost();
  publish();
  await restored;
  const purpose = opening.get(windowId);
  opening.delete(windowId);
  if (purpose === "question") {
    send(port, { type: "focus" });
    loadModels();
  }
  const tab = await activeTab(windowId);
  if (purpose || !start || tab?.id === undefined || wideReaderIn(tab.id)) return;
  // A popup closes at any click, so opening it again is a return to the conversation.
  if (conversations.get(tab.id)?.url !== tab.url) detach(tab.id);
  const conversation = conversations.get(tab.id);
  const isUnderWay = conversation?.document || conversation?.reading;
  if (conversation?.turns.at(-1)?.scope && !hasMoved(conversation, tab)) return;
  if (!conversation || !isUnderWay || hasMoved(conversation, tab)) await summarize(tab.id);
}

/** @param {number} windowId */
export function hasPanel(windowId) {
  return panelsIn(windowId).length > 0;
}

/** @param {number} windowId @param {"question" | "reader"} purpose */
export function expectOpening(windowId, purpose) {
  if (!hasPanel(windowId)) opening.set(windowId, purpose);
  else if (purpose === "question") for (const port of panelsIn(windowId)) send(port, { type: "focus" });
}

/** @param {number} windowId @returns {Promise<chrome.tabs.Tab | undefined>} */
export async function activeTab(windowId) {
  return (await chrome.tabs.query({ active: true, windowId }))[0];
}

/** The tab whose conversation goes with this one: its own, unless it is a wide reader. @param {number} tabId */
export function subjectTabId(tabId) {
  const wide = wideReaderIn(tabId);
  return (wide && panels.get(wide)?.readerOf) ?? visitorOf(tabId) ?? tabId;
}

/** After a change in the tabs or the permissions, which a streamed update does not ask for again. */
export function publish() {
  mayHaveMoved = true;
  return sendViews();
}

/** Changes that come while views are being sent are folded into one more round. */
async function sendViews() {
  outdated = true;
  if (publishing) return;
  publishing = true;
  try {
    await restored;
    while (outdated) {
      outdated = false;
      if (mayHaveMoved) {
        mayHaveMoved = false;
        await Promise.all([...panels.values()].map(lookAround));
      }
      for (const [port, place] of panels) sendView(port, place);
    }
  } finally {
    publishing = false;
  }
}

/** @param {number} windowId */
function panelsIn(windowId) {
  return [...panels].flatMap(([port, place]) => (place.windowId === windowId && place.readerOf === null ? [port] : []));
}

/** @param {number | undefined} tabId */
function wideReaderIn(tabId) {
  return [...panels].find(([port, { readerOf }]) => readerOf !== null && port.sender?.tab?.id === tabId)?.[0];
}

/** @param {Place} place */
async function lookAround(place) {
  const { windowId, readerOf, surroundings: before } = place;
  const [active, allSitesAllowed] = await Promise.all([
    activeTab(windowId),
    chrome.permissions.contains({ origins: ["<all_urls>"] }),
  ]);
  const id = readerOf ?? (active?.id === undefined ? undefined : subjectTabId(active.id));
  if (id === undefined) return;
  const {
    url,
    title,
    incognito = false,
  } = (id === active?.id ? active : await chrome.tabs.get(id).catch(() => null)) ?? {};
  const tab = { id, url, title, incognito };
  place.surroundings = { tab, allSitesAllowed, besideReader: readerOf === null && id !== active?.id };
  if (readerOf === null && (before?.tab.id !== id || before.tab.url !== url)) showKept(id, tab);
}

/** @param {chrome.runtime.Port} port @param {Place} place */
function sendView(port, place) {
  const { surroundings, ended = [] } = place;
  if (!surroundings) return;
  const whole = conversations.get(surroundings.tab.id);
  const turns = whole?.turns ?? [];
  const firstOther = ended.findIndex((turn, nth) => turn !== turns[nth]);
  const unchanged = firstOther < 0 ? ended.length : firstOther;
  const working = turns.findIndex(({ state }) => state === "working");
  place.ended = turns.slice(0, working < 0 ? undefined : working);
  const attachment = whole?.attachment && { ...whole.attachment, replaces: null };
  const conversation = whole ? { ...whole, attachment, turns: turns.slice(unchanged) } : null;
  const moved = whole !== undefined && hasMoved(whole, surroundings.tab);
  send(port, { type: "view", view: { ...surroundings, conversation, moved, host: hostState }, unchanged });
}

/** @param {chrome.runtime.Port} port @param {Update} update */
function send(port, update) {
  if (panels.has(port)) port.postMessage(update);
}
