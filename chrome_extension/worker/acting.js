// Runs a selection action as a turn.
import { request } from "./host.js";
import { keeping } from "./kept.js";
import { asProblem } from "./problems.js";
import { conversationFor, earlierTurns } from "./state.js";
import { openSubject, requestAbout } from "./subject.js";
import { finish, recorderFor, run } from "./turns.js";

/** @import {Asked} from "../types.js" */

// Any other failure is that of a file, which may be locked.
const NOT_A_FILE = ["no_access", "restricted_page", "no_text", "capture_failed"];

/** @param {number} tabId @param {Asked} asked */
export async function act(tabId, asked) {
  const conversation = conversationFor(tabId, await chrome.tabs.get(tabId));
  conversation.showsReader = false;
  const { action, question, selection = conversation.selection } = asked;
  await run(tabId, conversation, { ...asked, selection }, async (job) => {
    const { turn, signal } = job;
    const unread = await openSubject(tabId, conversation, signal).then(() => null, asProblem);
    const kept = await keeping(job);
    const earlier = earlierTurns(conversation.turns);
    const message = { type: "act", action, question, selection, earlier, language: navigator.language, ...kept };
    const options = { signal, onReply: recorderFor(turn) };
    if (!unread) return finish(turn, await requestAbout(tabId, conversation, message, options));
    // With no address, the never-keep list cannot be checked.
    message.private ||= !kept.address || !NOT_A_FILE.includes(unread.code);
    finish(turn, await request(message, options));
  });
}
