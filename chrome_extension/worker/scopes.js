// Sends a typed line where it belongs. The host reads the line; what the panel previewed plays no part.
import { request } from "./host.js";
import { conversationBeside, conversations, earlierTurns } from "./state.js";
import { ask, recorderFor, retry, run, stopSummaries, update } from "./turns.js";
import { runTask } from "./web.js";

/** @import {Asked, Line, Scope} from "../types.js" */

/** @type {Record<Scope, (tabId: number, asked: Asked, line: Line) => Promise<void>>} */
const ANSWERERS = {
  page: (tabId, asked) => ask(tabId, asked),
  web: (tabId, asked, { task }) => runTask(tabId, asked, /** @type {NonNullable<typeof task>} */ (task)),
  none: chat,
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

/** Runs the last turn again, whatever its scope. @param {number} tabId */
export function retryLast(tabId) {
  const turns = conversations.get(tabId)?.turns ?? [];
  const last = turns.at(-1);
  if (!last?.question || last.state === "done" || last.mode) return retry(tabId);
  turns.pop();
  const asked = { question: last.question, selection: last.selection, chosen: last.chosen };
  return last.task ? runTask(tabId, asked, last.task) : sendLine(tabId, asked);
}

/** @param {number} tabId @param {Asked} asked */
async function chat(tabId, asked) {
  const conversation = await conversationBeside(tabId);
  const message = { type: "chat", question: asked.question, earlier: earlierTurns(conversation.turns) };
  await run(tabId, conversation, { ...asked, selection: null, scope: "none" }, async ({ turn, signal }) => {
    update(turn, { cutShort: (await request(message, { signal, onReply: recorderFor(turn) })).cut_short });
  });
}
