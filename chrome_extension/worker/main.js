// The service worker: connects the browser's events to what they start.
import { connect } from "./host.js";
import { activeTab, addPanel, expectQuestion, publish } from "./panels.js";
import { conversationFor, conversations, hasMoved, restored, save } from "./state.js";
import { applyPreference, openSurface } from "./surface.js";
import { selectionIn } from "./tab-content.js";
import { stop, stopSummaries, summarize } from "./turns.js";

chrome.runtime.onInstalled.addListener(() => {
  chrome.contextMenus.removeAll(() => {
    chrome.contextMenus.create({ id: "ask", title: "Ask Sidelight", contexts: ["selection"] });
  });
  applyPreference();
});
chrome.runtime.onStartup.addListener(applyPreference);
chrome.storage.local.onChanged.addListener(applyPreference);
chrome.runtime.onConnect.addListener(addPanel);

chrome.action.onClicked.addListener(async (tab) => {
  openSurface(tab);
  connect(); // the host starts while the page is captured
  await restored;
  if (tab.id !== undefined) await summarize(tab.id);
});

chrome.contextMenus.onClicked.addListener((info, tab) => askAboutSelection(tab, info));
chrome.commands.onCommand.addListener((_, tab) => askAboutSelection(tab));

chrome.tabs.onActivated.addListener(publish);
chrome.tabs.onUpdated.addListener((tabId, _, tab) => {
  const conversation = conversations.get(tabId);
  // Only a page that is really gone, not one that has rewritten its address.
  if (conversation && hasMoved(conversation, tab) && tab.title !== conversation.title) stopSummaries(tabId);
  publish();
});
chrome.permissions.onAdded.addListener(publish);
chrome.permissions.onRemoved.addListener(publish);
chrome.tabs.onRemoved.addListener(async (tabId) => {
  await restored;
  stop(tabId);
  if (conversations.delete(tabId)) save(tabId);
});

/** @param {chrome.tabs.Tab | undefined} clicked @param {chrome.contextMenus.OnClickData} [menu] */
async function askAboutSelection(clicked, menu) {
  openSurface(clicked);
  // Chrome's older PDF viewer reports no tab.
  const tab = (clicked?.id ?? -1) >= 0 ? clicked : await activeTab(chrome.windows.WINDOW_ID_CURRENT);
  if (tab?.id === undefined) return;
  expectQuestion(tab.windowId);
  const frames = menu ? { frameIds: [menu.frameId ?? 0] } : { allFrames: true };
  const [inPage] = await Promise.all([selectionIn({ tabId: tab.id, ...frames }), restored]);
  const selection = inPage ?? (menu?.selectionText ? { text: menu.selectionText, before: "" } : null);
  conversationFor(tab.id, tab).selection = selection;
  save(tab.id);
}
