// The options that belong to this browser and not to the host.

import { byId } from "./dom.js";
import { pickFile } from "./files.js";
import { send } from "./worker-link.js";

export async function setUpOptions() {
  const usePopup = /** @type {HTMLInputElement} */ (byId("use-popup"));
  usePopup.disabled = !chrome.sidePanel;
  usePopup.addEventListener("change", () => chrome.storage.local.set({ popup: usePopup.checked }));
  byId("open-settings").addEventListener("click", () => chrome.runtime.openOptionsPage());
  byId("pick-file").addEventListener("click", pickFile);
  byId("clear-caches").addEventListener("click", () => send({ type: "clear-caches" }));
  for (const item of byId("options").querySelectorAll("button"))
    item.addEventListener("click", () => byId("options").hidePopover());
  byId("shortcuts").addEventListener("click", () => chrome.tabs.create({ url: "chrome://extensions/shortcuts" }));
  const { popup } = await chrome.storage.local.get("popup");
  usePopup.checked ||= usePopup.disabled || Boolean(popup);
}
