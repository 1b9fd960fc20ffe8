// How these pages tell the user an outcome.

import { button, draw, element, paragraph } from "../panel/dom.js";
import { setupCommand } from "../setup-command.js";

/** @import {Problem} from "../types.js" */

/** A place for outcomes, which a screen reader announces. */
export function statusLine() {
  return element("div", { className: "outcome", role: "status" });
}

/** @param {HTMLElement} line @param {string} message @param {"" | "fault"} [tone] */
export function say(line, message, tone = "") {
  line.dataset.tone = tone;
  draw(line, message, () => [message && paragraph(message)]);
}

/** @param {HTMLElement} line @param {unknown} error */
export function sayFault(line, error) {
  say(line, /** @type {Error} */ (error).message, "fault");
}

/** Why the host cannot be used, with the way out. @param {Problem} problem @param {() => void} again */
export function hostFault({ code, message }, again) {
  const remedies = /** @type {Record<string, string>} */ ({
    host_missing:
      `Run \`${setupCommand()}\` in a terminal. ` +
      "If that command is not found, run `python3 install.py` in Sidelight's folder.",
  });
  return element(
    "div",
    { className: "card fault" },
    paragraph(message),
    code in remedies && paragraph(remedies[code]),
    button("Check again", again, "primary"),
  );
}
