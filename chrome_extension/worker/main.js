// The service worker: connects the browser's events to what they start.
import { act } from "./acting.js";
import { readAllowed } from "./added-sources.js";
import { detach } from "./attachments.js";
import "./first-run.js";
import { connect } from "./host.js";
import { actionOf, offerPrompts, readClicked, turnToClicked } from "./menus.js";
import { activeTab, addPanel, expectOpening, hasPanel, publish, subjectTabId } from "./panels.js";
import { stopReading } from "./reader.js";
import { restored, save } from "./session.js";
import { isFromOptions, serveOptions } from "./settings.js";
import { conversationFor, conversations, hasMoved } from "./state.js";
import { applyPreference, openSurface } from "./surface.js";
import { selectionIn } from "./tab-content.js";
import { stop, stopSummaries, summarize } from "./turns.js";
import { endVisit } from "./visits.js";

for (const start of [chrome.runtime.onInstalled, chrome.runtime.onStartup]) start.addListener(setUp);
chrome.storage.local.onChanged.addListener(applyPreference);
chrome.runtime.onConnect.addListener((port) => (isFromOptions(port) ? serveOptions(port) : addPanel(port)));

chrome.action.onClicked.addListener(async (tab) => {
  const wasOpen = hasPanel(tab.windowId);
  openSurface(tab);
  endVisit();
  connect(); // the host starts while the page is captured
  await restored;
  if (tab.id === undefined || subjectTabId(tab.id) !== tab.id) return;
  const conversation = conversations.get(tab.id);
  // Opening the panel again is a return to a file that was being read there.
  if (!wasOpen && (conversation?.attachment || conversation?.showsReader) && conversation.url === tab.url) return;
  detach(tab.id);
  await summarize(tab.id);
});

chrome.contextMenus.onClicked.addListener(async (menu, clicked) => {
  if (menu.menuItemId === "ask" || actionOf(menu.menuItemId)) return askAboutSelection(clicked, menu);
  const tab = await openFor(clicked, "reader");
  if (tab) await readClicked(tab, menu);
});
chrome.commands.onCommand.addListener((_, tab) => askAboutSelection(tab));

chrome.tabs.onActivated.addListener(publish);
chrome.tabs.onUpdated.addListener((tabId, _, tab) => {
  const conversation = conversations.get(tabId);
  if (conversation && hasMoved(conversation, tab)) stopReading(tabId);
  // Only a page that is really gone, not one that has rewritten its address.
  if (conversation && hasMoved(conversation, tab) && tab.title !== conversation.title) stopSummaries(tabId);
  publish();
});
chrome.permissions.onAdded.addListener(publish);
chrome.permissions.onAdded.addListener(() => restored.then(readAllowed));
chrome.permissions.onRemoved.addListener(publish);
chrome.tabs.onRemoved.addListener(async (tabId) => {
  await restored;
  release(tabId);
});
// A tab that the browser discards to save memory may get a new id.
chrome.tabs.onReplaced.addListener(async (tabId, oldId) => {
  await restored;
  const conversation = conversations.get(oldId);
  if (conversation) conversations.set(tabId, conversation);
  release(oldId);
  for (const [owner, { also = [] }] of conversations) {
    const sources = also.filter((source) => source.tabId === oldId);
    for (const source of sources) source.tabId = tabId;
    if (sources.length || owner === tabId) save(owner);
  }
});
chrome.windows.onRemoved.addListener((windowId) => chrome.storage.session.remove(`draft:${windowId}`));

function setUp() {
  offerPrompts();
  applyPreference();
}

/** @param {number} tabId */
function release(tabId) {
  stop(tabId);
  stopReading(tabId);
  if (conversations.delete(tabId)) save(tabId);
}

/**
 * Opens the panel, and finds the tab that the user acted on.
 * @param {chrome.tabs.Tab | undefined} clicked @param {"question" | "reader"} purpose
 */
async function openFor(clicked, purpose) {
  openSurface(clicked);
  endVisit();
  connect();
  // Chrome's older PDF viewer reports no tab.
  const tab = (clicked?.id ?? -1) >= 0 ? clicked : await activeTab(chrome.windows.WINDOW_ID_CURRENT);
  if (tab?.id === undefined) return null;
  expectOpening(tab.windowId, purpose);
  await restored;
  return { ...tab, id: tab.id };
}

/** @param {chrome.tabs.Tab | undefined} clicked @param {chrome.contextMenus.OnClickData} [menu] */
async function askAboutSelection(clicked, menu) {
  const tab = await openFor(clicked, "question");
  if (!tab) return;
  const frames = menu ? { frameIds: [menu.frameId ?? 0] } : { allFrames: true };
  const inPage = await selectionIn({ tabId: tab.id, ...frames });
  const selection = inPage ?? (menu?.selectionText ? { text: menu.selectionText, before: "" } : null);
  const tabId = subjectTabId(tab.id);
  if (tabId === tab.id) turnToClicked(tab, menu);
  Object.assign(conversationFor(tabId, await chrome.tabs.get(tabId)), { selection, showsReader: false });
  save(tabId);
  const chosen = menu && actionOf(menu.menuItemId);
  if (chosen && selection) await act(tabId, { action: chosen.action, question: chosen.question });
}
