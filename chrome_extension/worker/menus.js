// The context menu's items, and what each one points at.
import { withoutFragment } from "../addresses.js";
import { selectionActions } from "../selection-actions.js";
import { attach, detach, openInReader, readScreenshots } from "./attachments.js";
import { conversationFor } from "./state.js";
import { describeTab, hasPages } from "./tab-content.js";

/** @typedef {{id: number, url?: string, title?: string}} Tab */

const PDF_VIEWER = "chrome-extension://mhjfbmdgcfjbbpaeojofohoefgiehjai/";

/** The names are stored, since the menu is there before the host has started. @param {string[]} [prompts] Left out, those last stored. */
export function offerPrompts(prompts) {
  return navigator.locks.request("menus", async () => {
    const stored = /** @type {string[]} */ ((await chrome.storage.local.get("prompts")).prompts ?? []);
    if (JSON.stringify(prompts) === JSON.stringify(stored)) return;
    await chrome.contextMenus.removeAll();
    createMenus(prompts ?? stored);
    if (prompts) await chrome.storage.local.set({ prompts });
  });
}

/** The selection action of a menu item, if it is one. @param {string | number} id */
export function actionOf(id) {
  return selectionActions([String(id).replace(/^\w+:/, "")]).find(({ action }) => action === id);
}

/** @param {string[]} prompts */
function createMenus(prompts) {
  const documentUrlPatterns = ["http://*/*", "https://*/*", "file:///*"];
  chrome.contextMenus.create({ id: "ask", title: "Ask Sidelight", contexts: ["selection"] });
  for (const { action: id, label } of selectionActions(prompts)) {
    // In a title, "&" marks a shortcut and "%s" stands for the selection.
    const title = label.replaceAll("&", "&&").replaceAll("%s", "%\u200bs");
    chrome.contextMenus.create({ id, title, contexts: ["selection"] });
  }
  // Chrome's viewer counts as a frame, and a PDF's address need not end in ".pdf".
  chrome.contextMenus.create({ id: "pdf", title: "OCR this PDF", contexts: ["link", "frame"] });
  chrome.contextMenus.create({ id: "image", title: "OCR this image", contexts: ["image"] });
  // No narrower context matches a canvas.
  chrome.contextMenus.create({ id: "page", title: "OCR this page", contexts: ["all"], documentUrlPatterns });
}

/** @param {Tab} tab @param {chrome.contextMenus.OnClickData} menu */
export async function readClicked(tab, menu) {
  if (menu.menuItemId === "page" && !isInViewer(menu)) {
    const { type, address } = await describeTab(tab.id).catch(() => ({ type: "", address: "" }));
    // A tab that shows a file is better read from the file.
    return hasPages(type) ? openInReader(tab.id, conversationAbout(tab, address, "File")) : readScreenshots(tab);
  }
  const isImage = menu.menuItemId === "image";
  const url = (isImage ? menu.srcUrl : (menu.linkUrl ?? menu.frameUrl)) ?? "";
  return openInReader(tab.id, conversationAbout(tab, url, isImage ? "Picture" : "PDF"));
}

/**
 * A selection belongs to the PDF or the page that it was made in.
 * @param {Tab} tab @param {chrome.contextMenus.OnClickData} [menu]
 */
export function turnToClicked(tab, menu) {
  if (menu?.frameUrl && isInViewer(menu)) conversationAbout(tab, menu.frameUrl, "PDF");
  else if (!menu?.pageUrl?.startsWith(chrome.runtime.getURL(""))) detach(tab.id);
}

/** @param {chrome.contextMenus.OnClickData} menu */
function isInViewer({ srcUrl }) {
  return srcUrl?.startsWith(PDF_VIEWER);
}

/** @param {Tab} tab @param {string} url @param {string} name */
function conversationAbout(tab, url, name) {
  const address = withoutFragment(url);
  if (address !== withoutFragment(tab.url) || !/^(http|file)/.test(address)) {
    return attach(tab, { kind: "link", name, url: address });
  }
  detach(tab.id);
  return conversationFor(tab.id, tab);
}
