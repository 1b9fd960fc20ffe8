// The editor of the user's own prompts.
import { button, element } from "../panel/dom.js";

/** @typedef {{name: string, text: string}} Prompt */

/** @returns {import("./types.js").Control} */
export function promptEditor() {
  const list = element("div", { className: "prompts" });
  const add = button("Add a prompt", () =>
    list
      .appendChild(row({ name: "", text: "" }))
      .querySelector("input")
      ?.focus(),
  );
  const node = element("div", { role: "group" }, list, add);

  /** @param {Prompt} prompt */
  function row({ name, text }) {
    function remove() {
      add.focus();
      made.remove();
      node.dispatchEvent(new Event("change"));
    }
    const example = "List the terms in {selection} and define each.";
    const nameBox = element("input", { value: name, dir: "auto", maxLength: 40, autocomplete: "off" });
    const textBox = element("textarea", { value: text, dir: "auto", placeholder: example });
    const made = element(
      "div",
      { className: "card", role: "group", ariaLabel: name || "New prompt" },
      element("label", {}, "Name", nameBox),
      element("label", {}, "Text", textBox),
      button("Delete this prompt", remove, "link"),
    );
    return made;
  }

  /** A row that is still blank is no prompt yet. @returns {Prompt[]} */
  function prompts() {
    return [...list.children]
      .map((each) => ({
        name: each.querySelector("input")?.value.trim() ?? "",
        text: each.querySelector("textarea")?.value.trim() ?? "",
      }))
      .filter(({ name, text }) => name || text);
  }

  const read = () => JSON.stringify(prompts());
  return {
    node,
    read,
    show({ value }) {
      const stored = JSON.parse(value);
      // Drawing the same prompts again would take the focus from the one being edited.
      if (JSON.stringify(stored) !== read()) list.replaceChildren(...stored.map(row));
    },
  };
}
