// The sources that stand beside the page, and what keeps any of them from being read.
import { focusBox } from "./attention.js";
import { button, byId, draw, element, paragraph, passwordForm } from "./dom.js";
import { toast } from "./toast.js";
import { send } from "./worker-link.js";

/** @import {AddedSource, Problem, View} from "../types.js" */

/** @param {View} view */
export function drawChips({ conversation, moved }) {
  const sources = (!moved && conversation?.also) || [];
  const shown = sources.map(({ id, name, isReading, isCopy, problem }) => [id, name, isReading, isCopy, !problem]);
  draw(byId("chips"), shown, () => [
    sources.length > 0 && element("ul", { ariaLabel: "Added sources" }, ...sources.map(chip)),
    sources.length > 0 && button("Compare", compare, "primary"),
  ]);
  const failed = sources.find(({ problem }) => problem);
  draw(byId("source-problem"), [failed?.id, failed?.problem], () => [
    failed?.problem &&
      element(
        "div",
        { className: "card" },
        element("strong", { dir: "auto" }, failed.name),
        paragraph(failed.problem.message),
        remedy(failed.id, failed.problem),
      ),
  ]);
}

function compare() {
  send({ type: "dismiss-selection" });
  send({ type: "ask", question: "Compare these sources." });
}

/** @param {AddedSource} source */
function chip({ id, name, isReading, isCopy, problem }) {
  const state = problem ? "not read" : isReading ? "reading…" : isCopy && "as last read";
  const remove = button("×", () => {
    send({ type: "remove-source", id });
    focusBox();
  });
  return element(
    "li",
    { className: problem ? "failed" : "", title: isCopy ? `${name}: its tab is closed or shows another page` : name },
    element("span", { dir: "auto" }, name),
    state && element("small", {}, state),
    Object.assign(remove, { ariaLabel: `Remove ${name}`, title: "Remove" }),
  );
}

/** @param {string} id @param {Problem} problem */
function remedy(id, { code, origin }) {
  /** @param {string} [password] */
  function again(password) {
    send({ type: "read-source", id, password });
    focusBox();
  }
  if (origin) return button("Allow access", () => chrome.permissions.request({ origins: [origin] }).catch(toast));
  return code === "password_needed" ? passwordForm(again) : button("Try again", () => again());
}
