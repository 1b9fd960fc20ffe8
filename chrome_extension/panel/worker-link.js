// The panel's connection to the service worker.

/** @import {Command, HistoryRequest, PageRequest, Turn, Update} from "../types.js" */

const query = new URLSearchParams(location.search);
export const isPopup = query.has("popup");
/** The tab whose document this page shows, when it is the reader view in a tab of its own. */
export const readerOf = query.has("reader") ? Number(query.get("reader")) : null;

/** @type {chrome.runtime.Port | null} */
let port = null;
let tabId = -1;
let documentKey = "";
/** @type {Map<number, PromiseWithResolvers<any>>} */
const calls = new Map();
let lastCall = 0;
/** @type {Turn[]} The worker sends only those after the first `unchanged`. */
let turns = [];

/** @param {(update: Update) => void} onUpdate @param {boolean} start Whether opening is itself a request to summarise. */
export async function connect(onUpdate, start) {
  const { id: windowId } = await chrome.windows.getCurrent();
  port = chrome.runtime.connect({ name: JSON.stringify({ windowId, readerOf, start }) });
  port.onMessage.addListener((/** @type {Update} */ update) => {
    if (update.type === "view") {
      const { conversation } = update.view;
      turns = [...turns.slice(0, update.unchanged), ...(conversation?.turns ?? [])];
      if (conversation) conversation.turns = turns;
      tabId = update.view.tab.id;
      documentKey = conversation?.document?.key ?? "";
    }
    if (update.type !== "reply") onUpdate(update);
    else if (update.problem) calls.get(update.callId)?.reject(Object.assign(new Error(), update.problem));
    else calls.get(update.callId)?.resolve(update.result);
  });
  port.onDisconnect.addListener(() => {
    port = null;
    for (const { reject } of calls.values()) reject(new Error("Sidelight restarted. Try again."));
    setTimeout(() => connect(onUpdate, false), 200);
  });
}

/** @param {Command} command @returns {boolean} False in the moment that the worker restarts. */
export function send(command) {
  if (!port || tabId < 0) return false;
  port.postMessage({ ...command, tabId });
  return true;
}

/** Asks the host about the open document's pages. @param {PageRequest} request @returns {Promise<any>} */
export function call(request) {
  return awaitReply((callId) => ({ type: "call", callId, documentKey, request }));
}

/** @param {HistoryRequest} request @returns {Promise<any>} */
export function callHistory(request) {
  return awaitReply((callId) => ({ type: "history", callId, request }));
}

/** @param {(callId: number) => Command} command */
function awaitReply(command) {
  const callId = ++lastCall;
  const outcome = Promise.withResolvers();
  calls.set(callId, outcome);
  const isSent = send(command(callId));
  if (!isSent) outcome.reject(new Error("Sidelight is restarting. Try again."));
  return outcome.promise.finally(() => calls.delete(callId));
}
