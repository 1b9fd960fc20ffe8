// Runs the job that reads a PDF's pages properly, for the reader view and for later questions.
import { asProblem } from "./problems.js";
import { save } from "./session.js";
import { announce, conversations, hasMoved } from "./state.js";
import { openSubject, requestAbout } from "./subject.js";

/** @import {Conversation, Reading} from "../types.js" */

// Drawing after every page would take the cores from the reading.
const PAGES_SHOWN_SINGLY = 4;
const MS_BETWEEN_GROUPS = 400;

/** @type {Map<number, {reading: Reading, controller: AbortController}>} */
const running = new Map();

/** The host skips pages that it has finished, so this also resumes. @param {number} tabId @param {string} [range] */
export async function readPages(tabId, range) {
  const conversation = conversations.get(tabId);
  if (!conversation) return;
  stopReading(tabId);
  const before = conversation.reading;
  /** @type {Reading} */
  const reading = {
    id: crypto.randomUUID(),
    range: range ?? before?.range ?? "",
    state: "working",
    numbers: before?.numbers ?? [],
    read: [],
    progress: { stage: "reading", message: "Opening", fraction: null },
  };
  const controller = new AbortController();
  const { signal } = controller;
  running.set(tabId, { reading, controller });
  conversation.reading = reading;
  save(tabId);

  /** @type {number | undefined} */
  let showing;
  function show() {
    showing = undefined;
    save(tabId); // so that the pages stay on screen if the worker is ended
  }

  /** @param {any} reply */
  function onReply(reply) {
    if (reply.type === "progress") reading.progress = reply;
    else if (reply.type === "range") reading.numbers = reply.numbers;
    else if (reply.type === "pages_read") reading.read.push(...reply.numbers);
    if (reading.read.length <= PAGES_SHOWN_SINGLY) show();
    else if (!showing) showing = setTimeout(show, MS_BETWEEN_GROUPS);
  }

  try {
    const known = hasMoved(conversation, await chrome.tabs.get(tabId)) && conversation.document;
    const { key, pages } = known || (await openSubject(tabId, conversation, signal));
    reading.documentKey = key;
    if (pages)
      await requestAbout(tabId, conversation, { type: "read_pages", pages: reading.range }, { signal, onReply });
    reading.state = "done";
  } catch (error) {
    if (!signal.aborted) Object.assign(reading, { state: "failed", problem: asProblem(error) });
  }
  reading.progress = null;
  if (running.get(tabId)?.reading === reading) running.delete(tabId);
  save(tabId);
}

/** Starts on a PDF's pages, unless the user has already run or stopped that. @param {number} tabId @param {Conversation} conversation */
export function keepReading(tabId, conversation) {
  const { document, reading } = conversation;
  const isNew = reading?.documentKey !== document?.key && reading?.state !== "working";
  if (document?.pages && isNew && conversations.get(tabId) === conversation) readPages(tabId, "");
}

/** @param {number} tabId */
export function stopReading(tabId) {
  const job = running.get(tabId);
  if (!job) return;
  running.delete(tabId);
  job.controller.abort();
  Object.assign(job.reading, { state: "stopped", progress: null });
  announce();
}
