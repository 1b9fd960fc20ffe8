// The settings page: draws whatever groups of settings the host describes.
import { button, byId, draw, element, paragraph } from "../panel/dom.js";
import { hostFault, say, sayFault, statusLine } from "./messages.js";
import { drawModelState, listModels, modelManager } from "./models.js";
import { settingRow } from "./setting.js";
import { call, watchHost } from "./worker-link.js";

/** @import {Field, Group} from "./types.js" */

/** @type {Map<string, ReturnType<typeof settingRow>>} */
const rows = new Map();
let shownState = "";

async function load() {
  /** @type {import("../types.js").Problem | null} */
  let problem = null;
  try {
    await listModels();
    // Last, so that nothing is saved between reading the values and showing them.
    const { groups, file } = await call({ type: "get_settings" });
    showGroups(groups);
    draw(byId("file"), file, () => [paragraph(`These are the settings of \`sidelight config\`, in \`${file}\`.`)]);
  } catch (error) {
    problem = /** @type {any} */ (error);
  }
  draw(byId("fault"), problem?.message, () => [problem && hostFault(problem, checkAgain)]);
  byId("form").hidden = Boolean(problem);
}

function checkAgain() {
  return call({ type: "check-host" }).then(load);
}

/** @param {Group[]} groups */
function showGroups(groups) {
  const fields = groups.flatMap((group) => [...group.fields, ...group.rare]);
  const keys = fields.map(({ key }) => key);
  draw(byId("contents"), keys, () => groups.map(({ id, title }) => element("a", { href: `#${id}-group` }, title)));
  draw(byId("groups"), keys, () => groups.map(section));
  for (const field of fields) rows.get(field.key)?.show(field);
}

/** @param {Group} group */
function section({ id, title, fields, rare }) {
  const more = element("summary", { ariaLabel: `More settings: ${title}` }, "More settings");
  return element(
    "section",
    { id: `${id}-group`, ariaLabel: title },
    element("h2", {}, title),
    id === "model" && modelManager,
    ...fields.map(row),
    id === "privacy" && cacheClearer(),
    rare.length > 0 && element("details", {}, more, ...rare.map(row)),
  );
}

/** @param {Field} field */
function row(field) {
  const made = settingRow(field, showGroups);
  rows.set(field.key, made);
  return made.node;
}

function cacheClearer() {
  const outcome = statusLine();
  function clear() {
    say(outcome, "Clearing…");
    call({ type: "clear_caches" }).then(
      () => say(outcome, "The caches are empty."),
      (error) => sayFault(outcome, error),
    );
  }
  const help = element(
    "p",
    { className: "help" },
    "Forget the PDF pages, web pages and search results kept for speed.",
  );
  return element("div", { className: "setting" }, help, element("div", {}, button("Clear caches", clear)), outcome);
}

watchHost((host) => {
  drawModelState(host);
  const state = JSON.stringify([host.model, host.problem, Boolean(host.download)]);
  if (state !== shownState) load();
  shownState = state;
});
// The command line may have changed something meanwhile.
addEventListener("focus", checkAgain);
addEventListener("beforeunload", () => {
  for (const { leave } of rows.values()) leave();
});
