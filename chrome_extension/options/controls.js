// The input for each kind of setting.
import { element } from "../panel/dom.js";
import { promptEditor } from "./prompts.js";

/** @import {Control, Field} from "./types.js" */

/** @param {Field} field @returns {Control} */
export function controlFor({ kind, choices, secret, key }) {
  if (kind === "prompts") return promptEditor();
  if (kind === "switch") {
    const node = element("input", { type: "checkbox" });
    return { node, read: () => String(node.checked), show: ({ value }) => (node.checked = value === "true") };
  }
  if (kind === "choice") {
    const node = document.createElement("select");
    node.append(...choices.map((choice) => new Option(choice)));
    return { node, read: () => node.value, show: ({ value }) => (node.value = value) };
  }
  const type = secret && key.endsWith("_key") ? "password" : "text";
  const node = kind === "lines" ? element("textarea", { rows: 1 }) : element("input", { type, className: kind });
  Object.assign(node, { autocomplete: "off", spellcheck: false, dir: "auto" });
  /** @param {Field} field */
  function show({ value, secret, changed }) {
    node.value = value;
    if (secret) node.placeholder = changed ? "Set, and hidden. Type to replace it." : "Not set";
    else node.placeholder = kind === "lines" ? "One a line" : "";
  }
  return { node, read: () => node.value, show };
}
