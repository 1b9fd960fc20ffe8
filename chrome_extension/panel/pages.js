// Keeps the reader view's pages in step with the job that reads them.
import { byId } from "./dom.js";
import { PageView } from "./page-view.js";
import { toast } from "./toast.js";
import { call } from "./worker-link.js";

/** @import {Conversation, Quote, ReadPage} from "../types.js" */

const PAGES_AT_ONCE = 8;
const list = byId("pages");
/** @type {Map<number, PageView>} */
const views = new Map();
/** @type {Set<number>} */
const outdated = new Set();
let shown = { key: "", range: "", job: "", taken: 0, state: "" };
let loading = false;

/** @param {Conversation | null} conversation */
export function drawPages(conversation) {
  const { reading, document } = conversation ?? {};
  const now = {
    key: document?.key ?? "",
    range: String(reading?.numbers),
    job: reading?.id ?? "",
    taken: reading?.read.length ?? 0,
    state: reading?.state ?? "",
  };
  const isOther = now.key !== shown.key || now.range !== shown.range;
  if (isOther) {
    const kept = new Set(now.key === shown.key ? reading?.numbers : []);
    for (const [number, view] of views) if (!kept.has(number) && views.delete(number)) view.element.remove();
    outdated.clear();
  }
  // The first pages were shown before later ones could tell their running heads from their text.
  const opening = now.state === "done" && shown.state === "working" ? reading?.numbers.slice(0, PAGES_AT_ONCE) : [];
  const taken = now.job === shown.job && !isOther ? shown.taken : 0;
  for (const number of [...(reading?.read.slice(taken) ?? []), ...(opening ?? [])]) outdated.add(number);
  shown = now;
  if (now.key) loadOutdated().catch(toast);
}

/** @param {Quote} quote */
export async function citeInReader({ page, box }) {
  if (page === null) return;
  await load([page]);
  await views.get(page)?.cite(box);
}

async function loadOutdated() {
  if (loading) return;
  loading = true;
  try {
    while (outdated.size) {
      const numbers = [...outdated].slice(0, PAGES_AT_ONCE);
      for (const number of numbers) outdated.delete(number);
      await load(numbers);
    }
  } finally {
    loading = false;
  }
}

/** @param {number[]} numbers */
async function load(numbers) {
  const { key } = shown;
  /** @type {{pages: ReadPage[]}} */
  const { pages } = await call({ type: "show_pages", numbers });
  if (key !== shown.key) return;
  for (const page of pages) viewOf(page.number).fill(page);
}

/** @param {number} number */
function viewOf(number) {
  const view = views.get(number) ?? new PageView(number);
  if (!views.has(number)) {
    const next = views.get(Math.min(...[...views.keys()].filter((other) => other > number)));
    list.insertBefore(view.element, next?.element ?? null);
    views.set(number, view);
  }
  return view;
}
