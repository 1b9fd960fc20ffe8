// Draws the conversation.
import { isOwnWording } from "../selection-actions.js";
import { focusBox } from "./attention.js";
import { button, byId, draw, element, fromHost, progressBar } from "./dom.js";
import { drawQueries, drawResults, searchInTabButton, whereAndWhen } from "./findings.js";
import { taskLabel } from "./scopes.js";
import { problemCard, webProblemCard } from "./states.js";
import { turnActions } from "./turn-actions.js";
import { send } from "./worker-link.js";

/** @import {Answer, Length, Quote, Sources, Turn, View} from "../types.js" */

const PARTS = [
  "question",
  "queries",
  "key-sentences",
  "answer",
  "draft",
  "citations",
  "choices",
  "status",
  "results",
  "actions",
];
const LABELS = {
  anyway: "Answer anyway",
  everything: "Read everything",
  web: "Web",
  library: "Library",
  none: "No sources",
};
/** @type {[Length, string][]} */
const LENGTHS = [
  ["line", "One line"],
  ["points", "Key points"],
  ["sections", "By section"],
];

/** @type {WeakMap<Turn, string>} A turn that has not changed is the same object from one view to the next. */
const drawnFor = new WeakMap();

/** @param {HTMLElement} list @param {View} view */
export function drawTurns(list, view) {
  const turns = view.conversation?.turns ?? [];
  const ids = new Set(turns.map(({ id }) => id));
  for (const article of [...list.children]) if (!ids.has(article.id)) article.remove();
  let next = list.firstElementChild;
  for (const turn of turns) {
    const isLast = turn === turns.at(-1);
    const occasion = [isLast, view.host.searchEnabled, view.allSitesAllowed].join();
    const isThere = next?.id === turn.id;
    const parts = () => PARTS.map((className) => element("div", { className }));
    const article = isThere ? byId(turn.id) : list.insertBefore(element("article", { id: turn.id }, ...parts()), next);
    if (!isThere || drawnFor.get(turn) !== occasion) drawTurn(article, turn, isLast, view);
    drawnFor.set(turn, occasion);
    next = article.nextElementSibling;
  }
}

