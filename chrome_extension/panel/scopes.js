// The scope control, and the line above the box that says what the typed text will do.
import { button, byId, draw, element } from "./dom.js";
import { subjectName } from "./source.js";
import { send } from "./worker-link.js";

/** @import {Line, Scope, Task, View} from "../types.js" */

/**
 * A new scope needs an entry here and one in worker/scopes.js.
 * @type {Record<Scope, {label: string, placeholder: (view: View) => string, isOffered?: (view: View) => boolean}>}
 */
const SCOPES = {
  page: { label: "This page", placeholder: (view) => `Ask about ${pageSubject(view)}` },
  web: { label: "Web", placeholder: () => "Search the web", isOffered: ({ host }) => host.searchEnabled },
  library: {
    label: "Library",
    placeholder: () => "Ask about what you have read",
    isOffered: ({ host }) => host.libraryEnabled,
  },
  none: { label: "No sources", placeholder: () => "Ask the model alone" },
};

const box = /** @type {HTMLTextAreaElement} */ (byId("question"));
const radios = Object.entries(SCOPES).map(([value, { label }]) => {
  const radio = element("input", { type: "radio", name: "scope", value, checked: value === "page", onchange: redraw });
  byId("scopes").append(element("label", {}, radio, element("span", {}, label)));
  return radio;
});
/** @type {View | null} */
let shown = null;
let occasion = "";

export function chosenScope() {
  return /** @type {Scope} */ (radios.find(({ checked }) => checked)?.value);
}

/** Asks the host what the line in the box would do. */
export function preview() {
  const line = box.value.trim();
  if (line) send({ type: "preview", line, scope: chosenScope() });
  else drawIntent(null);
}

/** @param {{line: string, chosen: Scope, meaning: Line}} reply */
export function showPreview({ line, chosen, meaning }) {
  if (line === box.value.trim() && chosen === chosenScope()) drawIntent(meaning);
}

/** @param {View} view */
export function drawScopes(view) {
  shown = view;
  const { turns = [], selection, attachment } = view.conversation ?? {};
  // Another tab, source, summary or selection is a new start: a question about it must not go to the web unnoticed.
  const summary = turns.findLast(({ question }) => question === null);
  const now = JSON.stringify([view.tab.id, attachment?.url, summary?.id, selection]);
  const isFirst = !occasion;
  const before = chosenScope();
  let scope = now === occasion ? before : (!selection && turns.at(-1)?.chosen) || "page";
  occasion = now;
  if (SCOPES[scope].isOffered?.(view) === false) scope = "page";
  for (const radio of radios) {
    const label = /** @type {HTMLElement} */ (radio.parentElement);
    label.hidden = SCOPES[/** @type {Scope} */ (radio.value)].isOffered?.(view) === false;
    radio.checked = radio.value === scope;
  }
  box.placeholder = SCOPES[scope].placeholder(view);
  byId("read-everything").style.visibility = scope === "page" ? "" : "hidden"; // its room stays, so nothing jumps
  if (isFirst || scope !== before || !box.value) preview();
}

/** What a task does, as an order. @param {Task} task */
export function taskLabel({ type, question, urls = [] }) {
  return {
    search: `Search the web${question && ` for “${question}”`}`,
    more_links: "Pick more links",
    expand: "Read the picked links",
    go_to: `Open ${urls.join(", ")} in ${urls.length > 1 ? "tabs" : "a tab"}`,
  }[type];
}

function redraw() {
  if (shown) drawScopes(shown);
  preview();
}

/** @param {Line | null} line */
function drawIntent(line) {
  const { task, doubtful, scope = chosenScope() } = line ?? {};
  for (const radio of radios) radio.parentElement?.classList.toggle("in-force", radio.value === scope);
  const isPlain = chosenScope() === "web" && task?.type === "search" && task.question === box.value.trim();
  const confirm = () => box.form?.dispatchEvent(new CustomEvent("confirm", { detail: doubtful }));
  draw(byId("intent"), [task, doubtful, scope, isPlain], () => [
    task && !isPlain && element("span", { dir: "auto" }, taskLabel(task)),
    task?.instruction && element("span", { dir: "auto" }, `For the model only: ${task.instruction}`),
    doubtful && element("span", {}, `Enter keeps this to ${SCOPES[scope].label}.`),
    doubtful && button(taskLabel(doubtful), confirm, "link"),
  ]);
}

/** @param {View} view */
function pageSubject(view) {
  return view.moved ? "the new page" : view.conversation?.selection ? "the selection" : subjectName(view);
}
