// Looks after the keyboard's focus and the screen reader while the conversation is redrawn.
import { byId } from "./dom.js";

/** @import {Turn} from "../types.js" */

let awaited = "";
let announced = "";

export function focusBox() {
  window.focus();
  byId("question").focus();
}

/** Focus that a redraw takes away goes to the same control drawn anew, or else to the box. @param {() => void} redraw */
export function keepingFocus(redraw) {
  const before = document.activeElement;
  const article = before?.closest("article");
  redraw();
  if (!before || before === document.body || before.checkVisibility()) return;
  if (document.activeElement !== before && document.activeElement !== document.body) return;
  const controls = /** @type {HTMLElement[]} */ ([...(article?.querySelectorAll("button, summary, a") ?? [])]);
  const twin = controls.find((each) => each.isEqualNode(before) && each.checkVisibility());
  (twin ?? byId("question")).focus({ preventScroll: true });
}

/** Reads out an answer once, as it ends; not its parts, and not one that is only shown again. @param {Turn | undefined} last */
export function announceAnswer(last) {
  if (last?.id !== announced) byId("announcer").replaceChildren();
  if (last?.id === awaited && last.state !== "working") {
    const answer = byId(last.id).querySelector('[data-role="answer"]');
    const said = last.state === "stopped" ? "Stopped." : (last.problem?.message ?? answer?.textContent);
    byId("announcer").textContent = said ?? "";
    announced = last.id;
  }
  awaited = last?.state === "working" ? last.id : "";
}
