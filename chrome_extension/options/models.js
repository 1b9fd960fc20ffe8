// The list of models: download, switch and remove.
import { button, draw, element } from "../panel/dom.js";
import { describeModel, downloadStatus, drawDownload, getModel } from "./download.js";
import { say, sayFault, statusLine } from "./messages.js";
import { call } from "./worker-link.js";

/** @import {ListedModel} from "./types.js" */

const current = Object.assign(statusLine(), { className: "current", tabIndex: -1 });
const chatModels = element("ul", { className: "models", ariaLabel: "Models that answer" });
const otherModels = element("ul", { className: "models", ariaLabel: "Other models" });
const serverHint = element(
  "p",
  { className: "help" },
  "To answer with one of these instead, reset the server address.",
);
const outcome = statusLine();
const another = element("input", { required: true, autocomplete: "off", spellcheck: false });
const form = document.createElement("form");
form.append(
  element("label", {}, "A hub repository, or the path of a GGUF file", another),
  element("button", {}, "Use it"),
);
form.onsubmit = (event) => {
  event.preventDefault();
  get(another.value);
};
const more = element("details", {}, element("summary", {}, "More models"), otherModels, form);
const lists = element("fieldset", { ariaLabel: "Local models" }, chatModels, more);
export const modelManager = element("div", {}, current, downloadStatus, outcome, serverHint, lists);

/** @param {import("../types.js").HostState} host */
export function drawModelState(host) {
  drawDownload(host);
  lists.disabled = Boolean(host.download);
  if (host.model) say(current, describeModel(host.model), host.model.state === "remote" ? "fault" : "");
}

export async function listModels() {
  /** @type {{models: ListedModel[], server_is_set: boolean}} */
  const { models, server_is_set: serverIsSet } = await call({ type: "list_models" });
  serverHint.hidden = !serverIsSet;
  for (const list of [chatModels, otherModels]) {
    const listed = models.filter((model) => model.for_chat === (list === chatModels));
    draw(list, listed, () => listed.map(row));
  }
}

/** @param {ListedModel} model */
function row({ name, use, download_bytes: download, stored_bytes: stored, for_chat: forChat, ready, chosen }) {
  /** @param {string} label @param {() => void} act */
  const action = (label, act) => Object.assign(button(label, act), { ariaLabel: `${label} ${name}` });
  const remove = action("Remove", () => confirm(`Remove ${name} (${size(stored)})?`) && removeModel(name));
  const amount = stored ? `${size(stored)} ${ready ? "on disk" : "so far"}` : download ? size(download) : "";
  return element(
    "li",
    {},
    element(
      "div",
      {},
      element("strong", {}, name),
      chosen && ready && element("span", { className: "badge" }, "Chosen"),
      element("p", { className: "help" }, [amount, use].filter(Boolean).join(" · ")),
    ),
    !ready && action(forChat ? "Download and use" : "Download", () => get(name)),
    ready && forChat && !chosen && action("Use", () => get(name)),
    stored > 0 && remove,
  );
}

/** @param {string} name */
function get(name) {
  current.focus(); // the button is about to be disabled, and the progress is shown up here
  say(outcome, "");
  getModel(name).catch((error) => sayFault(outcome, error));
}

/** @param {string} name */
async function removeModel(name) {
  current.focus();
  try {
    await call({ type: "remove_model", name });
    await listModels();
    say(outcome, `Removed ${name}.`);
  } catch (error) {
    sayFault(outcome, error);
  }
}

/** @param {number} bytes */
function size(bytes) {
  return bytes < 1e9 ? `${Math.ceil(bytes / 1e6)} MB` : `${(bytes / 1e9).toFixed(1)} GB`;
}
