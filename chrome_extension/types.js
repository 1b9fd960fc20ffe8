// The shapes that the worker and the panel share. Those that come from the host are in docs/protocol.md.

/**
 * @typedef {{code: string, message: string}} Problem
 * @typedef {{stage: string, message: string, fraction: number | null}} Progress
 * @typedef {{html: string, find: string, anchor: string | null, page: number | null}} Quote
 * @typedef {{text: string, before: string}} SelectedText
 * @typedef {{name: string, state: "missing" | "weak" | "local" | "remote"}} ModelStatus
 * @typedef {{html: string, text: string, citations: Quote[], unsupported: (Quote | null)[]}} Answer
 */

/**
 * @typedef {object} ReadDocument
 * @property {string} key
 * @property {string} title
 * @property {number} words
 * @property {number} pages
 * @property {string} notice
 * @property {{url: string, text: string}[]} pdf_links
 */

/**
 * A summary, or a question and its answer.
 * @typedef {object} Turn
 * @property {string} id
 * @property {string | null} question
 * @property {SelectedText | null} selection
 * @property {"working" | "done" | "stopped" | "failed"} state
 * @property {string} [documentKey]
 * @property {Progress | null} [progress]
 * @property {Quote[]} [keySentences]
 * @property {{coverage: number, passages: Quote[]}} [sources]
 * @property {Answer} [answer]
 * @property {boolean} [cutShort]
 * @property {Problem} [problem]
 */

/**
 * @typedef {object} Conversation
 * @property {string | undefined} url Unknown where the extension has no access to the tab.
 * @property {string | undefined} title The tab's title when that address was noted.
 * @property {number} [loadedAt] When the tab had loaded the document that was read.
 * @property {ReadDocument | null} document
 * @property {Turn[]} turns
 * @property {SelectedText | null} selection The subject of the next questions, until it is dismissed.
 */

/**
 * @typedef {object} HostState
 * @property {ModelStatus | null} model
 * @property {Problem | null} problem
 * @property {Progress | null} download
 * @property {Problem | null} downloadProblem
 */

/**
 * All that the panel shows.
 * @typedef {object} View
 * @property {{id: number, url?: string, title?: string}} tab
 * @property {Conversation | null} conversation
 * @property {boolean} moved The tab no longer shows the page that the conversation is about.
 * @property {boolean} allSitesAllowed
 * @property {HostState} host
 */

/**
 * @typedef {{type: "summarize" | "stop" | "retry" | "dismiss-selection" | "check-host" | "get-model" | "stop-download"}
 *   | {type: "ask", question: string}
 *   | {type: "show", quote: Quote}} Command
 * @typedef {{type: "view", view: View} | {type: "focus"} | {type: "toast", text: string}} Update
 */

export {};
