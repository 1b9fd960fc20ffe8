// Runs searches and the other typed commands that reach the web.
import { request } from "./host.js";
import { dropTurns, keeping } from "./kept.js";
import { readResultsPage, readTabs } from "./opened-tabs.js";
import { announce, conversationBeside, conversations, earlierTurns, hasMoved } from "./state.js";
import { openAside } from "./subject.js";
import { finish, recorderFor, run } from "./turns.js";

/** @import {Asked, Command, Conversation, Findings, Task} from "../types.js" */
/** @import {Job} from "./turns.js" */

/** @type {WeakMap<Conversation, object>} The links seen so far: too many to send to the panel with every view. */
export const trails = new WeakMap();

/** @param {number} tabId @param {Asked} asked @param {Task} task */
export async function runTask(tabId, asked, task) {
  const conversation = await conversationBeside(tabId);
  const tab = await chrome.tabs.get(tabId);
  const subject = hasMoved(conversation, tab) ? null : conversation;
  const selection = (task.type === "search" && (asked.selection ?? subject?.selection)) || null;
  const context = {
    earlier: earlierTurns(conversation.turns),
    trail: trails.get(conversation),
    page_title: subject?.document?.title,
    selection: selection?.text,
  };
  /** @type {Findings} */
  const findings = { queries: [], results: [] };
  await run(tabId, conversation, { ...asked, doubtful: null, selection, scope: "web", task, findings }, async (job) => {
    const { upload, ...fromTabs } = await gather(job, task);
    const [recordAnswer, { turn, signal }] = [recorderFor(job.turn), job];
    /** @param {any} reply */
    function onReply(reply) {
      if (reply.type === "trail") trails.set(conversation, reply.trail);
      else if (record(findings, reply)) announce();
      else recordAnswer(reply);
    }
    const message = { ...task, ...context, ...fromTabs, ...(await keeping(job)) };
    finish(turn, await request(message, { signal, onReply, upload }));
  });
}

/**
 * Takes a turn's question to the web: with a query that the user approved, in a tab, or as the command that it may be.
 * @param {number} tabId @param {Command & {type: "to-web"}} command
 */
export async function takeToWeb(tabId, { turnId, query, inTab, asSearch }) {
  const conversation = conversations.get(tabId);
  const turn = conversation?.turns.find(({ id }) => id === turnId);
  if (!conversation || !turn?.question) return;
  if (turn.task && !turn.answer) dropTurns(conversation, [turn]);
  const { question, selection, chosen } = turn;
  const task = turn.task ?? (asSearch ? null : turn.doubtful) ?? { type: "search", question };
  await runTask(tabId, { question, selection, chosen }, { ...task, query, inTab });
}

/** What only the browser can get for a task. @param {Job} job @param {Task} task @returns {Promise<{upload?: Blob} & Record<string, unknown>>} */
async function gather(job, task) {
  if (task.inTab) return readResultsPage(job, task, task.inTab);
  if (task.type === "go_to") return { documents: await readTabs(job, task) };
  if (task.type !== "more_links") return {};
  const page = await openAside(job.tabId, job.signal, job.conversation).catch(() => null); // a tab may be closed to us
  return { document: page?.key };
}

/** @param {Findings} findings @param {any} reply @returns {boolean} Whether the reply was about the search. */
function record(findings, reply) {
  const { queries, results } = findings;
  const query = queries.at(-1);
  const known = (/** @type {{url: string}} */ { url }) => results.find((each) => each.url === url);
  switch (reply.type) {
    case "searching":
      queries.push(reply.query);
      break;
    case "results":
    case "picked":
      if (query) Object.assign(query, { backend: reply.backend, found: reply.results.length, notes: reply.failures });
      results.push(...reply.results.filter((/** @type {{url: string}} */ each) => !known(each)));
      break;
    case "fetch":
      if (!known(reply.result) && reply.result.state) results.push(reply.result);
      Object.assign(known(reply.result) ?? {}, reply.result);
      break;
    case "search_failed":
      if (query) query.notes = [reply.message];
      break;
    case "blocked":
      findings.blocked = { url: reply.url, query: { text: query?.text ?? reply.query, time_range: "none" } };
      break;
    case "proposed":
      findings.proposed = { query: reply.query, borrowed: reply.borrowed };
      break;
    case "shortfall":
      findings.shortfall = reply.message;
      break;
    default:
      return false;
  }
  return true;
}
