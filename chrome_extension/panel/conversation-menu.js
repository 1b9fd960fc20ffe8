// What can be done with the conversation as a whole.
import { focusBox } from "./attention.js";
import { byId, saveMarkdown } from "./dom.js";
import { toast } from "./toast.js";
import { callHistory, readerOf, send } from "./worker-link.js";

/** @import {Conversation, View} from "../types.js" */

/** @type {Conversation | null} */
let shown = null;

byId("new-conversation").onclick = () => {
  send({ type: "new-conversation" });
  focusBox();
};
byId("export").onclick = () => exportConversation().catch(toast);

/** @param {View} view */
export function drawConversationMenu({ conversation }) {
  shown = conversation;
  byId("new-conversation").hidden = byId("export").hidden = !conversation?.turns.length || readerOf !== null;
  byId("open-history").hidden = readerOf !== null;
}

async function exportConversation() {
  const ended = shown?.turns.filter(({ state, answer }) => state !== "working" && answer) ?? [];
  if (!ended.some(({ kept }) => kept)) return toast("Only what is kept in the history can be exported. Copy instead.");
  const { name, markdown } = await callHistory({ type: "export_conversation", conversation: shown?.id });
  saveMarkdown(name, markdown);
  if (ended.some(({ kept }) => !kept)) toast("Saved without the turns that are not kept in the history.");
}
