// Keeps track of which model answers, and fetches a better one when asked to.
import { request } from "./host.js";
import { asProblem } from "./problems.js";
import { announce, hostState } from "./state.js";

/** @type {AbortController | null} */
let download = null;

export async function checkHost() {
  try {
    Object.assign(hostState, { model: (await request({ type: "status" })).model, problem: null });
  } catch (error) {
    Object.assign(hostState, { model: null, problem: asProblem(error) });
  }
  announce();
}

export async function getModel() {
  if (download) return;
  download = new AbortController();
  const { signal } = download;
  /** @param {import("../types.js").Progress} progress */
  function onReply(progress) {
    Object.assign(hostState, { download: progress, downloadProblem: null });
    announce();
  }
  onReply({ stage: "downloading", message: "Looking for the best model for this machine", fraction: null });
  try {
    await request({ type: "get_model" }, { signal, onReply });
  } catch (error) {
    if (!signal.aborted) hostState.downloadProblem = asProblem(error);
  }
  download = hostState.download = null;
  await checkHost();
}

export function stopDownload() {
  download?.abort();
}
