// Says which model answers, and offers a better one.
import { button, byId, draw, element, paragraph, progressBar } from "./dom.js";
import { send } from "./worker-link.js";

/** @import {HostState, ModelStatus} from "../types.js" */

const cancel = button("Cancel", () => send({ type: "stop-download" }), "link");
const status = element("div", {});
byId("model").append(status, cancel);

/** @param {HostState} host */
export function drawModel({ model, download, downloadProblem, versionAdvice }) {
  cancel.hidden = !download;
  draw(status, [model, download, downloadProblem, versionAdvice], () =>
    download
      ? [progressBar(download)]
      : [
          downloadProblem && paragraph(downloadProblem.message),
          model && line(model),
          versionAdvice && paragraph(versionAdvice),
        ],
  );
}

/** @param {ModelStatus} model */
function line({ name, state }) {
  const offer = (/** @type {string} */ label) => button(label, () => send({ type: "get-model", kind: "chat" }), "link");
  const content = {
    missing: ["No model is set up. ", offer("Download one")],
    weak: [`“${name}” is a weak model. `, offer("Download a better one")],
    local: [`${name}, on this machine`],
    remote: [`${name}, not on this machine`],
  };
  return element("p", { className: state }, ...content[state]);
}
