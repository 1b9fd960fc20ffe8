// These pages' connection to the service worker, and through it to the host.
import { betweenPresses } from "../panel/presses.js";

/** @import {HostState} from "../types.js" */

/** @param {object} message @returns {Promise<any>} Rejects with an error that has the problem's `code`. */
export function call(message) {
  return new Promise((resolve, reject) => {
    const port = chrome.runtime.connect();
    port.onMessage.addListener(({ result, problem }) => {
      port.disconnect();
      betweenPresses(() => (problem ? reject(Object.assign(new Error(), problem)) : resolve(result)));
    });
    port.onDisconnect.addListener(() => reject(new Error("Sidelight restarted. Try again.")));
    port.postMessage(message);
  });
}

/** @param {(host: HostState) => void} onChange */
export function watchHost(onChange) {
  const port = chrome.runtime.connect();
  port.onMessage.addListener((host) => betweenPresses(() => onChange(host)));
  port.onDisconnect.addListener(() => setTimeout(() => watchHost(onChange), 200));
  port.postMessage({ type: "watch" });
}
