// The one native port. The worker owns it, so jobs outlive the panel and the popup.
import { Failure } from "./problems.js";
import { hostState } from "./state.js";
import { versionAdvice } from "./versions.js";

const HOST_NAME = "app.sidelight.host";
const PROTOCOL = 2;
const CHUNK_BYTES = 3 * 2 ** 20;

/** @type {chrome.runtime.Port | null} */
let port = null;
/** @type {Map<number, (reply: any) => void>} */
const listeners = new Map();
/** @type {PromiseWithResolvers<void>} Settled by the handshake, or by the end of the port. */
let greeted = Promise.withResolvers();
let lastId = 0;
let parts = "";

/** Starts the host if it is not running. */
export function connect() {
  if (port) return port;
  greeted = Promise.withResolvers();
  port = chrome.runtime.connectNative(HOST_NAME);
  port.onMessage.addListener(receive);
  port.onDisconnect.addListener(() => {
    const cause = chrome.runtime.lastError?.message ?? "";
    if (/not found|forbidden/.test(cause)) dropPort("host_missing", "Sidelight's host is not set up for this browser.");
    else dropPort("host_exited", "Sidelight's host stopped. Try again; if it keeps stopping, run `sidelight doctor`.");
  });
  port.postMessage({ type: "hello", protocol: PROTOCOL });
  return port;
}

/**
 * Resolves with the `done` reply. Aborting the signal cancels the job in the host.
 * @param {object} message
 * @param {{signal?: AbortSignal, onReply?: (reply: any) => void, upload?: Blob}} [options]
 * @returns {Promise<any>}
 */
export async function request(message, { signal, onReply, upload } = {}) {
  signal?.throwIfAborted();
  const id = ++lastId;
  const host = connect();
  const { promise, resolve, reject } = Promise.withResolvers();
  const cancel = () => {
    if (port === host) host.postMessage({ type: "cancel", id });
    reject(signal?.reason);
  };
  listeners.set(id, (reply) => {
    if (reply.type === "done") resolve(reply);
    else if (reply.type === "error") reject(new Failure(reply.code, reply.message));
    else onReply?.(reply);
  });
  signal?.addEventListener("abort", cancel);

  async function send() {
    await greeted.promise; // a host of another protocol might take the request for something else
    for await (const part of upload ? chunks(upload, message) : [message]) {
      if (port !== host || signal?.aborted) return;
      host.postMessage({ ...part, id });
    }
  }

  try {
    return (await Promise.all([promise, send()]))[0];
  } catch (error) {
    if (error instanceof DOMException && !signal?.aborted) cancel(); // an unreadable upload, of which the host holds a part
    throw error;
  } finally {
    listeners.delete(id);
    signal?.removeEventListener("abort", cancel);
  }
}

/** @param {Blob} upload @param {object} message The request that the upload is for, which goes last. */
async function* chunks(upload, message) {
  for (let start = 0; start < upload.size; start += CHUNK_BYTES) {
    yield { type: "chunk", data: await base64(upload.slice(start, start + CHUNK_BYTES)) };
  }
  yield message;
}

/** @param {Blob} blob @returns {Promise<string>} */
function base64(blob) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(",")[1]);
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(blob);
  });
}

/** @param {any} reply */
function receive(reply) {
  if (reply.type === "part") {
    parts += reply.text;
    if (!reply.last) return;
    const whole = JSON.parse(parts);
    parts = "";
    receive(whole);
  } else if (reply.type !== "hello") {
    listeners.get(reply.id)?.(reply);
  } else if (reply.protocol === PROTOCOL) {
    hostState.versionAdvice = versionAdvice(reply.version, 0);
    greeted.resolve();
  } else {
    port?.disconnect();
    dropPort("version_mismatch", versionAdvice(reply.version, reply.protocol - PROTOCOL));
  }
}

/** @param {string} code @param {string} message */
function dropPort(code, message) {
  port = null;
  parts = hostState.versionAdvice = "";
  greeted.resolve();
  for (const listener of listeners.values()) listener({ type: "error", code, message });
}
