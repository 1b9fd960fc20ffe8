// Keeps the reader view's pages in step with the job that reads them.
import { byId } from "./dom.js";
import { PageView } from "./page-view.js";
import { toast } from "./toast.js";
import { call } from "./worker-link.js";

/** @import {Conversation, Quote, ReadPage} from "../types.js" */

const PAGES_AT_ONCE = 8;
const reader = byId("reader");
const list = byId("pages");
/** @type {Map<number, PageView>} */
const views = new Map();
/** @type {Set<number>} Replaced when the document or the range changes. */
let outdated = new Set();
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
    outdated = new Set();
  }
  // The first pages were shown before later ones could tell their running heads from their text.
  const opening = now.state === "done" && shown.state === "working" ? reading?.numbers.slice(0, PAGES_AT_ONCE) : [];
  const taken = now.job === shown.job && !isOther ? shown.taken : 0;
  for (const number of [...(reading?.read.slice(taken) ?? []), ...(opening ?? [])]) outdated.add(number);
  shown = now;
  if (now.key) loadOutdated().catch((error) => error.code === "replaced" || toast(error));
}

/** @param {Quote} quote */
export async function citeInReader({ page, box }) {
  if (page === null) return;
  const { key } = shown;
  const { pages } = await call({ type: "show_pages", numbers: [page] });
  if (key === shown.key) await fill(pages[0]).cite(box);
}

async function loadOutdated() {
  if (loading) return;
  loading = true;
  try {
    // While the reader is hidden, the panel may be showing another tab.
    while (outdated.size && !reader.hidden) await loadSomeOf(outdated);
  } finally {
    loading = false;
  }
}

/** Pages that fail to come are asked for again at the next change. @param {Set<number>} owed */
async function loadSomeOf(owed) {
  const numbers = [...owed].slice(0, PAGES_AT_ONCE);
  for (const number of numbers) owed.delete(number);
  try {
    const { pages } = await call({ type: "show_pages", numbers });
    if (owed === outdated) pages.forEach(fill);
  } catch (error) {
    for (const number of numbers) owed.add(number);
    if (owed === outdated) throw error;
  }
}

/** @param {ReadPage} page */
function fill(page) {
  const { number } = page;
  const view = views.get(number) ?? new PageView(number);
  if (!views.has(number)) {
    const next = views.get(Math.min(...[...views.keys()].filter((other) => other > number)));
    list.insertBefore(view.element, next?.element ?? null);
    views.set(number, view);
  }
  view.fill(page);
  return view;
}
