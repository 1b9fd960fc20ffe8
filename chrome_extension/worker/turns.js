// Runs summaries and questions: captures the tab, asks the host, and records what comes back.

import { act } from "./acting.js";
import { request } from "./host.js";
import { dropTurns, keeping, resume } from "./kept.js";
import { checkHost } from "./model.js";
import { loadModels, prepare, stopPreparingOthers } from "./prepare.js";
import { asProblem } from "./problems.js";
import { keepReading } from "./reader.js";
import { save } from "./session.js";
import { announce, conversationFor, conversations, earlierTurns } from "./state.js";
import { openSubject, requestAbout } from "./subject.js";

/** @import {Asked, Conversation, Length, Mode, Turn} from "../types.js" */
/** @typedef {{tabId: number, conversation: Conversation, turn: Turn, signal: AbortSignal}} Job */

/** @type {Map<number, {conversation: Conversation, turn: Turn, controller: AbortController}>} */
const running = new Map();

/**
 * Summarises the tab. With no length named, a summary that this very content has already will do.
 * @param {number} tabId @param {Length} [length] @param {boolean} [anew]
 */
export async function summarize(tabId, length, anew = Boolean(length)) {
  const conversation = conversationFor(tabId, await chrome.tabs.get(tabId));
  conversation.showsReader = false;
  if (conversation.turns.at(-1)?.state === "working" && !length) return save(tabId);
  stopSummaries();
  const last = conversation.turns.at(-1);
  if (last?.question === null && (length || last.state !== "done")) dropTurns(conversation, [last]);
  await run(tabId, conversation, { question: null, selection: null, length }, async (job) => {
    const { key } = await readTab(job);
    const { digest } = await request({ type: "text_digest", document: key }, job);
    const before = conversation.turns.at(-2); // it may have come from the history just now
    if (before?.question === null && before.state !== "done") dropTurns(conversation, [before]);
    const earlier = conversation.turns.findLast(({ question, state }) => question === null && state === "done");
    update(job.turn, { digest });
    if (digest === earlier?.digest && !anew) dropTurns(conversation, [job.turn]);
    else await stream(job, { type: "summarize", length, language: navigator.language });
  });
}

/** @param {number} tabId @param {Asked} asked */
export async function ask(tabId, asked) {
  if (asked.action) return act(tabId, asked);
  const { question, mode, selection: about } = asked;
  const conversation = conversationFor(tabId, await chrome.tabs.get(tabId));
  conversation.showsReader = false;
  const selection = about === undefined ? conversation.selection : about;
  await run(tabId, conversation, { ...asked, selection }, async (job) => {
    await readTab(job);
    const earlier = earlierTurns(conversation.turns.filter((turn) => !mode || turn.question !== question));
    await stream(job, { type: "ask", question, earlier, selection, mode });
  });
}

/** Answers a turn's question again in another way; by default, the last turn's. @param {number} tabId @param {Mode} mode @param {string} [turnId] */
export async function askAgain(tabId, mode, turnId) {
  const turn = conversations.get(tabId)?.turns.findLast(({ id, scope }) => (turnId ? id === turnId : !scope));
  if (!turn?.question) return summarize(tabId, "everything");
  return ask(tabId, { question: turn.question, mode, selection: turn.selection });
}

/** A summary gives way to whatever the user asks for next. @param {number} [onlyTab] */
export function stopSummaries(onlyTab) {
  for (const [tabId, { conversation, turn }] of running) {
    if (turn.question !== null || tabId !== (onlyTab ?? tabId)) continue;
    stop(tabId);
    // It may only have been checking whether the page has changed.
    if (turn.kept === undefined) dropTurns(conversation, [turn]);
  }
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
 * @param {Pick<Turn, "question" | "selection"> & Partial<Turn>} asked
 * @param {(job: Job) => Promise<void>} work
 */
export async function run(tabId, conversation, asked, work) {
  stopSummaries();
  stop(tabId);
  stopPreparingOthers(tabId);
  const progress = {
    stage: "reading",
    message: asked.scope ? "Starting" : conversation.attachment ? "Reading" : "Reading this tab",
    fraction: null,
  };
  /** @type {Turn} */
  const turn = { id: crypto.randomUUID(), ...asked, state: "working", progress };
  const controller = new AbortController();
  running.set(tabId, { conversation, turn, controller });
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
  if (turn.state === "done" && !asked.scope) {
    prepare(tabId);
    keepReading(tabId, conversation);
  }
  await checkHost();
}

/** @param {Job} job */
async function readTab({ tabId, conversation, signal }) {
  const [read] = await Promise.all([openSubject(tabId, conversation, signal), resume(tabId, conversation)]);
  return read;
}

/** @param {Job} job @param {object} message */
async function stream(job, message) {
  const { tabId, conversation, turn, signal } = job;
  const kept = { ...message, ...(await keeping(job)) };
  finish(turn, await requestAbout(tabId, conversation, kept, { signal, onReply: recorderFor(turn) }));
}

/** @param {Turn} turn @param {any} done */
export function finish(turn, done) {
  update(turn, { cutShort: done.cut_short, kept: Boolean(done.kept), storeNotice: done.store_notice });
}

/** @param {Turn} turn @returns {(reply: any) => void} */
export function recorderFor(turn) {
  return (reply) => {
    if (reply.type === "progress") update(turn, { progress: reply });
    else if (reply.type === "sources") update(turn, { sources: reply });
    else if (reply.type === "text") update(turn, { answer: reply, progress: null });
    else if (reply.type === "best_passage") update(turn, { bestPassage: reply.quote });
    else if (reply.type === "key_sentences") {
      update(turn, { keySentences: reply.quotes });
      loadModels(); // so that the first question does not wait for the ranking model
    }
  };
}

/** @param {Turn} turn @param {Partial<Turn>} change */
export function update(turn, change) {
  if (turn.state !== "working") return;
  Object.assign(turn, change);
  announce();
}
