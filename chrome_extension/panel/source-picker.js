// The list that `@` opens: tabs, linked PDFs and files to add beside the page. The focus stays in the box.
import { sitePattern, withoutFragment } from "../addresses.js";
import { byId, element } from "./dom.js";
import { pickFilesToAdd } from "./files.js";
import { toast } from "./toast.js";
import { send } from "./worker-link.js";

/** @import {View} from "../types.js" */
/** @typedef {{label: string, detail: string, choose: () => void, staysOpen?: boolean}} Choice */

// Not the `@` of an e-mail address.
const MENTION = /(?<=^|\s)@([^\s@]*)$/;

const box = /** @type {HTMLTextAreaElement} */ (byId("question"));
const list = byId("source-list");
const opener = byId("add-source");
/** @type {View | null} */
let view = null;
/** @type {Choice[]} */
let choices = [];
let active = 0;
let latest = 0;

opener.addEventListener("click", () => {
  box.focus();
  if (list.hidden) open();
  else close();
});
box.addEventListener("input", () => (mention() ? open() : close()));
box.addEventListener("click", close);
// The browser's permission prompt takes the window's focus, and leaves the box its own.
box.addEventListener("blur", () => document.activeElement === box || close());
for (const each of [list, opener]) each.addEventListener("mousedown", (event) => event.preventDefault());
addEventListener("keydown", steer, { capture: true });

/** @param {View} shown */
export function offerSourcesFor(shown) {
  if (shown.tab.id !== view?.tab.id) close();
  view = shown;
}

function mention() {
  return MENTION.exec(box.value.slice(0, box.selectionStart));
}

async function open() {
  const turn = ++latest;
  const wanted = mention()?.[1].toLowerCase() ?? "";
  const all = view ? await choicesFor(view) : [];
  if (turn !== latest) return;
  const matching = all.filter(({ label, detail }) => `${label} ${detail}`.toLowerCase().includes(wanted));
  show(matching);
}

function close() {
  latest++;
  show([]);
}

/** @param {Choice[]} shown */
function show(shown) {
  choices = shown;
  list.hidden = !choices.length;
  opener.ariaExpanded = String(!list.hidden);
  const options = choices.map((choice, nth) =>
    element(
      "div",
      { id: `source-choice-${nth}`, role: "option", onclick: () => take(choice) },
      element("span", { dir: "auto" }, choice.label),
      element("small", {}, choice.detail),
    ),
  );
  list.replaceChildren(...options);
  activate(0);
}

/** @param {number} nth */
function activate(nth) {
  active = nth;
  for (const option of list.children) option.ariaSelected = String(option === list.children[nth]);
  list.children[nth]?.scrollIntoView({ block: "nearest" });
  if (list.hidden) box.removeAttribute("aria-activedescendant");
  else box.setAttribute("aria-activedescendant", list.children[nth].id);
}

/** @param {KeyboardEvent} event */
function steer(event) {
  if (list.hidden || event.target !== box || event.isComposing || event.shiftKey) return;
  if (event.key === "ArrowDown") activate((active + 1) % choices.length);
  else if (event.key === "ArrowUp") activate((active || choices.length) - 1);
  else if (event.key === "Enter") take(choices[active]);
  else if (event.key === "Escape") close();
  else return;
  event.preventDefault();
  event.stopPropagation();
}

/** @param {Choice} choice */
function take({ choose, staysOpen }) {
  choose();
  if (staysOpen) return;
  const typed = mention();
  if (typed) box.setRangeText("", typed.index, box.selectionStart, "end");
  box.dispatchEvent(new Event("input"));
  close();
}

/** @param {View} view @returns {Promise<Choice[]>} */
async function choicesFor({ tab: own, conversation, moved }) {
  const { also = [], document: read, attachment } = (!moved && conversation) || {};
  const sources = [{ url: own.url, attachment }, ...also];
  const taken = new Set(sources.map((each) => withoutFragment((each.attachment ?? each).url)));
  const isNew = (/** @type {string} */ url) => !taken.has(withoutFragment(url));
  const maySeeTabs = await chrome.permissions.contains({ permissions: ["tabs"] });
  const tabs = (maySeeTabs ? await chrome.tabs.query({}) : [])
    .filter(({ url = "", incognito }) => incognito === own.incognito && /^(https?|file):/.test(url) && isNew(url))
    .sort((a, b) => (b.lastAccessed ?? 0) - (a.lastAccessed ?? 0));
  const links = (read?.pdf_links ?? []).filter(({ url }) => isNew(url));
  return [
    ...(maySeeTabs ? [] : [{ label: "Open tabs…", detail: "Asks to list them", choose: allowTabs, staysOpen: true }]),
    ...tabs.map(tabChoice),
    ...links.map(({ url, text }) => ({ label: text, detail: "Linked PDF", choose: () => addLink(text, url) })),
    { label: "Files…", detail: "From this computer", choose: pickFilesToAdd },
  ];
}

async function allowTabs() {
  if (await chrome.permissions.request({ permissions: ["tabs"] })) open();
  else toast("Without that permission Sidelight cannot list your tabs. Files can still be added.");
}

/** @param {chrome.tabs.Tab} tab @returns {Choice} */
function tabChoice({ id = -1, url = "", title }) {
  const { host } = new URL(url);
  const name = title || url;
  function choose() {
    // First, since a prompt closes the popup. The source is read once access is given, and says so if it is not.
    send({ type: "add-sources", offers: [{ kind: "tab", name, tabId: id }] });
    chrome.permissions.request({ origins: [sitePattern(url)] }).catch(toast);
  }
  return { label: name, detail: host || "This computer", choose };
}

/** @param {string} name @param {string} url */
export function addLink(name, url) {
  send({ type: "add-sources", offers: [{ kind: "link", name, url }] });
}
