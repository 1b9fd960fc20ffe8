// The small buttons under a turn, and the form that edits its question.
import { button, byId, element, submitOnEnter } from "./dom.js";
import { toast } from "./toast.js";
import { send } from "./worker-link.js";

/** @import {Turn} from "../types.js" */

/** Only the last answer can be retried, since the turns after one go with it. @param {Turn} turn @param {boolean} isLast */
export function turnActions({ id: turnId, state, question, answer }, isLast) {
  if (state === "working") return [];
  const copy = () => navigator.clipboard.writeText(answer?.text ?? "").then(() => toast("Copied."), toast);
  const edit = button("Edit", () => editQuestion(turnId, question ?? "", isLast, edit));
  return [
    answer?.text && button("Copy", copy),
    isLast && state === "done" && button("Retry", () => send({ type: "redo", turnId })),
    question && edit,
  ];
}

/** @param {string} turnId @param {string} question @param {boolean} isLast @param {HTMLElement} opener */
function editQuestion(turnId, question, isLast, opener) {
  const bubble = /** @type {HTMLElement} */ (byId(turnId).querySelector(".question"));
  bubble.querySelector("form")?.remove();
  const box = element("textarea", { value: question, dir: "auto", ariaLabel: "New wording", required: true });
  function cancel() {
    form.remove();
    opener.focus();
  }
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    if (box.value.trim() && send({ type: "redo", turnId, question: box.value.trim() })) cancel();
  }
  /** @param {KeyboardEvent} event */
  function onkeydown(event) {
    if (event.isComposing || event.key !== "Escape") return;
    event.preventDefault();
    cancel();
  }
  submitOnEnter(box);
  const warning = !isLast && element("small", { id: `${turnId}-warning` }, "Sending deletes the turns after this one.");
  if (warning) box.setAttribute("aria-describedby", warning.id);
  const choices = element("div", {}, button("Cancel", cancel), element("button", { className: "primary" }, "Send"));
  const form = element("form", { onsubmit, onkeydown }, box, warning, choices);
  bubble.append(form);
  box.focus();
}