/** @param {HTMLElement} article @param {Turn} turn @param {boolean} isLast @param {View} view */
function drawTurn(article, turn, isLast, view) {
  const [question, queries, keySentences, answer, draft, citations, choices, status, results, actions] =
    article.children;
  // By its id, so that a double click asks once.
  const again = () => send({ type: "redo", turnId: turn.id });
  const isSummary = turn.question === null;
  article.dataset.state = turn.state;
  article.ariaBusy = String(turn.state === "working");
  article.classList.toggle("of-own-page", !turn.scope && Boolean(turn.sources) && !namesSources(turn, view));
  const label = turn.mode ?? turn.scope;
  draw(question, turn.id, () => [
    turn.selection && element("blockquote", { dir: "auto" }, turn.selection.text),
    turn.question && element("p", { dir: "auto" }, turn.question),
    label && !turn.action && element("small", {}, LABELS[label]),
    isOwnWording(turn.action) && element("small", {}, "The model's own wording, not checked"),
  ]);
  drawQueries(queries, turn, isLast);
  drawResults(results, turn, isLast);
  draw(actions, [turn.state, isLast], () => turnActions(turn, isLast));
  const quotes = turn.keySentences ?? (turn.bestPassage && !turn.answer?.not_found ? [turn.bestPassage] : []);
  draw(keySentences, quotes, () => [
    quotes.length > 0 && element("h2", {}, turn.keySentences ? "Key sentences" : "Best passage"),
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
  // A choice begins a new turn, which would leave the focus behind and out of sight.
  choices.addEventListener("click", focusBox);
  draw(choices, [turn.state, isLast, view.host.searchEnabled], () => [
    ...(turn.state === "done" ? choicesAfter(turn, isLast, view.host.searchEnabled) : []),
    turn.doubtful && button(taskLabel(turn.doubtful), () => send({ type: "to-web", turnId: turn.id })),
  ]);
  draw(status, [turn.state, turn.progress, turn.sources?.unread, turn.problem && view.allSitesAllowed, isLast], () => [
    turn.progress && progressBar(turn.progress),
    turn.sources?.unread &&
      element("p", { className: "unread" }, `Not read yet, so not searched: ${turn.sources.unread}.`),
    turn.cutShort && element("p", {}, "Cut short: the answer grew too long, or began to repeat itself."),
    turn.storeNotice && element("p", { className: "unread" }, turn.storeNotice),
    turn.state === "stopped" &&
      element(
        "p",
        {},
        turn.byRestart ? "Stopped: Sidelight restarted. " : "Stopped. ",
        isLast && button("Try again", again, "link"),
      ),
    turn.problem && !isLast && element("p", {}, turn.problem.message),
    turn.problem &&
      isLast &&
      (turn.scope ? webProblemCard(turn, turn.problem, view, again) : problemCard(turn.problem, view, again)),
    turn.state !== "working" &&
      turn.answer &&
      turn.sources?.passages.length !== 0 &&
      turn.sources &&
      seenByModel(turn.sources, coverageText(turn, view)),
  ]);
}

/** @param {Turn} turn @param {boolean} isLast @param {boolean} maySearch */
function choicesAfter({ id: turnId, question, answer, length, mode, scope, doubtful, findings }, isLast, maySearch) {
  if (scope) return [findings?.blocked && searchInTabButton(turnId, findings.blocked)];
  if (question === null && isLast) {
    const others = LENGTHS.filter(([each]) => each !== length);
    return others.map(([length, label]) => button(label, () => send({ type: "summarize", length })));
  }
  if (!answer?.not_found) return [];
  return [
    mode !== "anyway" && button("Answer anyway", () => send({ type: "ask-again", mode: "anyway", turnId })),
    maySearch &&
      doubtful?.type !== "search" &&
      button("Search the web", () => send({ type: "to-web", turnId, asSearch: true })),
  ];
}

/** @param {Answer} answer */
function answerElement({ html, citations, unsupported }) {
  const made = fromHost("div", html);
  made.dataset.role = "answer";
  made.className = "prose";
  for (const block of made.children) block.setAttribute("dir", "auto"); // a translation may mix directions
  for (const mark of /** @type {NodeListOf<HTMLElement>} */ (made.querySelectorAll("[data-cite]"))) {
    const quote = citations[Number(mark.dataset.cite) - 1];
    mark.title = quote.source ? `${quote.source.title}: ${quote.find}` : quote.find;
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

/** @param {Sources} sources @param {string} coverage */
function seenByModel(sources, coverage) {
  const summary = element("summary", {}, coverage || "Closest passages");
  return element("details", {}, summary, ...sources.passages.map((quote) => quoteButton(quote)));
}

/** A conversation opened from the history knows its quotes' source, which the header names already. @param {Turn} turn @param {View} view */
function namesSources({ scope, sources }, { conversation }) {
  const own = scope || conversation?.also?.length ? undefined : conversation?.attachment?.url;
  return Boolean(sources?.passages.some(({ source }) => source && source.url !== own));
}

/** @param {Turn} turn @param {View} view */
export function coverageText(turn, view) {
  if (!turn.sources?.seen_by_model) return "";
  const { coverage, unread } = turn.sources;
  const share = coverage >= 1 ? "all" : coverage < 0.01 ? "under 1%" : `${Math.min(Math.round(coverage * 100), 99)}%`;
  return `The model saw ${share} of the ${unread ? "pages read by then" : namesSources(turn, view) ? "sources" : "text"}`;
}

/** @param {Quote} quote @param {number} [number] */
function quoteButton(quote, number) {
  const { source } = quote;
  const words = Object.assign(fromHost("span", quote.html), { className: "words" });
  const origin =
    source &&
    element(
      "span",
      { className: "origin" },
      element("bdi", {}, source.title),
      element("span", {}, whereAndWhen(source)),
    );
  return element(
    "button",
    { type: "button", className: "quote", title: "Show in the page", onclick: () => send({ type: "show", quote }) },
    number !== undefined && element("span", { className: "number" }, String(number)),
    origin ? element("span", { className: "cited" }, origin, words) : words,
    quote.page !== null && element("span", { className: "page" }, `p. ${quote.page_label}`),
  );
}
