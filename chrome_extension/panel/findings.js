// Draws what a web turn did: its queries, a query that waits for approval, and the results.
import { sitePattern } from "../addresses.js";
import { focusBox } from "./attention.js";
import { button, counted, draw, element, link, paragraph, submitOnEnter } from "./dom.js";
import { send } from "./worker-link.js";

/** @import {Findings, Result, SentQuery, Turn} from "../types.js" */

const STATES = { fetching: "Fetching", read: "Read", failed: "Dead", slow: "Slow", unneeded: "" };

/** @param {Element} target @param {Turn} turn @param {boolean} isLast */
export function drawQueries(target, { id, findings }, isLast) {
  const { queries = [], proposed, shortfall } = findings ?? {};
  draw(target, [queries, proposed, shortfall, proposed && isLast], () => [
    ...queries.map(queryLine),
    proposed && (isLast ? approval(id, proposed) : element("p", {}, "Nothing was sent.")),
    shortfall && element("p", { className: "shortfall" }, shortfall),
  ]);
}

/** Each row is redrawn by itself, so that focus survives the others' changes. @param {Element} target @param {Turn} turn @param {boolean} isLast */
export function drawResults(target, { findings, task, state }, isLast) {
  const results = findings?.results ?? [];
  draw(target, [results.length > 0, isLast], () => [
    results.length > 0 && element("details", { open: isLast }, element("summary", {}), element("ol", {})),
    isLast &&
      results.length > 0 &&
      task?.type === "more_links" &&
      button("Read these links", () => send({ type: "ask", question: "please expand", task: { type: "expand" } })),
  ]);
  const [summary, list] = target.querySelector("details")?.children ?? [];
  if (!list) return;
  const noun = task?.type === "search" ? "result" : task?.type === "more_links" ? "link" : "page";
  summary.textContent = counted(results.length, noun);
  results.forEach((result, nth) => {
    const row = list.children[nth] ?? list.appendChild(resultRow(result.url));
    const [title, snippet, facts] = row.children;
    const shown = result.state === "fetching" && state !== "working" ? undefined : result.state;
    title.textContent = result.title || result.url;
    snippet.textContent = result.detail || result.snippet || "";
    draw(facts.children[0], [result.published, shown], () => [
      element("span", {}, whereAndWhen(result)),
      shown && STATES[shown] && element("span", { className: `state ${shown}` }, STATES[shown]),
    ]);
  });
}

/** @param {Pick<Result, "site" | "published">} source */
export function whereAndWhen({ site, published }) {
  const isDay = /^\d{4}-\d\d-\d\d$/.test(published ?? "");
  const date = isDay ? new Date(`${published}T12:00`).toLocaleDateString("en", { dateStyle: "medium" }) : published;
  return [site, date].filter(Boolean).join(" · ");
}

/** Asks for access to the engine's site, which only a click may do. @param {string} turnId @param {NonNullable<Findings["blocked"]>} blocked */
export function searchInTabButton(turnId, { url, query }) {
  async function search() {
    if (await chrome.permissions.request({ origins: [sitePattern(url)] }))
      send({ type: "to-web", turnId, query, inTab: url });
  }
  return button(`Search ${new URL(url).hostname.replace(/^www\./, "")} in a tab`, search, "primary");
}

/** @param {SentQuery} query */
function queryLine({ text, time_range: range, backend, found, notes = [] }) {
  const facts = [range !== "none" && `past ${range}`, backend, found === 0 && "nothing found"].filter(Boolean);
  return element(
    "p",
    { className: "query" },
    "Query: ",
    element("q", { dir: "auto" }, text),
    ...facts.map((fact) => ` · ${fact}`),
    ...notes.map((note) => element("span", { className: "note" }, note)),
  );
}

/** @param {string} turnId @param {NonNullable<Findings["proposed"]>} proposed */
function approval(turnId, { query, borrowed }) {
  // It wraps, so that every word is in sight before it is approved.
  const input = element("textarea", { value: query.text, ariaLabel: "Query", required: true, dir: "auto" });
  submitOnEnter(input);
  /** @param {SubmitEvent} event */
  function onsubmit(event) {
    event.preventDefault();
    send({ type: "to-web", turnId, query: { ...query, text: input.value } });
    focusBox();
  }
  // Focus stays in the box: a second Enter there must not approve what the user has not seen.
  const form = element("form", { onsubmit }, input, element("button", { className: "primary" }, "Search"));
  const why = paragraph(`Nothing has been sent yet. It has words that you did not type: ${borrowed.join(", ")}.`);
  why.className = "aside";
  const card = element("div", { className: "card", role: "status" }, element("h2", {}, "Send this query?"), form, why);
  card.dataset.state = "proposed";
  return card;
}

/** @param {string} url */
function resultRow(url) {
  const title = link(url, () => send({ type: "open", url }));
  function askAbout() {
    send({ type: "ask-about", url, name: title.textContent ?? url });
    focusBox();
  }
  return element(
    "li",
    {},
    title,
    element("p", { className: "snippet", dir: "auto" }),
    element("div", { className: "facts" }, element("span", {}), button("Ask about this", askAbout, "link")),
  );
}
