// Says what is being read.
import { byId, draw, element } from "./dom.js";
import { coverageText } from "./turns.js";

/** @import {ReadDocument, View} from "../types.js" */

/** @param {View} view */
export function drawSource({ tab, conversation }) {
  const read = conversation?.document;
  const url = read ? conversation.url : tab.url;
  const coverage = conversation?.turns.at(-1)?.sources?.coverage;
  byId("title").textContent = byId("title").title = read?.title ?? tab.title ?? "Sidelight";
  const facts = [url && (new URL(url).hostname || "This computer"), read && sizeOf(read)].filter(Boolean).join(" · ");
  draw(byId("about"), [facts, coverage], () => [
    element("span", {}, facts),
    coverage !== undefined && element("span", {}, coverageText(coverage)),
  ]);
  draw(byId("extras"), [read?.notice, read?.pdf_links], () => [
    read?.notice && element("p", { className: "card" }, read.notice),
    read && read.pdf_links.length > 0 && pdfLinks(read.pdf_links),
  ]);
}

/** @param {ReadDocument} read */
function sizeOf({ pages, words }) {
  return pages ? `PDF, ${counted(pages, "page")}` : counted(words, "word");
}

/** @param {ReadDocument["pdf_links"]} links */
function pdfLinks(links) {
  const items = links.map(({ url, text }) =>
    element("li", {}, element("a", { href: url, target: "_blank", rel: "noreferrer", title: url, dir: "auto" }, text)),
  );
  const summary = element("summary", {}, `${counted(links.length, "PDF")} linked from this page`);
  return element("details", { open: links.length <= 3 }, summary, element("ul", {}, ...items));
}

/** @param {number} count @param {string} noun */
function counted(count, noun) {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}
