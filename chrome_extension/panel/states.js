// What the panel says when it cannot answer, each with the way out.
import { setupCommand } from "../setup-command.js";
import { button, element, paragraph, passwordForm } from "./dom.js";
import { pickFile } from "./files.js";
import { searchInTabButton } from "./findings.js";
import { subjectName } from "./source.js";
import { toast } from "./toast.js";
import { send } from "./worker-link.js";

/** @import {Problem, Turn, View} from "../types.js" */
/** @import {Child} from "./dom.js" */

/** @type {Record<string, [state: string, heading: string]>} */
const SEARCH_PROBLEMS = {
  search_blocked: ["blocked", "The search was blocked"],
  search_misconfigured: ["misconfigured", "Search is not set up right"],
  search_off: ["search-off", "Web search is off"],
  nothing_found: ["nothing-found", "Nothing found"],
};

/** The card for a tab that has no conversation yet. @param {View} view */
export function startCard(view) {
  if (view.host.problem) return problemCard(view.host.problem, view, () => send({ type: "check-host" }));
  const summarize = button(`Summarise ${subjectName(view)}`, () => send({ type: "summarize" }), "primary");
  if (view.conversation?.document) return card("ready", "", paragraph("Ask a question below."), summarize);
  if (!view.tab.url) return noAccessCard(view);
  return card(
    "ready",
    "Nothing read here yet",
    paragraph("Sidelight reads a tab only when you ask it to."),
    summarize,
    fileOffer(),
  );
}

/** @param {View} view */
export function movedBanner(view) {
  const action =
    view.tab.url || view.allSitesAllowed
      ? button("Read the new page", () => send({ type: "summarize" }), "primary")
      : allowButton("summarize");
  const how = view.tab.url ? "" : " Click the toolbar button to read it.";
  return card("moved", "", paragraph(`This tab has moved to another page.${how}`), action);
}

/** @param {Problem} problem @param {View} view @param {() => void} again */
export function problemCard({ code, message, origin }, view, again) {
  if (code === "password_needed") return passwordCard(message);
  if (origin) return siteCard(message, origin);
  if (code === "no_access") return noAccessCard(view);
  if (code === "restricted_page") return card("no-access", "No access to this tab", paragraph(message));
  if (code === "host_missing") {
    return card(
      "host-missing",
      "One step is missing",
      paragraph(`${message} Run this in a terminal:`),
      element("pre", {}, setupCommand()),
      paragraph("If that command is not found, run `python3 install.py` in Sidelight's folder."),
      button("Check again", again, "primary"),
    );
  }
  const { attachment, document: read } = view.conversation ?? {};
  const mayBeDrawn = attachment
    ? code === "unsupported_source" && attachment.kind === "link"
    : code === "no_text" && !read?.pages;
  return card(
    "failed",
    "That did not work",
    paragraph(message),
    code !== "bad_page_range" &&
      element(
        "div",
        { className: "choices" },
        mayBeDrawn && button("OCR this page", () => send({ type: "read-screenshots" }), "primary"),
        button("Try again", again),
      ),
    /fetch_failed|file_gone/.test(code) && fileOffer(),
  );
}

/** A web turn's failure. @param {Turn} turn @param {Problem} problem @param {View} view @param {() => void} again */
export function webProblemCard({ id, findings, task }, problem, view, again) {
  const { code, message, origin } = problem;
  if (origin) return card("no-access", "", paragraph(message), allowButton("retry", origin, allowLabel(origin)));
  if (code === "host_missing") return problemCard(problem, view, again);
  const [state, heading] = SEARCH_PROBLEMS[code] ?? ["failed", "That did not work"];
  const tabId = task?.inTab && task.tabs?.[task.inTab];
  const showTab = () => chrome.tabs.update(Number(tabId), { active: true }).catch(() => toast("That tab is closed."));
  return card(
    state,
    heading,
    paragraph(message),
    element(
      "div",
      { className: "choices" },
      findings?.blocked && searchInTabButton(id, findings.blocked),
      Boolean(tabId) && button("Show the tab", showTab),
      button("Try again", again),
    ),
  );
}

/** @param {string} origin */
function allowLabel(origin) {
  return origin.startsWith("file:") ? "Allow files" : origin === "<all_urls>" ? undefined : "Allow this site";
}

/** @param {string} message */
function passwordCard(message) {
  const form = passwordForm((password) => send({ type: "unlock", password }));
  setTimeout(() => form.querySelector("input")?.focus());
  return card("locked", "", paragraph(message), form);
}

/** @param {string} message @param {string} origin */
function siteCard(message, origin) {
  const isFile = origin.startsWith("file:");
  const allow = allowButton("retry", origin, allowLabel(origin));
  return card("no-access", "", paragraph(message), allow, isFile && fileAccessHint(), fileOffer());
}

function fileOffer() {
  return element("p", { className: "aside" }, "Or drop a file here, or ", button("choose one", pickFile, "link"), ".");
}

function fileAccessHint() {
  const url = `chrome://extensions/?id=${chrome.runtime.id}`;
  return element(
    "p",
    { className: "aside" },
    "For a file on this computer, also turn on ",
    button("Allow access to file URLs", () => chrome.tabs.create({ url }), "link"),
  );
}

/** @param {View} view */
function noAccessCard({ tab, allSitesAllowed }) {
  return card(
    "no-access",
    "No access to this tab",
    paragraph(
      allSitesAllowed
        ? "The browser keeps this page from extensions."
        : "Click Sidelight's toolbar button to read this tab, or allow it everywhere. It reads only when you ask.",
    ),
    !allSitesAllowed && allowButton("retry"),
    (!tab.url || tab.url.startsWith("file:")) && fileAccessHint(),
    fileOffer(),
  );
}

/** @param {"summarize" | "retry"} next */
function allowButton(next, origin = "<all_urls>", label = "Allow on all sites") {
  async function allow() {
    if (await chrome.permissions.request({ origins: [origin] })) send({ type: next });
  }
  return button(label, allow, "primary");
}

/** @param {string} state @param {string} heading @param {Child[]} children */
function card(state, heading, ...children) {
  const made = element(
    "div",
    { className: "card", role: "status" },
    heading && element("h2", {}, heading),
    ...children,
  );
  made.dataset.state = state;
  return made;
}
