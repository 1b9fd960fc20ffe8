// Says what is being read.
import { button, byId, counted, draw, element, link, paragraph } from "./dom.js";
import { addLink } from "./source-picker.js";
import { coverageText } from "./turns.js";
import { readerOf, send } from "./worker-link.js";

/** @import {ReadDocument, View} from "../types.js" */

byId("detach").onclick = () => send({ type: "detach" });

/** @param {View} view */
export function subjectName({ conversation }) {
  const { document: read, attachment } = conversation ?? {};
  if (conversation?.also?.length) return `these ${conversation.also.length + 1} sources`;
  if (attachment?.kind === "screenshots") return "the screenshots";
  return {
    pdf: "this PDF",
    picture: "this picture",
    text: attachment && attachment.kind !== "result" ? "this file" : "this page",
  }[read?.kind ?? "text"];
}

/** @param {View} view */
export function drawSource(view) {
  const { tab, conversation, host } = view;
  const { document: read, attachment } = conversation ?? {};
  const url = attachment?.url || (read ? conversation?.url : tab.url);
  const last = conversation?.turns.at(-1);
  const coverage = last && !last.scope && readerOf === null && coverageText(last, view);
  byId("title").textContent = byId("title").title = read?.title ?? attachment?.name ?? tab.title ?? "Sidelight";
  if (readerOf !== null) document.title = byId("title").title;
  byId("detach").hidden = !attachment || readerOf !== null;
  const isLocal = attachment?.kind === "file" || /^(file|chrome-extension):/.test(url ?? "");
  const place = isLocal ? "This computer" : url && new URL(url).hostname;
  const facts = [place, read && sizeOf(read)].filter(Boolean).join(" · ");
  draw(byId("about"), [facts, coverage], () => [element("span", {}, facts), coverage && element("span", {}, coverage)]);
  const notice = [conversation?.captureNotice, read?.notice].filter(Boolean).join(" ");
  const offersVision = Boolean(read?.needs_vision) && !host.hasVision && !host.download;
  draw(byId("reader-notice"), [notice, offersVision], () => [notice && noticeCard(notice, offersVision)]);
  draw(byId("extras"), [notice, offersVision, read?.pdf_links, read?.full_text], () => [
    notice && noticeCard(notice, offersVision),
    read?.full_text && button("Read the full paper", () => send({ type: "read-full-paper" }), "primary"),
    read && read.pdf_links.length > 0 && pdfLinks(read.pdf_links),
  ]);
}

/** @param {string} notice @param {boolean} offersVision */
function noticeCard(notice, offersVision) {
  const getVision = () => send({ type: "get-model", kind: "vision" });
  return element(
    "div",
    { className: "card" },
    paragraph(notice),
    offersVision && button("Download the vision model (0.5 GB)", getVision),
  );
}

/** @param {ReadDocument} read */
function sizeOf({ kind, pages, words }) {
  return pages ? `${kind === "picture" ? "Picture" : "PDF"}, ${counted(pages, "page")}` : counted(words, "word");
}

/** @param {ReadDocument["pdf_links"]} links */
function pdfLinks(links) {
  const items = links.map(({ url, text }) => {
    const add = Object.assign(
      button("Add", () => addLink(text, url)),
      { ariaLabel: `Add ${text} as a source` },
    );
    return element(
      "li",
      {},
      link(url, () => send({ type: "attach", kind: "link", name: text, url }), text),
      add,
    );
  });
  const summary = element("summary", {}, `${counted(links.length, "PDF")} linked from this page`);
  return element("details", { open: links.length <= 3 }, summary, element("ul", {}, ...items));
}
