// One page of the reader view: its text, and on request its picture beside it.
import { button, element, fromHost, paragraph } from "./dom.js";
import { toast } from "./toast.js";
import { call } from "./worker-link.js";

/** @import {Box, ReadPage} from "../types.js" */

/** @type {Record<string, string>} */
const METHODS = { text: "from the PDF's text", scan: "by OCR", vision: "by the vision model", unread: "not read" };

export class PageView {
  /** @type {ReadPage | null} */
  #page = null;
  #name = element("h2", {});
  #method = element("span", {});
  #compare = button("Compare", () => this.#showPicture(Boolean(this.#figure.hidden)).catch(toast), "link");
  #text = element("div", { className: "text" });
  #image = element("img", { alt: "The page as it is printed" });
  #marker = element("div", { className: "marker", hidden: true });
  #sheet = element("button", { type: "button", className: "sheet", title: "Zoom" }, this.#image, this.#marker);
  #figure = element("figure", { hidden: true }, this.#sheet);
  element = element(
    "section",
    { className: "page" },
    element("div", { className: "page-head" }, this.#name, this.#method, this.#compare),
    element("div", { className: "sides" }, this.#figure, this.#text),
  );

  /** @param {number} number */
  constructor(number) {
    this.number = number;
    this.element.dataset.page = String(number);
    this.#compare.ariaPressed = "false";
    this.#text.onclick = ({ target }) => target instanceof Element && this.#clicked(target);
    this.#sheet.onclick = () => {
      this.#sheet.classList.toggle("zoomed");
      this.#centreMarker();
    };
  }

  /** @param {ReadPage} page */
  fill(page) {
    if (JSON.stringify(page) === JSON.stringify(this.#page)) return;
    this.#page = page;
    const inFile = page.label === String(page.number) ? "" : ` (${page.number} in the file)`;
    this.#name.textContent = `Page ${page.label}${inFile}`;
    const methods = new Set([page.method, ...page.blocks.map(({ method }) => method)]);
    if (page.method !== "unread") methods.delete("unread");
    this.#method.textContent = [...methods].map((method) => METHODS[method]).join(", ");
    const blocks = page.blocks.map(({ html, kind, indent, main }) => {
      const block = Object.assign(fromHost("div", html), { className: `block kind-${kind}${main ? "" : " aside"}` });
      block.style.marginInlineStart = `${indent / 2}em`;
      for (const formula of block.querySelectorAll("button")) formula.title = "Copy LaTeX";
      return block;
    });
    const remark = page.notice || (blocks.length ? "" : "This page has no text.");
    this.#text.replaceChildren(...blocks, ...(remark ? [Object.assign(paragraph(remark), { className: "card" })] : []));
  }

  /** Shows a cited block, on the picture and in the text. @param {Box | null} box */
  async cite(box) {
    await this.#showPicture(true);
    const distances = (this.#page?.blocks ?? []).map((block) =>
      box && block.box ? Math.hypot(...box.map((edge, nth) => edge - Number(block.box?.[nth]))) : Infinity,
    );
    const nth = distances.indexOf(Math.min(...distances));
    this.element.scrollIntoView();
    if (!box || nth < 0) return;
    this.#mark(nth);
    const block = /** @type {HTMLElement} */ (this.#text.children[nth]);
    const isBelowPicture = getComputedStyle(this.#figure.parentElement ?? block).display !== "grid";
    block.style.scrollMarginTop = `${(isBelowPicture ? this.#figure.offsetHeight : 0) + 36}px`;
    block.scrollIntoView();
  }

  /** @param {Element} target */
  #clicked(target) {
    const latex = target.closest("button")?.dataset.latex;
    if (latex) navigator.clipboard.writeText(latex).then(() => toast("LaTeX copied."), toast);
    const nth = [...this.#text.children].findIndex((block) => block.contains(target));
    if (!this.#figure.hidden && nth >= 0) this.#mark(nth);
  }

  /** @param {number} nth */
  #mark(nth) {
    const box = this.#page?.blocks[nth]?.box;
    if (!box || !this.#page) return;
    for (const block of document.querySelectorAll(".block.marked")) block.classList.remove("marked");
    this.#text.children[nth].classList.add("marked");
    const [width, height] = this.#page.size;
    const insets = [box[1] / height, 1 - box[2] / width, 1 - box[3] / height, box[0] / width];
    this.#marker.style.inset = insets.map((share) => `${share * 100}%`).join(" ");
    this.#marker.hidden = false;
    this.#centreMarker();
  }

  #centreMarker() {
    if (this.#marker.hidden) return;
    const { offsetLeft, offsetTop, offsetHeight } = this.#marker;
    const spare = Math.max(this.#figure.clientHeight - offsetHeight, 16);
    this.#figure.scrollTo(offsetLeft - 8, offsetTop - spare / 2);
  }

  /** @param {boolean} shown */
  async #showPicture(shown) {
    if (shown && !this.#image.src) {
      const { picture } = await call({ type: "draw_page", number: this.number });
      this.#image.src ||= picture; // setting it again would fail an earlier click's wait
    }
    if (shown) await this.#image.decode();
    this.#figure.hidden = !shown;
    this.#compare.ariaPressed = String(shown);
  }
}
