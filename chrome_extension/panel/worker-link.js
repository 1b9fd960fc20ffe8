// The panel's connection to the service worker.
import { betweenPresses } from "./presses.js";

/** @import {Command, HistoryRequest, PageRequest, Turn, Update} from "../types.js" */

const RECONNECT_MS = 200;
const query = new URLSearchParams(location.search);
export const isPopup = query.has("popup");
/** The tab whose document this page shows, when it is the reader view in a tab of its own. */
export const readerOf = query.has("reader") ? Number(query.get("reader")) : null;

/** @type {chrome.runtime.Port | null} */
let port = null;
/** @type {() => chrome.runtime.Port} Starts the worker again if it has ended. */
let livePort;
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
  /** @param {boolean} start */
  function open(start) {
    const opened = chrome.runtime.connect({ name: JSON.stringify({ windowId, readerOf, start }) });
    opened.onMessage.addListener((update) => betweenPresses(() => receive(update, onUpdate)));
    opened.onDisconnect.addListener(() => {
      port = null;
      for (const { reject } of calls.values()) reject(new Error("Sidelight restarted. Try again."));
      setTimeout(livePort, RECONNECT_MS);
    });
    return opened;
  }
  livePort = () => (port ??= open(false));
  port = open(start);
}

/** @param {Update} update @param {(update: Update) => void} onUpdate */
function receive(update, onUpdate) {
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
}

/** @param {Command} command @returns {boolean} False before the first view, which names the tab. */
export function send(command) {
  if (tabId >= 0) livePort().postMessage({ ...command, tabId });
  return tabId >= 0;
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
  if (!isSent) outcome.reject(new Error("Sidelight is starting. Try again."));
  return outcome.promise.finally(() => calls.delete(callId));
}
