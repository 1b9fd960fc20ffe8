// Whether Sidelight opens as the side panel or as a popup.

const POPUP = "panel/panel.html?popup";
const hasSidePanel = Boolean(chrome.sidePanel?.open);

/** @param {(popup: boolean) => void} act */
function withPreference(act) {
  // A callback keeps the user's gesture, which `sidePanel.open` needs; a promise would lose it.
  chrome.storage.local.get("popup", ({ popup }) => act(Boolean(popup) || !hasSidePanel));
}

export function applyPreference() {
  withPreference((popup) => chrome.action.setPopup({ popup: popup ? POPUP : "" }));
}

/** Call it before any `await`. @param {chrome.tabs.Tab | undefined} tab */
export function openSurface(tab) {
  // Chrome's older PDF viewer reports no window.
  const windowId = tab && tab.windowId >= 0 ? tab.windowId : chrome.windows.WINDOW_ID_CURRENT;
  withPreference((popup) => {
    if (popup) openPopup();
    else chrome.sidePanel.open({ windowId }).catch(openPopup); // some browsers have the API and no side panel
  });
}

/** The browser forgets the popup when the extension is turned off and on, and no event says so. */
async function openPopup() {
  await chrome.action.setPopup({ popup: POPUP });
  await chrome.action.openPopup().catch(console.warn);
}
