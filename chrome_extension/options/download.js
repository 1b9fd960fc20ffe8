// The model download that is under way. The worker runs it, so it outlives the page.
import { button, draw, element, progressBar } from "../panel/dom.js";
import { say, statusLine } from "./messages.js";
import { call } from "./worker-link.js";

const bar = element("div", {});
const cancel = button("Cancel", () => call({ type: "stop-download" }));
const running = element("div", { className: "download", hidden: true }, bar, cancel);
const outcome = statusLine();
export const downloadStatus = element("div", { className: "download-status" }, running, outcome);

/** With no name, the best model for this machine. @param {string} [name] */
export function getModel(name) {
  return call({ type: "get-model", name });
}

/** @param {import("../types.js").HostState} host */
export function drawDownload({ download, downloadProblem }) {
  running.hidden = !download;
  draw(bar, download, () => [download && progressBar(download)]);
  say(outcome, downloadProblem?.message ?? "", "fault");
}

/** @param {import("../types.js").ModelStatus} model */
export function describeModel({ name, state }) {
  return {
    missing: name ? `The model ${name} is not on this machine.` : "No model is set up yet.",
    weak: `Answers come from ${name}, on this machine. It is a weak model.`,
    local: `Answers come from ${name.replace(/^The model/, "the model")}, on this machine.`,
    remote: `${name} is not on this machine: passages from what you read are sent to it.`,
  }[state];
}
