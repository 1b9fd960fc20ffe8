// Carries out what a panel asks for.
import { act } from "./acting.js";
import { changeSources } from "./added-sources.js";
import { attach, detach, openInReader, readScreenshots } from "./attachments.js";
import { passageGone } from "./citations.js";
import { serveHistory, startAfresh } from "./history.js";
import { request } from "./host.js";
import { checkHost, getModel, stopDownload } from "./model.js";
import { loadModels, prepareForTyping } from "./prepare.js";
import { asProblem, Failure } from "./problems.js";
import { openWithAnswers, showQuote } from "./quotes.js";
import { keepReading, readPages, stopReading } from "./reader.js";
import { parse, redo, retryLast, sendLine } from "./scopes.js";
import { restored, save } from "./session.js";
import { conversations, hostState } from "./state.js";
import { passwords, requestAbout } from "./subject.js";
import { ask, askAgain, stop, summarize } from "./turns.js";
import { runTask, takeToWeb } from "./web.js";

/** @import {Command, Conversation, Update} from "../types.js" */
/**
 * @typedef {object} Asker
 * @property {(update: Update) => void} reply
 * @property {((update: Update) => void) | undefined} toWideReader Set where a tab in front shows the reader view.
 */

/**
 * @param {number} tabId The tab that the panel was showing when the user acted.
 * @param {Command} command @param {Asker} asker
 */
export async function carryOut(tabId, command, asker) {
  await restored;
  const conversation = conversations.get(tabId);
  const tab = async () => ({ ...(await chrome.tabs.get(tabId)), id: tabId });
  switch (command.type) {
    case "summarize":
      return summarize(tabId, command.length);
    case "ask": {
      const { question, mode, scope: chosen, task } = command;
      if (task) return runTask(tabId, { question, chosen }, task);
      return mode ? ask(tabId, { question, mode }) : sendLine(tabId, { question, chosen });
    }
    case "act":
      return act(tabId, { action: command.action, question: command.question });
    case "add-sources":
    case "remove-source":
    case "read-source":
      return changeSources(tabId, command);
    case "preview": {
      const { line, scope: chosen } = command;
      const meaning = await parse(line, chosen).catch(() => null); // sending the line reports what is wrong
      return meaning && asker.reply({ type: "preview", line, chosen, meaning });
    }
    case "to-web":
      return takeToWeb(tabId, command);
    case "ask-about":
      attach(await tab(), { kind: "result", name: command.name, url: command.url });
      return summarize(tabId);
    case "open":
      return openWithAnswers(tabId, command.url);
    case "clear-caches":
      await request({ type: "clear_caches" });
      return asker.reply({ type: "toast", text: "Cached pages and searches are cleared." });
    case "ask-again":
      return askAgain(tabId, command.mode, command.turnId);
    case "typing":
      return command.scope === "page" ? prepareForTyping(tabId) : loadModels();
    case "stop":
      return stop(tabId);
    case "check-host":
      return checkHost();
    case "get-model":
      await getModel(command.kind);
      return command.kind === "vision" && hostState.hasVision && readAgain(tabId);
    case "stop-download":
      return stopDownload();
    case "attach":
      return openInReader(tabId, attach(await tab(), { kind: command.kind, name: command.name, url: command.url }));
    case "read-full-paper": {
      const { title: name = "", full_text: url = "" } = conversation?.document ?? {};
      attach(await tab(), { kind: "link", name, url });
      return summarize(tabId);
    }
    case "read-screenshots":
      return readScreenshots(await tab());
    case "detach":
      return detach(tabId);
    case "read-pages":
      return readPages(tabId, command.range);
    case "stop-reading":
      return stopReading(tabId);
    case "retry":
      return tryAgain(tabId, conversation);
    case "redo":
      return redo(tabId, command.turnId, command.question);
    case "new-conversation":
      return startAfresh(tabId);
    case "history":
    case "call": {
      const answer =
        command.type === "call" ? answerCall(tabId, conversation, command) : serveHistory(tabId, command.request);
      const outcome = await answer.then(
        (result) => ({ result }),
        (error) => ({ problem: asProblem(error) }),
      );
      return asker.reply({ type: "reply", callId: command.callId, ...outcome });
    }
  }
  if (!conversation) throw passageGone();
  switch (command.type) {
    case "unlock":
      passwords.set(conversation, command.password);
      return tryAgain(tabId, conversation);
    case "dismiss-selection":
      conversation.selection = null;
      return save(tabId);
    case "switch":
      conversation.showsReader = command.toReader;
      if (command.toReader) keepReading(tabId, conversation);
      return save(tabId);
    case "show":
      return showQuote(tabId, conversation, command.quote, asker);
  }
}

/** @param {number} tabId @param {Conversation | undefined} conversation @param {Command & {type: "call"}} call */
async function answerCall(tabId, conversation, { documentKey, request }) {
  if (!conversation || conversation.document?.key !== documentKey) {
    throw new Failure("replaced", "That document is no longer open.");
  }
  return requestAbout(tabId, conversation, request, new AbortController());
}

/** @param {number} tabId */
function readAgain(tabId) {
  return conversations.get(tabId)?.document?.needs_vision && readPages(tabId);
}

/** @param {number} tabId @param {Conversation | undefined} conversation */
function tryAgain(tabId, conversation) {
  return conversation?.showsReader ? openInReader(tabId, conversation) : retryLast(tabId);
}
