// Small helpers for building the panel. Strings always become text, except through `fromHost`.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties @param {Child[]} children
 * @returns {NoInfer<HTMLElementTagNameMap[Tag]>}
 */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...present(children));
  return made;
}

/** @param {string} label @param {() => void} onclick @param {string} [className] */
export function button(label, onclick, className = "") {
  return element("button", { type: "button", className, onclick }, label);
}

/** A click with a modifier key opens a tab, as any link does. @param {string} url @param {() => void} follow */
export function link(url, follow, label = "") {
  /** @param {MouseEvent} event */
  function onclick(event) {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    follow();
  }
  const href = /^(https?|file):/i.test(url) ? url : "";
  return element("a", { href, target: "_blank", rel: "noreferrer", title: url, dir: "auto", onclick }, label);
}

/** An element filled with HTML that the host has rendered and sanitised. @param {"div" | "span"} tag @param {string} html */
export function fromHost(tag, html) {
  const made = element(tag, { dir: "auto", innerHTML: html });
  // These may scroll sideways, which the keyboard can do only from the focus.
  const wide = tag === "div" ? made.querySelectorAll(':is(table, pre, math[display="block"]):not(button *)') : [];
  for (const each of wide) each.setAttribute("tabindex", "0");
  return made;
}

/** A message, with what stands between backticks set as a command. @param {string} message */
export function paragraph(message) {
  return element("p", {}, ...message.split("`").map((part, nth) => (nth % 2 ? element("code", {}, part) : part)));
}

/** @param {import("../types.js").Progress} progress */
export function progressBar({ message, fraction, seconds_left: seconds }) {
  const bar = element("progress", { ariaLabel: message, ...(fraction === null ? {} : { value: fraction }) });
  const percent = fraction === null ? "" : `${Math.round(fraction * 100)}%`;
  const left = seconds && (seconds < 90 ? `${Math.ceil(seconds)} s left` : `${Math.round(seconds / 60)} min left`);
  return element(
    "div",
    { className: "progress" },
    element("span", {}, `${message}…`),
    element("span", {}, left || percent),
    bar,
  );
}

/** @param {(password: string) => void} open */
export function passwordForm(open) {
  const input = element("input", { type: "password", ariaLabel: "Password", autocomplete: "off", required: true });
  const form = element("form", {}, input, element("button", { className: "primary" }, "Open"));
  form.onsubmit = (event) => {
    event.preventDefault();
    open(input.value);
    form.reset();
  };
  return form;
}

/** Shift+Enter still begins a line. @param {HTMLTextAreaElement} box */
export function submitOnEnter(box) {
  box.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    box.form?.requestSubmit();
  });
}

/** @param {string} name @param {string} markdown */
export function saveMarkdown(name, markdown) {
  const href = URL.createObjectURL(new Blob([markdown], { type: "text/markdown" }));
  element("a", { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** @param {number} count @param {string} noun */
export function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @type {WeakMap<Element, string>} */
const drawnFrom = new WeakMap();

/**
 * Refills an element only when its data has changed, so that focus, clicks and selections survive streaming.
 * @param {Element} target @param {unknown} data @param {() => Child[]} children
 */
export function draw(target, data, children) {
  const key = JSON.stringify([data]);
  if (drawnFrom.get(target) === key) return;
  drawnFrom.set(target, key);
  target.replaceChildren(...present(children()));
}

/** @param {Child[]} children */
function present(children) {
  return /** @type {(Node | string)[]} */ (children.filter(Boolean));
}
