// Draws the conversation.
import { button, draw, element, fromHost, progressBar } from "./dom.js";
import { problemCard } from "./states.js";
import { send } from "./worker-link.js";

/** @import {Answer, Length, Quote, Sources, Turn, View} from "../types.js" */

const PARTS = ["question", "key-sentences", "answer", "draft", "citations", "choices", "status"];
/** @type {[Length, string][]} */
const LENGTHS = [
  ["line", "One line"],
  ["points", "Key points"],
  ["sections", "By section"],
];

/** @param {HTMLElement} list @param {View} view */
export function drawTurns(list, view) {
  const turns = view.conversation?.turns ?? [];
  for (const article of [...list.children]) if (!turns.some(({ id }) => id === article.id)) article.remove();
  for (const turn of turns) {
    const parts = () => PARTS.map((className) => element("div", { className }));
    const article =
      document.getElementById(turn.id) ?? list.appendChild(element("article", { id: turn.id }, ...parts()));
    drawTurn(article, turn, turn === turns.at(-1), view);
  }
}

/** @param {HTMLElement} article @param {Turn} turn @param {boolean} isLast @param {View} view */
function drawTurn(article, turn, isLast, view) {
  const [question, keySentences, answer, draft, citations, choices, status] = article.children;
  const isSummary = turn.question === null;
  article.dataset.state = turn.state;
  article.ariaBusy = String(turn.state === "working");
  draw(question, turn.id, () => [
    turn.selection && element("blockquote", { dir: "auto" }, turn.selection.text),
    turn.question && element("p", { dir: "auto" }, turn.question),
    turn.mode && element("small", {}, turn.mode === "anyway" ? "Answer anyway" : "Read everything"),
  ]);
  const quotes = turn.keySentences ?? (turn.bestPassage && !turn.answer?.not_found ? [turn.bestPassage] : []);
  draw(keySentences, quotes, () => [
    quotes.length > 0 && element("h2", {}, isSummary ? "Key sentences" : "Best passage"),
    ...quotes.map((quote) => quoteButton(quote)),
  ]);
  draw(answer, turn.answer?.html, () =>
    turn.answer?.html ? [isSummary && element("h2", {}, "Summary"), answerElement(turn.answer)] : [],
  );
  const unchecked = turn.state === "working" && turn.answer?.draft;
  draw(draft, unchecked, () => [unchecked && element("p", { dir: "auto" }, unchecked)]);
  draw(citations, [turn.answer?.citations, turn.answer?.unsupported, turn.answer?.background], () =>
    citationList(turn.answer),
  );
  draw(choices, [turn.state, isLast], () => (turn.state === "done" ? choicesAfter(turn, isLast) : []));
  draw(status, [turn.state, turn.progress, turn.sources?.unread, turn.problem && view.allSitesAllowed, isLast], () => [
    turn.progress && progressBar(turn.progress),
    turn.sources?.unread &&
      element("p", { className: "unread" }, `Not read yet, so not searched: ${turn.sources.unread}.`),
    turn.cutShort && element("p", {}, "Cut short: the answer grew too long, or began to repeat itself."),
    turn.state === "stopped" &&
      element("p", {}, "Stopped. ", isLast && button("Try again", () => send({ type: "retry" }), "link")),
    turn.problem && (isLast ? problemCard(turn.problem, view) : element("p", {}, turn.problem.message)),
    turn.state !== "working" &&
      turn.answer &&
      turn.sources?.passages.length !== 0 &&
      turn.sources &&
      seenByModel(turn.sources),
  ]);
}

/** @param {Turn} turn @param {boolean} isLast */
function choicesAfter({ id: turnId, question, answer, length, mode }, isLast) {
  if (question === null && isLast) {
    const others = LENGTHS.filter(([each]) => each !== length);
    return others.map(([length, label]) => button(label, () => send({ type: "summarize", length })));
  }
  if (!answer?.not_found) return [];
  return [mode !== "anyway" && button("Answer anyway", () => send({ type: "ask-again", mode: "anyway", turnId }))];
}

/** @param {Answer} answer */
function answerElement({ html, citations, unsupported }) {
  const made = fromHost("div", html);
  made.dataset.role = "answer";
  made.className = "prose";
  for (const mark of /** @type {NodeListOf<HTMLElement>} */ (made.querySelectorAll("[data-cite]"))) {
    const quote = citations[Number(mark.dataset.cite) - 1];
    mark.title = quote.find;
    mark.onclick = () => send({ type: "show", quote });
  }
  for (const mark of /** @type {NodeListOf<HTMLButtonElement>} */ (made.querySelectorAll("[data-unsupported]"))) {
    const quote = unsupported[Number(mark.dataset.unsupported) - 1];
    mark.title = `${mark.ariaLabel}.${quote ? " Click to see the closest one." : ""}`;
    mark.disabled = !quote;
    if (quote) mark.onclick = () => send({ type: "show", quote });
  }
  return made;
}

/** @param {Answer | undefined} answer */
function citationList(answer) {
  const mark = element("span", { className: "unsupported", ariaHidden: "true" });
  const hint = answer?.unsupported.some(Boolean) ? " Click the mark for the closest." : "";
  return [
    ...(answer?.citations ?? []).map((quote, nth) => quoteButton(quote, nth + 1)),
    Boolean(answer?.unsupported.length) && element("p", {}, mark, `No passage confirms all of this.${hint}`),
    answer?.background &&
      element("p", { className: "background" }, "Background: what has no citation is the model's own knowledge."),
  ];
}

/** @param {Sources} sources */
function seenByModel(sources) {
  const summary = element("summary", {}, coverageText(sources) || "Closest passages");
  return element("details", {}, summary, ...sources.passages.map((quote) => quoteButton(quote)));
}

/** @param {Sources} sources */
export function coverageText({ coverage, unread, seen_by_model: seen }) {
  if (!seen) return "";
  const share = coverage >= 1 ? "all" : coverage < 0.01 ? "under 1%" : `${Math.min(Math.round(coverage * 100), 99)}%`;
  return `The model saw ${share} of the ${unread ? "pages read by then" : "text"}`;
}

/** @param {Quote} quote @param {number} [number] */
function quoteButton(quote, number) {
  return element(
    "button",
    { type: "button", className: "quote", title: "Show in the page", onclick: () => send({ type: "show", quote }) },
    number !== undefined && element("span", { className: "number" }, String(number)),
    Object.assign(fromHost("span", quote.html), { className: "words" }),
    quote.page !== null && element("span", { className: "page" }, `p. ${quote.page_label}`),
  );
}
