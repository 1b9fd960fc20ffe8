/**
 * Runs in the page.
 * @returns {import("../types.js").SelectedText | null} What is selected in this frame, with the text before it.
 */
export function selectedText() {
  const selection = getSelection();
  const text = selection?.toString().trim();
  if (!selection?.rangeCount || !text || document.activeElement?.matches('input[type="password"]')) return null;
  const before = selection.getRangeAt(0).cloneRange();
  before.collapse(true);
  before.setStart(before.startContainer.parentElement?.closest("p, li, td, div") ?? before.startContainer, 0);
  return { text, before: before.toString().slice(-80) };
}
