// The panel's connection to the service worker.

/** @import {Command, Update} from "../types.js" */

/** @type {chrome.runtime.Port | null} */
let port = null;
let tabId = -1;

/** @param {(update: Update) => void} onUpdate @param {boolean} start Whether opening is itself a request to summarise. */
export async function connect(onUpdate, start) {
  const { id: windowId } = await chrome.windows.getCurrent();
  port = chrome.runtime.connect({ name: JSON.stringify({ windowId, start }) });
  port.onMessage.addListener((/** @type {Update} */ update) => {
    if (update.type === "view") tabId = update.view.tab.id;
    onUpdate(update);
  });
  port.onDisconnect.addListener(() => {
    port = null;
    setTimeout(() => connect(onUpdate, false), 200);
  });
}

/** @param {Command} command @returns {boolean} False in the moment that the worker restarts. */
export function send(command) {
  if (!port || tabId < 0) return false;
  port.postMessage({ ...command, tabId });
  return true;
}
