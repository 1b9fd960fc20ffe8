// The question box, with the selection that it is about.
import { button, byId, draw, element } from "./dom.js";
import { subjectName } from "./source.js";
import { send } from "./worker-link.js";

/** @import {Mode, View} from "../types.js" */

const form = /** @type {HTMLFormElement} */ (byId("composer"));
const box = /** @type {HTMLTextAreaElement} */ (byId("question"));

let hasBegun = false;

/** @param {Mode} [mode] */
function submit(mode) {
  const question = box.value.trim();
  if (!question || !send({ type: "ask", question, mode })) return;
  box.value = "";
  hasBegun = false;
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  submit();
});
byId("read-everything").addEventListener("click", () => {
  if (box.value.trim()) submit("everything");
  else send({ type: "ask-again", mode: "everything" });
});
box.addEventListener("input", () => {
  if (!hasBegun) send({ type: "typing" });
  hasBegun = box.value !== "";
});
box.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
});
byId("stop").addEventListener("click", () => {
  send({ type: "stop" });
  box.focus();
});

export function focusBox() {
  window.focus();
  box.focus();
}

/** @param {View} view */
export function drawComposer(view) {
  const { conversation, moved } = view;
  const selection = moved ? null : conversation?.selection;
  const subject = selection ? "the selection" : moved ? "the new page" : subjectName(view);
  box.placeholder = `Ask about ${subject}`;
  byId("stop").hidden = conversation?.turns.at(-1)?.state !== "working";
  draw(byId("selection"), selection, () =>
    selection
      ? [
          element("blockquote", { dir: "auto" }, selection.text),
          button("Explain", () => send({ type: "ask", question: "Explain this." }), "primary"),
          button("Dismiss", () => send({ type: "dismiss-selection" })),
        ]
      : [],
  );
}
