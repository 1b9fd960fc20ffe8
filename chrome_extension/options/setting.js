// One setting: checked as it is typed, and saved once the user is done, so that half an address is never in force.

import { button, draw, element, paragraph } from "../panel/dom.js";
import { pause } from "../pause.js";
import { controlFor } from "./controls.js";
import { say, sayFault, statusLine } from "./messages.js";
import { call } from "./worker-link.js";

/** @import {Field, Group} from "./types.js" */

const TYPING_PAUSE_MS = 200;

/** @param {Field} field @param {(groups: Group[]) => void} onSaved */
export function settingRow(field, onSaved) {
  const { key, label } = field;
  const control = controlFor(field);
  const isList = field.kind === "prompts";
  const outcome = Object.assign(statusLine(), { id: `${key}-outcome` });
  const notice = element("div", { className: "notice", role: "status", id: `${key}-notice` });
  const offers = element("div", { className: "offers" });
  const reset = Object.assign(button(field.secret ? "Remove" : "Reset", resetToDefault, "link"), {
    ariaLabel: `${field.secret ? "Remove" : "Reset"} ${label}`,
  });
  /** Counts edits, so that a late reply about an earlier one is dropped. */
  let edit = 0;
  let unsaved = false;
  let saving = Promise.resolve();

  /** @param {string} text */
  const showNotice = (text) => draw(notice, text, () => [text && paragraph(text)]);

  /** @param {Field} now */
  function show(now) {
    // A list of prompts has a Delete for each, and is too much to lose to one click.
    reset.hidden = isList || !(now.changed || unsaved);
    if (unsaved) return;
    control.show(now);
    showNotice(now.notice);
  }

  /** @param {string} message @param {boolean} [isFault] */
  function verdict(message, isFault = false) {
    if (!isList) control.node.ariaInvalid = String(isFault);
    if (isFault && !isList) reset.hidden = false;
    say(outcome, message.replace(`Cannot use ${key}:`, "Not saved:"), isFault ? "fault" : "");
  }

  async function check() {
    const mine = ++edit;
    unsaved = true;
    offers.replaceChildren();
    await pause(TYPING_PAUSE_MS);
    if (mine !== edit) return;
    const reply = await call({ type: "check_setting", key, value: control.read() }).catch((error) => error);
    if (mine !== edit) return;
    if (reply instanceof Error) return verdict(reply.message, true);
    verdict("Valid. Leave the field to save it.");
    showNotice(reply.notice);
  }

  /** @param {string | null} value */
  async function save(value) {
    const mine = ++edit;
    try {
      const { groups } = await call({ type: "set_setting", key, value });
      if (mine === edit) {
        unsaved = false;
        verdict(value === null ? "Back to the default." : "Saved.");
      }
      onSaved(groups);
    } catch (error) {
      if (mine === edit) verdict(/** @type {Error} */ (error).message, true);
    }
  }

  function commit() {
    unsaved = true;
    saving = save(control.read());
  }

  /** An edit that was undone sends no `change`. An emptied secret keeps its value: only Remove takes that away. */
  function leave() {
    if (!unsaved) return;
    if (!field.secret || control.read()) return commit();
    edit++;
    unsaved = false;
    verdict("");
  }

  function resetToDefault() {
    control.node.focus();
    offers.replaceChildren();
    saving = save(null);
  }

  async function test() {
    await saving;
    if (unsaved) return control.node.focus();
    const mine = ++edit;
    offers.replaceChildren();
    say(outcome, "Testing…");
    try {
      const { message, models, models_key: modelsKey } = await call({ type: "test_setting", key });
      if (mine !== edit) return;
      say(outcome, message);
      offers.append(...models.map((/** @type {string} */ name) => button(name, () => choose(modelsKey, name))));
    } catch (error) {
      if (mine === edit) sayFault(outcome, error);
    }
  }

  /** @param {string} modelsKey @param {string} name */
  async function choose(modelsKey, name) {
    try {
      onSaved((await call({ type: "set_setting", key: modelsKey, value: name })).groups);
      say(outcome, `Sidelight will ask for ${name}.`);
    } catch (error) {
      sayFault(outcome, error);
    }
  }

  Object.assign(control.node, { id: key, oninput: check });
  if (["switch", "choice", "prompts"].includes(field.kind)) control.node.onchange = commit;
  control.node.addEventListener("focusout", leave);
  control.node.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.isComposing && event.target instanceof HTMLInputElement) leave();
  });
  control.node.setAttribute("aria-labelledby", `${key}-label`);
  control.node.setAttribute("aria-describedby", `${key}-help ${key}-notice ${key}-outcome`);
  const help = Object.assign(paragraph(field.help), { className: "help", id: `${key}-help` });
  const node = element(
    "div",
    { className: `setting ${field.kind}` },
    element(
      "div",
      { className: "about" },
      element("label", { id: `${key}-label`, ...(isList ? {} : { htmlFor: key }) }, label),
      element("span", { className: "key" }, key),
      help,
    ),
    element(
      "div",
      { className: "entry" },
      control.node,
      field.testable && Object.assign(button("Test", test), { ariaLabel: `Test ${label}` }),
      reset,
    ),
    notice,
    outcome,
    offers,
  );
  show(field);
  return { node, show, leave };
}
