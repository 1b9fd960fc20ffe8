// Keeps track of which model answers, and fetches a better one when asked to.
import { request } from "./host.js";
import { offerPrompts } from "./menus.js";
import { asProblem } from "./problems.js";
import { announce, hostState } from "./state.js";

/** @type {AbortController | null} */
let download = null;

export async function checkHost() {
  try {
    const status = await request({ type: "status" });
    Object.assign(hostState, { model: status.model, hasVision: status.has_vision, problem: null });
    Object.assign(hostState, { searchEnabled: status.search_enabled, ocrEverything: status.ocr_everything });
    hostState.libraryEnabled = status.library_enabled;
    hostState.prompts = status.prompts.map((/** @type {{name: string}} */ { name }) => name);
    offerPrompts(hostState.prompts ?? []);
  } catch (error) {
    Object.assign(hostState, { model: null, problem: asProblem(error) });
  }
  announce();
}

/** @param {"chat" | "vision"} kind @param {string} [name] This very model. */
export async function getModel(kind, name) {
  if (download) return;
  download = new AbortController();
  const { signal } = download;
  /** @param {import("../types.js").Progress} progress */
  function onReply(progress) {
    Object.assign(hostState, { download: progress, downloadProblem: null });
    announce();
  }
  const wanted = kind === "chat" ? "the best model for this machine" : "the vision model";
  onReply({ stage: "downloading", message: `Looking for ${name ?? wanted}`, fraction: null });
  try {
    await request({ type: "get_model", kind, name }, { signal, onReply });
  } catch (error) {
    if (!signal.aborted) hostState.downloadProblem = asProblem(error);
  }
  download = hostState.download = null;
  await checkHost();
}

export function stopDownload() {
  download?.abort();
}
