// The question box, with the selection that it is about.
import { button, byId, draw, element } from "./dom.js";
import { subjectName } from "./source.js";
import { send } from "./worker-link.js";

/** @import {View} from "../types.js" */

const form = /** @type {HTMLFormElement} */ (byId("composer"));
const box = /** @type {HTMLTextAreaElement} */ (byId("question"));

form.addEventListener("submit", (event) => {
  event.preventDefault();
  const question = box.value.trim();
  if (question && send({ type: "ask", question })) box.value = "";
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
