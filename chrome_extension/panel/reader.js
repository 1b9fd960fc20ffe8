// The reader view's controls, and the state of the job behind it.
import { button, byId, draw, element, paragraph, progressBar, saveMarkdown } from "./dom.js";
import { drawPages } from "./pages.js";
import { problemCard } from "./states.js";
import { toast } from "./toast.js";
import { call, readerOf, send } from "./worker-link.js";

/** @import {Reading, View} from "../types.js" */

const range = /** @type {HTMLInputElement} */ (byId("range"));
const cancel = button("Cancel", () => send({ type: "stop-reading" }), "link");
const status = element("div", {});
/** @type {View | null} */
let current = null;

byId("reading").append(status, cancel);
byId("range-form").addEventListener("submit", (event) => {
  event.preventDefault();
  send({ type: "read-pages", range: range.value });
});
byId("show-chat").onclick = () => send({ type: "switch", toReader: false });
byId("show-reader").onclick = () => send({ type: "switch", toReader: true });
byId("save").onclick = () => save().catch(toast);
byId("widen").onclick = () => chrome.tabs.create({ url: `panel/panel.html?reader=${current?.tab.id}` });

/** @param {View} view @returns {boolean} Whether the reader view is on screen. */
export function drawReader(view) {
  const { conversation, besideReader, tab } = view;
  const { document: read, reading } = conversation ?? {};
  const isShown = readerOf !== null || (Boolean(conversation?.showsReader) && !besideReader);
  if (reading?.id !== current?.conversation?.reading?.id) range.value = reading?.range ?? "";
  current = view;
  range.placeholder = `1-${read?.pages}`;
  byId("views").hidden = !read?.pages || readerOf !== null || besideReader;
  byId("show-chat").ariaPressed = String(!isShown);
  byId("show-reader").ariaPressed = String(isShown);
  byId("reader").hidden = !isShown;
  byId("chat").hidden = isShown;
  byId("reader-tools").hidden = !isShown || !read?.pages;
  byId("range-form").hidden = read?.pages === 1;
  byId("widen").hidden = readerOf !== null || tab.incognito;
  drawStatus(reading, isShown);
  const problem = reading?.problem;
  draw(byId("reader-state"), [reading?.id, problem, view.allSitesAllowed, !conversation], () => [
    problem && problemCard(problem, view, () => send({ type: "retry" })),
    !conversation && paragraph("The tab that this document came from has closed or moved on."),
  ]);
  if (isShown) drawPages(conversation);
  return isShown;
}

/** @param {Reading | undefined} reading @param {boolean} inReader */
function drawStatus(reading, inReader) {
  const { state, progress, problem, byRestart, numbers = [], read = [] } = reading ?? {};
  const hasEnded = state === "stopped" || (state === "failed" && !inReader && numbers.length > 0);
  byId("reading").hidden = state !== "working" && !hasEnded;
  cancel.hidden = state !== "working";
  const done = numbers.length ? ` after ${new Set(read).size} of ${numbers.length} pages` : "";
  const resume = () => send({ type: "read-pages", range: reading?.range ?? "" });
  draw(status, [reading?.id, state, progress, done], () => [
    progress && progressBar(progress),
    hasEnded &&
      element(
        "p",
        {},
        `${problem?.message ?? `Stopped${done}${byRestart ? ": Sidelight restarted" : ""}.`} `,
        button("Resume", resume, "link"),
      ),
  ]);
}

async function save() {
  const reading = current?.conversation?.reading;
  const { name, markdown, missing } = await call({ type: "export", pages: reading?.range ?? "" });
  saveMarkdown(name, markdown);
  if (missing) toast(`Saved without ${missing}, not read yet.`);
}
