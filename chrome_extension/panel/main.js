// The side panel and the popup: one page that draws whatever view the worker sends.
import { drawComposer, focusBox } from "./composer.js";
import { byId, draw } from "./dom.js";
import { drawModel } from "./model.js";
import { setUpOptions } from "./options.js";
import { drawSource } from "./source.js";
import { movedBanner, startCard } from "./states.js";
import { drawTurns } from "./turns.js";
import { connect } from "./worker-link.js";

/** @import {View} from "../types.js" */

const TOAST_MS = 4000;
const isPopup = new URLSearchParams(location.search).has("popup");
const scroller = /** @type {HTMLElement} */ (document.querySelector("main"));
let latestTurn = "";
let wasWorking = false;
let toastTimer = 0;

/** @param {View} view */
function drawView(view) {
  const wasAtEnd = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 40;
  const { conversation, moved, tab, allSitesAllowed, host } = view;
  const isEmpty = !conversation?.turns.length && !conversation?.selection;
  // Only a conversation that was read is worth keeping on screen once its page is gone.
  const startsAfresh = isEmpty || (moved && !conversation?.document);
  const shown = startsAfresh ? { ...view, conversation: null, moved: false } : view;
  drawSource(shown);
  draw(byId("banner"), [shown.moved, Boolean(tab.url), allSitesAllowed], () => [shown.moved && movedBanner(view)]);
  draw(byId("state"), [startsAfresh, tab.url, allSitesAllowed, host.problem], () => [startsAfresh && startCard(view)]);
  drawTurns(byId("turns"), shown);
  drawComposer(shown);
  drawModel(host);

  const last = shown.conversation?.turns.at(-1);
  const article = last && document.getElementById(last.id);
  // Follows a streaming answer, but never past its beginning, and not once the user has scrolled away.
  if (article && (last.id !== latestTurn || (wasAtEnd && wasWorking))) {
    const top = article === article.parentElement?.firstChild ? 0 : article.offsetTop - scroller.offsetTop - 12;
    if (last.id !== latestTurn || top > scroller.scrollTop) scroller.scrollTop = top;
  }
  latestTurn = last?.id ?? "";
  wasWorking = last?.state === "working";
}

/** @param {string} text */
function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), TOAST_MS);
}

document.documentElement.classList.toggle("popup", isPopup);
setUpOptions();
connect((update) => {
  if (update.type === "view") drawView(update.view);
  else if (update.type === "toast") toast(update.text);
  else focusBox();
}, isPopup);
focusBox();
