// Sends a typed line where it belongs. The host reads the line; what the panel previewed plays no part.
import { request } from "./host.js";
import { dropTurns, keeping } from "./kept.js";
import { Failure } from "./problems.js";
import { conversationBeside, conversations, earlierTurns, isOver } from "./state.js";
import { ask, finish, recorderFor, run, stop, stopSummaries, summarize } from "./turns.js";
import { runTask } from "./web.js";

/** @import {Asked, Line, Scope} from "../types.js" */

/** @type {Record<Scope, (tabId: number, asked: Asked, line: Line) => Promise<void>>} */
const ANSWERERS = {
  page: (tabId, asked) => ask(tabId, asked),
  web: (tabId, asked, { task }) => runTask(tabId, asked, /** @type {NonNullable<typeof task>} */ (task)),
  library: (tabId, asked) => askBeside("ask_library", "library", tabId, asked),
  none: (tabId, asked) => askBeside("chat", "none", tabId, asked),
};

/** @param {string} line @param {Scope} scope @returns {Promise<Line>} */
export function parse(line, scope) {
  const send = () => request({ type: "parse", line, scope });
  // It may be the first to learn that the host has gone, and asking again starts another.
  return send().catch((error) => (error.code === "host_exited" ? send() : Promise.reject(error)));
}

/** @param {number} tabId @param {Asked} asked */
export async function sendLine(tabId, asked) {
  stopSummaries();
  const { question, chosen = "page" } = asked;
  const line = await parse(question, chosen).catch(async (error) => {
    const scope = chosen === "page" ? undefined : chosen;
    await run(tabId, await conversationBeside(tabId), { selection: null, ...asked, scope }, () =>
      Promise.reject(error),
    );
  });
  if (line) await ANSWERERS[line.scope](tabId, { ...asked, doubtful: line.doubtful }, line);
}

/** Runs the last turn again if it failed or was stopped, whatever its scope. @param {number} tabId */
export function retryLast(tabId) {
  const last = conversations.get(tabId)?.turns.at(-1);
  return last && last.state !== "done" ? redo(tabId, last.id) : summarize(tabId);
}

/** Asks again, perhaps in other words. The turn and all after it give way. @param {number} tabId @param {string} turnId @param {string} [edited] */
export async function redo(tabId, turnId, edited) {
  const tab = await chrome.tabs.get(tabId);
  const conversation = conversations.get(tabId);
  const turn = conversation?.turns.find(({ id }) => id === turnId);
  if (!conversation || !turn) return;
  const staysHere = turn.scope || !isOver(conversation, tab);
  if (!staysHere && turn.state === "done") throw new Failure("moved", "Go back to that page to ask it again.");
  stop(tabId);
  if (staysHere) dropTurns(conversation, conversation.turns.slice(conversation.turns.indexOf(turn)));
  const { selection, mode, task, length } = turn;
  const question = edited ?? turn.question;
  if (!question) return summarize(tabId, length, Boolean(length) || turn.state === "done");
  if (turn.action && question === turn.question) return ask(tabId, { question, action: turn.action, selection });
  if (mode) return ask(tabId, { question, mode, selection });
  const asked = { question, selection, chosen: turn.chosen ?? turn.scope };
  return task && !edited ? runTask(tabId, asked, task) : sendLine(tabId, asked);
}

/** @param {"chat" | "ask_library"} type @param {"none" | "library"} scope @param {number} tabId @param {Asked} asked */
async function askBeside(type, scope, tabId, asked) {
  const conversation = await conversationBeside(tabId);
  await run(tabId, conversation, { ...asked, selection: null, scope }, async (job) => {
    const { turn, signal } = job;
    const message = {
      type,
      question: asked.question,
      ...(await keeping(job)),
      earlier: earlierTurns(conversation.turns),
    };
    finish(turn, await request(message, { signal, onReply: recorderFor(turn) }));
  });
}
