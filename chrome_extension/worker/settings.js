// Serves the settings page and the first-run page. Each of their ports carries one message.
import { request } from "./host.js";
import { checkHost, getModel, stopDownload } from "./model.js";
import { asProblem, Failure } from "./problems.js";
import { restored } from "./session.js";
import { changes, hostState } from "./state.js";
import { summarize } from "./turns.js";

const READS = ["get_settings", "check_setting", "test_setting", "test_model", "list_models", "get_sample"];
const CHANGES = ["set_setting", "remove_model", "clear_caches"];

/** @param {chrome.runtime.Port} port */
export function isFromOptions({ sender }) {
  return sender?.origin === location.origin && Boolean(sender.url?.startsWith(chrome.runtime.getURL("options/")));
}

/** @param {chrome.runtime.Port} port */
export function serveOptions(port) {
  // Leaving the page cancels nothing: the last value typed is saved as it closes.
  const closed = new AbortController();
  const send = (/** @type {object} */ reply) => closed.signal.aborted || port.postMessage(reply);
  port.onDisconnect.addListener(() => closed.abort());
  port.onMessage.addListener((message) => {
    if (message.type === "watch") {
      changes.addEventListener("change", () => send(hostState), { signal: closed.signal });
      return void checkHost();
    }
    carryOut(message).then(
      (result) => send({ result }),
      (error) => send({ problem: asProblem(error) }),
    );
  });
}

/** @param {{type: string, name?: string, tabId: number}} message */
async function carryOut(message) {
  if (message.type === "check-host") return checkHost();
  if (message.type === "get-model") return getModel("chat", message.name);
  if (message.type === "stop-download") return stopDownload();
  if (message.type === "summarize") return restored.then(() => summarize(message.tabId));
  if (READS.includes(message.type)) return request(message);
  if (!CHANGES.includes(message.type)) throw new Failure("bad_request", `This page cannot ask for ${message.type}.`);
  return request(message).finally(checkHost);
}
