// The History view: kept conversations and the library's documents, to search, open and delete.
import { focusBox } from "./attention.js";
import { button, byId, counted, element } from "./dom.js";
import { callHistory, send } from "./worker-link.js";

/** @import {HistoryRequest, View} from "../types.js" */
/** @typedef {{id?: string, address: string, title: string, time: number, turns?: number, question?: string | null}} Entry */

const PAGE = 50;
const dialog = /** @type {HTMLDialogElement} */ (byId("history"));
const confirmation = /** @type {HTMLDialogElement} */ (byId("confirmation"));
const search = /** @type {HTMLInputElement} */ (byId("history-search"));
const list = byId("history-list");
let showsLibrary = false;
let limit = PAGE;
let lastListing = 0;
let site = "";

byId("open-history").onclick = () => {
  search.value = "";
  list.replaceChildren();
  dialog.showModal();
  turnTo(false);
};
byId("close-history").onclick = () => dialog.close();
dialog.onclose = () => dialog.open || list.replaceChildren();
byId("list-conversations").onclick = () => turnTo(false);
byId("list-library").onclick = () => turnTo(true);
search.oninput = () => turnTo(showsLibrary);
byId("history-more").onclick = async () => {
  const next = list.children.length;
  limit += PAGE;
  await refresh().catch(report);
  focusRow(next);
};
byId("delete-all").onclick = async () => {
  const question = "Delete every conversation, the whole library and the cached pages? This cannot be undone.";
  if (await confirmed(question, "Delete everything")) remove({ type: "delete_history" });
};
byId("never-keep").onclick = () => neverKeep(site).catch(report);

/** @param {View} view */
export function drawHistory({ tab, conversation }) {
  site = siteOf(conversation?.attachment?.url ?? tab.url ?? "");
  byId("never-keep").hidden = !site;
  const label = `Never keep ${site}`;
  if (byId("never-keep").textContent !== label) byId("never-keep").textContent = label;
}

/** @param {string} address */
function siteOf(address) {
  return (/^https?:/.test(address) && URL.parse(address)?.hostname) || "";
}

/** @param {boolean} library */
function turnTo(library) {
  if (library !== showsLibrary) list.replaceChildren(); // or a failure would leave the other list's rows
  [showsLibrary, limit] = [library, PAGE];
  byId("list-conversations").ariaPressed = String(!library);
  byId("list-library").ariaPressed = String(library);
  refresh().catch(report);
}

/** @param {string} [outcome] Said in place of the count. */
async function refresh(outcome) {
  const listing = ++lastListing;
  const type = showsLibrary ? "list_library" : "list_conversations";
  const found = await callHistory({ type, search: search.value, limit: limit + 1 });
  if (listing !== lastListing || !dialog.open) return;
  /** @type {Entry[]} */
  const entries = found.documents ?? found.conversations;
  list.replaceChildren(...entries.slice(0, limit).map(row));
  const hasMore = entries.length > limit;
  byId("history-more").hidden = !hasMore;
  const count = showsLibrary
    ? `${counted(found.count, "document")}, ${Math.max(found.bytes / 1e6, 0.1).toFixed(1)} MB`
    : `${hasMore ? "Over " : ""}${counted(list.children.length, "conversation")}`;
  report(outcome ?? (entries.length ? count : search.value ? "Nothing matches." : "Nothing is kept."));
}

/** @param {Entry} entry @param {number} nth */
function row(entry, nth) {
  const { id, address, time, turns, question } = entry;
  const title = entry.title || question || address || "Untitled";
  const day = new Date(time * 1000).toLocaleDateString("en", { dateStyle: "medium" });
  const place = siteOf(address) || (address && "This computer");
  const facts = [place, day, turns && counted(turns, "turn")].filter(Boolean).join(" · ");
  const label = [
    element("strong", { dir: "auto" }, title),
    question && question !== title && element("span", { dir: "auto" }, question),
    element("small", {}, facts),
  ];
  const onclick = () => open(entry).catch(report);
  const opener =
    id || siteOf(address)
      ? element("button", { type: "button", className: "entry", title: address, onclick }, ...label)
      : element("div", { className: "entry", title: address }, ...label);
  const discard = button("Delete", () => deleteEntry(entry, title, nth), "link");
  discard.ariaLabel = `Delete ${title}`;
  return element("li", {}, opener, discard);
}

/** @param {Entry} entry */
async function open({ id, address }) {
  if (id) await callHistory({ type: "load_conversation", conversation: id, address });
  else send({ type: "open", url: address });
  dialog.close();
  focusBox();
}

/** @param {Entry} entry @param {string} title @param {number} nth */
async function deleteEntry({ id, address }, title, nth) {
  if (id) await remove({ type: "delete_conversation", conversation: id });
  else if (await confirmed(`Delete “${title}”, with its conversations and every answer that drew on it?`, "Delete"))
    await remove({ type: "delete_page", address });
  else return;
  focusRow(nth);
}

/** @param {HistoryRequest} deletion */
async function remove(deletion) {
  report("Deleting…");
  try {
    const { conversations, documents, notice } = await callHistory(deletion);
    await refresh(`Deleted ${counted(conversations, "conversation")} and ${counted(documents, "document")}. ${notice}`);
  } catch (error) {
    report(/** @type {Error} */ (error));
  }
}

/** @param {string} address */
async function neverKeep(address) {
  await callHistory({ type: "never_keep", address });
  const outcome = `Nothing from ${address} is kept from now on. Settings has the list.`;
  report(outcome);
  if (await confirmed(`${outcome} Delete what is already kept from it?`, "Delete", "Leave it"))
    await remove({ type: "delete_site", address });
}

/** @param {string} question @param {string} yes @returns {Promise<boolean>} */
function confirmed(question, yes, no = "Cancel") {
  byId("confirmation-text").textContent = question;
  byId("confirmation-yes").textContent = yes;
  byId("confirmation-no").textContent = no;
  confirmation.showModal();
  return new Promise((resolve) => {
    // Not `close`: that event comes late, and would answer a question asked in the meantime.
    confirmation.onsubmit = ({ submitter }) => resolve(submitter === byId("confirmation-yes"));
    confirmation.oncancel = () => resolve(false);
  });
}

/** @param {number} nth */
function focusRow(nth) {
  ((list.children[nth] ?? list.lastElementChild)?.querySelector("button") ?? search).focus();
}

/** @param {string | Error} message */
function report(message) {
  byId("history-status").textContent = message instanceof Error ? message.message : message;
}
