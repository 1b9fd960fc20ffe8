// The question box, with the selection that it is about.

import { selectionActions } from "../selection-actions.js";
import { button, byId, draw, element, submitOnEnter } from "./dom.js";
import { keepDraft } from "./draft.js";
import { chosenScope, drawScopes, preview } from "./scopes.js";
import { drawChips } from "./source-chips.js";
import { offerSourcesFor } from "./source-picker.js";
import { readerOf, send } from "./worker-link.js";

/** @import {Mode, Task, View} from "../types.js" */

const form = /** @type {HTMLFormElement} */ (byId("composer"));
const box = /** @type {HTMLTextAreaElement} */ (byId("question"));

const storeDraft = readerOf === null ? keepDraft(box, preview) : null;
let hasBegun = false;

/** @param {{mode?: Mode, task?: Task}} [how] */
function submit(how) {
  const question = box.value.trim();
  if (!question || !send({ type: "ask", question, scope: chosenScope(), ...how })) return;
  box.value = "";
  storeDraft?.();
  hasBegun = false;
  preview();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  submit();
});
form.addEventListener("confirm", (event) => {
  submit({ task: /** @type {CustomEvent} */ (event).detail });
  box.focus();
});
byId("scopes").addEventListener("click", ({ detail: clicks }) => clicks && box.focus());
byId("scopes").addEventListener("keydown", ({ key }) => key === "Enter" && setTimeout(() => box.focus()));
byId("read-everything").addEventListener("click", () => {
  if (box.value.trim()) submit({ mode: "everything" });
  else send({ type: "ask-again", mode: "everything" });
});
box.addEventListener("input", () => {
  if (!hasBegun) send({ type: "typing", scope: chosenScope() });
  hasBegun = box.value !== "";
  preview();
});
submitOnEnter(box);
byId("stop").addEventListener("click", () => {
  send({ type: "stop" });
  box.focus();
});

function dismissSelection() {
  send({ type: "dismiss-selection" });
  box.focus();
}

/** @param {View} view */
export function drawComposer(view) {
  const { conversation, moved } = view;
  const selection = moved ? null : conversation?.selection;
  drawScopes(view);
  drawChips(view);
  offerSourcesFor(view);
  byId("stop").hidden = conversation?.turns.at(-1)?.state !== "working";
  const actions = selectionActions(view.host.prompts ?? []);
  draw(byId("selection"), [selection, actions], () =>
    selection
      ? [
          element("blockquote", { dir: "auto" }, selection.text),
          ...actions.map(({ label, ...what }, nth) =>
            Object.assign(
              button(label, () => send({ type: "act", ...what }), nth ? "" : "primary"),
              { dir: "auto" },
            ),
          ),
          button("Dismiss", dismissSelection),
        ]
      : [],
  );
}
