// A short message that goes away by itself.
import { byId } from "./dom.js";

const SHOWN_MS = 4000;
let timer = 0;

/** @param {string | Error} message */
export function toast(message) {
  byId("toast").textContent = message instanceof Error ? message.message : message;
  clearTimeout(timer);
  timer = setTimeout(() => byId("toast").replaceChildren(), SHOWN_MS);
}
