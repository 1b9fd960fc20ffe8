// Keeps what is typed in the box while the panel or the popup is closed. It stays in memory, like the conversations.

/** @param {HTMLTextAreaElement} box @param {() => void} onRestored @returns {() => void} To call when the box has been changed by code. */
export function keepDraft(box, onRestored) {
  const { session } = chrome.storage;
  const ownKey = chrome.windows.getCurrent().then(({ id }) => `draft:${id}`);
  const store = () => ownKey.then((key) => (box.value ? session.set({ [key]: box.value }) : session.remove(key)));
  ownKey.then(async (key) => {
    const { [key]: draft } = await session.get(key);
    box.value ||= String(draft ?? "");
    onRestored();
  });
  box.addEventListener("input", store);
  return store;
}
