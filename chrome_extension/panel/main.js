// The side panel and the popup: one page that draws whatever view the worker sends.

import { announceAnswer, focusBox, keepingFocus } from "./attention.js";
import { drawComposer } from "./composer.js";
import { drawConversationMenu } from "./conversation-menu.js";
import { byId, draw } from "./dom.js";
import { acceptDrops } from "./files.js";
import { drawHistory } from "./history.js";
import { drawModel } from "./model.js";
import { setUpOptions } from "./options.js";
import { citeInReader } from "./pages.js";
import { drawReader } from "./reader.js";
import { showPreview } from "./scopes.js";
import { drawSource, subjectName } from "./source.js";
import { movedBanner, startCard } from "./states.js";
import { toast } from "./toast.js";
import { drawTurns } from "./turns.js";
import { connect, isPopup, readerOf } from "./worker-link.js";

/** @import {Quote, View} from "../types.js" */

const scroller = byId("chat");
let latestTurn = "";
let wasWorking = false;
/** @type {Quote | null} A citation that waits for the reader view to be drawn. */
let cited = null;

/** @param {View} view */
function drawView(view) {
  const wasAtEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 40;
  const { conversation, moved, tab, allSitesAllowed, host } = view;
  const isEmpty = !conversation?.turns.length && !conversation?.selection;
  // Only a conversation that was read is worth keeping on screen once its page is gone.
  const isKept = conversation?.document || conversation?.turns.some(({ scope }) => scope);
  const isGone = moved && (isEmpty || !isKept) && readerOf === null;
  const startsAfresh = isEmpty || isGone;
  const shown = isGone
    ? { ...view, conversation: null, moved: false }
    : { ...view, moved: moved && (!isKept || Boolean(conversation?.document)) };
  drawSource(shown);
  draw(byId("banner"), [shown.moved, Boolean(tab.url), allSitesAllowed], () => [
    shown.moved && readerOf === null && movedBanner(view),
  ]);
  draw(byId("state"), [startsAfresh, tab.url, allSitesAllowed, host.problem, subjectName(shown)], () => [
    startsAfresh && startCard(shown),
  ]);
  drawTurns(byId("turns"), shown);
  drawComposer(shown);
  drawModel(host);
  drawConversationMenu(shown);
  drawHistory(shown);
  if (drawReader(shown)) showCited();

  const last = shown.conversation?.turns.at(-1);
  const article = last && document.getElementById(last.id);
  // Follows a streaming answer, but never past its beginning, and not once the user has scrolled away.
  if (article && (last.id !== latestTurn || (wasAtEnd && wasWorking))) {
    const top = article === article.parentElement?.firstChild ? 0 : article.offsetTop - scroller.offsetTop - 12;
    if (last.id !== latestTurn || top > scroller.scrollTop) scroller.scrollTop = top;
  }
  announceAnswer(last);
  latestTurn = last?.id ?? "";
  wasWorking = last?.state === "working";
}

function showCited() {
  if (cited) citeInReader(cited).catch(toast);
  cited = null;
}

document.documentElement.classList.toggle("popup", isPopup);
document.documentElement.classList.toggle("wide", readerOf !== null);
setUpOptions();
acceptDrops();
connect((update) => {
  if (update.type === "view") keepingFocus(() => drawView(update.view));
  else if (update.type === "preview") showPreview(update);
  else if (update.type === "toast") toast(update.text);
  else if (update.type === "cite") {
    cited = update.quote;
    if (!byId("reader").hidden) showCited();
  } else focusBox();
}, isPopup);
focusBox();
