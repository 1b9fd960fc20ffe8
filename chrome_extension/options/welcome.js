// The first-run page: checks the host and the model, and offers a sample to try.
import { highlightQuote } from "../page/highlight.js";
import { button, byId, draw, element, fromHost, paragraph } from "../panel/dom.js";
import { openSurface } from "../worker/surface.js";
import { describeModel, downloadStatus, drawDownload, getModel } from "./download.js";
import { hostFault, say, sayFault } from "./messages.js";
import { call, watchHost } from "./worker-link.js";

/** @import {HostState} from "../types.js" */

const tab = await chrome.tabs.getCurrent();
const sample = byId("sample");
const checkAgain = () => call({ type: "check-host" });
/** @type {string | undefined} */
let testedModel;
let lastCheck = 0;

/** @param {HostState} host */
function drawSteps(host) {
  const { model, problem, download } = host;
  if (!model && !problem) return;
  byId("host-step").dataset.state = problem ? "failed" : "done";
  draw(byId("host"), [problem, host.versionAdvice], () => [
    problem ? hostFault(problem, checkAgain) : paragraph(host.versionAdvice || "The host is running."),
  ]);

  const hasModel = Boolean(model && model.state !== "missing");
  const offer = model?.state === "missing" ? "Download a model" : model?.state === "weak" && "Download a better one";
  draw(byId("model-state"), [model, Boolean(download)], () => [
    paragraph(model ? describeModel(model) : "This is checked once the host runs."),
    offer && !download && button(offer, startDownload, hasModel ? "" : "primary"),
  ]);
  drawDownload(host);
  if (testedModel !== JSON.stringify(model)) checkModel(hasModel);
  testedModel = JSON.stringify(model);
  byId("try").toggleAttribute("disabled", !hasModel);
  if (model && sample.hidden) showSample();
}

function startDownload() {
  byId("model-state").focus();
  getModel();
}

/** A server is only known to work once it has answered. @param {boolean} hasModel */
async function checkModel(hasModel) {
  const mine = ++lastCheck;
  say(byId("server"), "");
  const fault =
    hasModel &&
    (await call({ type: "test_model" }).then(
      () => null,
      (error) => error,
    ));
  if (mine !== lastCheck) return;
  if (fault) sayFault(byId("server"), fault);
  byId("model-step").dataset.state = fault ? "failed" : hasModel ? "done" : "";
}

async function showSample() {
  const { html } = await call({ type: "get_sample" });
  if (!sample.hidden) return;
  const text = fromHost("div", html);
  // The page has a title of its own, so the sample's headings each go down a level.
  for (const heading of text.querySelectorAll("h1, h2")) {
    heading.replaceWith(element(heading.matches("h1") ? "h2" : "h3", {}, ...heading.childNodes));
  }
  sample.replaceChildren(text);
  sample.hidden = false;
}

/** @param {string} quote */
function mark(quote) {
  const walker = document.createTreeWalker(sample, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(walker.currentNode);
  const isFormula = !quote.trim();
  Object.assign(globalThis, { sidelightNodes: isFormula ? [sample.querySelector("math[display=block]")] : nodes });
  return highlightQuote(quote, 0);
}

byId("model-step").append(downloadStatus);
byId("try").onclick = () => {
  openSurface(tab);
  call({ type: "summarize", tabId: tab?.id });
};
chrome.runtime.onMessage.addListener(({ type, tabId, quote }, _, reply) => {
  if (type === "mark-sample" && tabId === tab?.id) reply(mark(quote));
});
addEventListener("focus", () => {
  testedModel = undefined;
  checkAgain();
});
watchHost(drawSteps);
