// Keeps each open panel or popup showing its window's active tab, and each wide reader showing its own.
import { detach } from "./attachments.js";
import { carryOut } from "./commands.js";
import { checkHost } from "./model.js";
import { loadModels } from "./prepare.js";
import { changes, conversations, hasMoved, hostState, restored } from "./state.js";
import { summarize } from "./turns.js";

/** @import {Update} from "../types.js" */
/** @typedef {{windowId: number, readerOf: number | null}} Place `readerOf` is set for a reader view in its own tab. */

/** @type {Map<chrome.runtime.Port, Place>} */
const panels = new Map();
/** @type {Map<number, "question" | "reader">} Windows whose panel is about to open, and not for a summary. */
const opening = new Map();
let publishing = false;
let outdated = false;

changes.addEventListener("change", publish);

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
  await publish();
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
  return (wide && panels.get(wide)?.readerOf) ?? tabId;
}

/** Changes that come while views are being sent are folded into one more round. */
export async function publish() {
  outdated = true;
  if (publishing) return;
  publishing = true;
  try {
    await restored;
    while (outdated) {
      outdated = false;
      await Promise.all([...panels].map(([port, place]) => sendView(port, place)));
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

/** @param {chrome.runtime.Port} port @param {Place} place */
async function sendView(port, { windowId, readerOf }) {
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
  const conversation = conversations.get(id) ?? null;
  const moved = conversation !== null && hasMoved(conversation, tab);
  const besideReader = readerOf === null && id !== active?.id;
  send(port, { type: "view", view: { tab, conversation, moved, besideReader, allSitesAllowed, host: hostState } });
}

/** @param {chrome.runtime.Port} port @param {Update} update */
function send(port, update) {
  if (panels.has(port)) port.postMessage(update);
}
