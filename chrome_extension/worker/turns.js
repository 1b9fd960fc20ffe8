// Runs summaries and questions: captures the tab, asks the host, and records what comes back.
import { checkHost } from "./model.js";
import { asProblem } from "./problems.js";
import { keepReading } from "./reader.js";
import { announce, conversationFor, conversations, save } from "./state.js";
import { openSubject, requestAbout } from "./subject.js";

/** @import {Conversation, SelectedText, Turn} from "../types.js" */
/** @typedef {{tabId: number, conversation: Conversation, turn: Turn, signal: AbortSignal}} Job */

/** @type {Map<number, {turn: Turn, controller: AbortController}>} */
const running = new Map();

/** Summarises the tab, unless this very content has a summary already. @param {number} tabId */
export async function summarize(tabId) {
  const conversation = conversationFor(tabId, await chrome.tabs.get(tabId));
  conversation.showsReader = false;
  if (conversation.turns.at(-1)?.state === "working") return save(tabId);
  stopSummaries();
  const earlier = conversation.turns.findLast(({ question, state }) => question === null && state === "done");
  if (conversation.turns.at(-1)?.state !== "done" && conversation.turns.at(-1)?.question === null) {
    conversation.turns.pop();
  }
  await run(tabId, conversation, null, null, async (job) => {
    const { key } = await readTab(job);
    if (key === earlier?.documentKey) conversation.turns = conversation.turns.filter((turn) => turn !== job.turn);
    else await stream(job, { type: "summarize" });
  });
}

/** @param {number} tabId @param {string} question @param {SelectedText | null} [about] */
export async function ask(tabId, question, about) {
  stopSummaries();
  const conversation = conversationFor(tabId, await chrome.tabs.get(tabId));
  conversation.showsReader = false;
  const selection = about === undefined ? conversation.selection : about;
  const earlier = conversation.turns
    .filter(({ state }) => state === "done")
    .map((turn) => ({ question: turn.question, answer: turn.answer?.text ?? "" }));
  await run(tabId, conversation, question, selection, async (job) => {
    await readTab(job);
    await stream(job, { type: "ask", question, earlier, selection });
  });
}

/** Runs the last turn again if it failed or was stopped. @param {number} tabId */
export async function retry(tabId) {
  const turns = conversations.get(tabId)?.turns ?? [];
  const last = turns.at(-1);
  if (!last?.question || last.state === "done") return summarize(tabId);
  turns.pop();
  return ask(tabId, last.question, last.selection);
}

/** A summary gives way to whatever the user asks for next. @param {number} [onlyTab] */
export function stopSummaries(onlyTab) {
  for (const [tabId, { turn }] of running) if (turn.question === null && tabId === (onlyTab ?? tabId)) stop(tabId);
}

/** @param {number} tabId */
export function stop(tabId) {
  const job = running.get(tabId);
  if (!job) return;
  running.delete(tabId);
  job.controller.abort();
  update(job.turn, { state: "stopped", progress: null });
}

/**
 * @param {number} tabId @param {Conversation} conversation
 * @param {string | null} question @param {SelectedText | null} selection
 * @param {(job: Job) => Promise<void>} work
 */
async function run(tabId, conversation, question, selection, work) {
  stop(tabId);
  const progress = {
    stage: "reading",
    message: conversation.attachment ? "Reading" : "Reading this tab",
    fraction: null,
  };
  /** @type {Turn} */
  const turn = { id: crypto.randomUUID(), question, selection, state: "working", progress };
  const controller = new AbortController();
  running.set(tabId, { turn, controller });
  conversation.turns.push(turn);
  save(tabId);
  try {
    await work({ tabId, conversation, turn, signal: controller.signal });
    update(turn, { state: "done", progress: null });
  } catch (error) {
    if (!controller.signal.aborted) update(turn, { state: "failed", progress: null, problem: asProblem(error) });
  }
  if (running.get(tabId)?.turn === turn) running.delete(tabId);
  save(tabId);
  if (turn.state === "done") keepReading(tabId, conversation);
  await checkHost();
}

/** @param {Job} job */
async function readTab({ tabId, conversation, turn, signal }) {
  const read = await openSubject(tabId, conversation, signal);
  update(turn, { documentKey: read.key });
  return read;
}

/** @param {Job} job @param {object} message */
async function stream(job, message) {
  const { tabId, conversation, turn, signal } = job;
  const done = await requestAbout(tabId, conversation, message, { signal, onReply: recorderFor(turn) });
  update(turn, { cutShort: done.cut_short });
}

/** @param {Turn} turn @returns {(reply: any) => void} */
function recorderFor(turn) {
  return (reply) => {
    if (reply.type === "progress") update(turn, { progress: reply });
    else if (reply.type === "sources") update(turn, { sources: reply });
    else if (reply.type === "text") update(turn, { answer: reply, progress: null });
    else if (reply.type === "key_sentences") update(turn, { keySentences: reply.quotes });
  };
}

/** @param {Turn} turn @param {Partial<Turn>} change */
function update(turn, change) {
  if (turn.state !== "working") return;
  Object.assign(turn, change);
  announce();
}
