// What the panel says when it cannot answer, each with the way out.
import { button, element, paragraph } from "./dom.js";
import { send } from "./worker-link.js";

/** @import {Problem, View} from "../types.js" */
/** @import {Child} from "./dom.js" */

const retry = () => send({ type: "retry" });

/** The card for a tab that has no conversation yet. @param {View} view */
export function startCard(view) {
  if (view.host.problem) return problemCard(view.host.problem, view, () => send({ type: "check-host" }));
  if (!view.tab.url) return noAccessCard(view);
  return card(
    "ready",
    "Nothing read here yet",
    paragraph("Sidelight reads a tab only when you ask it to."),
    button("Summarise this page", () => send({ type: "summarize" }), "primary"),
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

/** @param {Problem} problem @param {View} view @param {() => void} [again] */
export function problemCard({ code, message }, view, again = retry) {
  if (code === "no_access") return noAccessCard(view);
  if (code === "restricted_page") return card("no-access", "No access to this tab", paragraph(message));
  if (code === "host_missing") {
    return card(
      "host-missing",
      "One step is missing",
      paragraph(`${message} Run this in a terminal:`),
      element("pre", {}, "sidelight setup"),
      paragraph("If that command is not found, run `python3 install.py` in Sidelight's folder."),
      button("Check again", again, "primary"),
    );
  }
  return card("failed", "That did not work", paragraph(message), button("Try again", again));
}

/** @param {View} view */
function noAccessCard({ tab, allSitesAllowed }) {
  const extensionPage = `chrome://extensions/?id=${chrome.runtime.id}`;
  return card(
    "no-access",
    "No access to this tab",
    paragraph(
      allSitesAllowed
        ? "The browser keeps this page from extensions."
        : "Click Sidelight's toolbar button to read this tab, or allow it everywhere. It reads only when you ask.",
    ),
    !allSitesAllowed && allowButton("retry"),
    (!tab.url || tab.url.startsWith("file:")) &&
      element(
        "p",
        { className: "aside" },
        "For a file on this computer, also turn on ",
        button("Allow access to file URLs", () => chrome.tabs.create({ url: extensionPage }), "link"),
      ),
  );
}

/** @param {"summarize" | "retry"} next */
function allowButton(next) {
  async function allow() {
    if (await chrome.permissions.request({ origins: ["<all_urls>"] })) send({ type: next });
  }
  return button("Allow on all sites", allow, "primary");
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
