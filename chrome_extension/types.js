// The shapes that the worker and the panel share. Those that come from the host are in docs/protocol.md.

/**
 * @typedef {{code: string, message: string, origin?: string}} Problem `origin` is a site that the user could allow.
 * @typedef {{stage: string, message: string, fraction: number | null, seconds_left?: number | null}} Progress
 * @typedef {[left: number, top: number, right: number, bottom: number]} Box
 * @typedef {{text: string, before: string}} SelectedText
 * @typedef {{name: string, state: "missing" | "weak" | "local" | "remote"}} ModelStatus
 * @typedef {{coverage: number, passages: Quote[], unread: string, seen_by_model: boolean}} Sources
 * @typedef {"everything" | "anyway"} Mode
 * @typedef {"page" | "web" | "library" | "none"} Scope
 * @typedef {{scope: Scope, task: Task | null, doubtful: Task | null}} Line What the host makes of a typed line.
 * @typedef {{question: string} & Partial<Pick<Turn, "selection" | "action" | "mode" | "chosen" | "doubtful">>} Asked
 * @typedef {{text: string, time_range: string}} Query
 * @typedef {Query & {backend?: string, found?: number, notes?: string[]}} SentQuery
 * @typedef {"line" | "points" | "sections" | "everything"} Length
 */

/**
 * A request that reaches the web.
 * @typedef {object} Task
 * @property {"search" | "more_links" | "expand" | "go_to"} type
 * @property {string} [question]
 * @property {string} [instruction]
 * @property {string[]} [urls]
 * @property {Query} [query] One that the user has approved.
 * @property {string} [inTab] The engine's page to read in place of asking the back ends.
 * @property {Record<string, number>} [tabs] Those opened for it, by URL.
 */

/**
 * @typedef {object} Result
 * @property {string} url
 * @property {string} site
 * @property {string} [title]
 * @property {string} [snippet]
 * @property {string} [published]
 * @property {"fetching" | "read" | "failed" | "slow" | "unneeded"} [state]
 * @property {string} [detail] Why it was not read.
 */

/**
 * @typedef {object} Findings
 * @property {SentQuery[]} queries
 * @property {Result[]} results
 * @property {{query: Query, borrowed: string[]}} [proposed]
 * @property {{query: Query, url: string}} [blocked]
 * @property {string} [shortfall]
 */

/**
 * @typedef {object} Answer
 * @property {string} html
 * @property {string} text
 * @property {Quote[]} citations
 * @property {(Quote | null)[]} unsupported
 * @property {string} draft
 * @property {boolean} background
 * @property {boolean} not_found
 */

/**
 * @typedef {object} Quote
 * @property {string} html
 * @property {string} find
 * @property {string | null} anchor
 * @property {number | null} page
 * @property {string | null} page_label
 * @property {Box | null} box
 * @property {boolean} searchable
 * @property {string | null} [link] Opens its page at the passage, where the host fetched that page.
 * @property {Result} [source] In an answer from the web.
 */

/**
 * @typedef {{html: string, kind: string, indent: number, main: boolean, method: string, box: Box | null}} PageBlock
 * @typedef {object} ReadPage
 * @property {number} number
 * @property {string} label
 * @property {string} method
 * @property {[number, number]} size
 * @property {string} notice
 * @property {PageBlock[]} blocks
 */

/**
 * @typedef {object} ReadDocument
 * @property {string} key
 * @property {"text" | "pdf" | "picture"} kind
 * @property {boolean} needs_vision
 * @property {string} title
 * @property {number} words
 * @property {number} pages
 * @property {string} notice
 * @property {string} full_text
 * @property {{url: string, text: string}[]} pdf_links
 */

/**
 * A summary, or a question and its answer.
 * @typedef {object} Turn
 * @property {string} id
 * @property {string | null} question
 * @property {SelectedText | null} selection
 * @property {"working" | "done" | "stopped" | "failed"} state
 * @property {string} [digest] Of the text that a summary is of.
 * @property {boolean} [kept] The host has it in the history; for a stopped turn, may have.
 * @property {string} [storeNotice]
 * @property {string | false} [copyOf] The kept conversation that it was carried over from.
 * @property {Progress | null} [progress]
 * @property {Mode} [mode]
 * @property {string} [action] The selection action that it runs.
 * @property {Exclude<Scope, "page">} [scope] Set where it is not about the page.
 * @property {Scope} [chosen] The box's scope, which a typed command overrides.
 * @property {Task} [task]
 * @property {Task | null} [doubtful] The command that its question may have been.
 * @property {Findings} [findings]
 * @property {Length} [length]
 * @property {Quote[]} [keySentences]
 * @property {Quote} [bestPassage]
 * @property {Sources} [sources]
 * @property {Answer} [answer]
 * @property {boolean} [cutShort]
 * @property {boolean} [byRestart] It was stopped by the end of the worker, not by the user.
 * @property {Problem} [problem]
 */

/**
 * The job that reads a PDF's pages properly.
 * @typedef {object} Reading
 * @property {string} id
 * @property {string} range As the user typed it.
 * @property {Turn["state"]} state
 * @property {number[]} numbers The pages of the range.
 * @property {number[]} read Pages in the order that they were finished. One that was improved comes again.
 * @property {string} [documentKey]
 * @property {boolean} [byRestart]
 * @property {Progress | null} progress
 * @property {Problem} [problem]
 */

/**
 * What a conversation is about in place of its tab's page.
 * @typedef {object} Attachment
 * @property {"link" | "file" | "screenshots" | "result"} kind
 * @property {string} name
 * @property {string} url
 * @property {Conversation | null} replaces The tab's own conversation, to go back to.
 */

/**
 * A source beside the conversation's own. `isCopy`: its tab has gone, and what was last read of it is used.
 * @typedef {Conversation & {id: string, name: string, tabId?: number, isReading?: boolean, isCopy?: boolean, problem?: Problem}} AddedSource
 * @typedef {{kind: "tab", name: string, tabId: number} | {kind: "link" | "file", name: string, url: string}} Offer
 * @typedef {{type: "add-sources", offers: Offer[]} | {type: "remove-source", id: string}
 *   | {type: "read-source", id: string, password?: string}} SourceCommand
 */

/**
 * @typedef {object} Conversation
 * @property {AddedSource[]} [also]
 * @property {string} [id] Set once the history has been asked for its page's earlier turns.
 * @property {boolean} [private] None of its turns may be kept.
 * @property {Attachment} [attachment]
 * @property {Reading} [reading]
 * @property {boolean} [showsReader]
 * @property {string} [captureNotice] What the browser could not hand over.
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
 * @property {string[]} [prompts] The names of the user's own.
 * @property {boolean} hasVision
 * @property {boolean} searchEnabled
 * @property {boolean} libraryEnabled
 * @property {boolean} ocrEverything
 * @property {Problem | null} problem
 * @property {string} versionAdvice Set where the host works, but is of another version.
 * @property {Progress | null} download
 * @property {Problem | null} downloadProblem
 */

/**
 * All that the panel shows.
 * @typedef {object} View
 * @property {{id: number, url?: string, title?: string, incognito: boolean}} tab
 * @property {Conversation | null} conversation
 * @property {boolean} moved The tab no longer shows the page that the conversation is about.
 * @property {boolean} besideReader The reader view has the window, so the panel keeps to the conversation.
 * @property {boolean} allSitesAllowed
 * @property {HostState} host
 */

/**
 * @typedef {{type: "clear-caches" | "stop" | "retry" | "dismiss-selection" | "check-host" | "stop-download"}
 *   | {type: "stop-reading" | "detach" | "read-screenshots" | "read-full-paper"}
 *   | {type: "get-model", kind: "chat" | "vision"}
 *   | {type: "switch", toReader: boolean}
 *   | {type: "new-conversation"} | {type: "redo", turnId: string, question?: string}
 *   | {type: "history", callId: number, request: HistoryRequest}
 *   | {type: "read-pages", range: string}
 *   | {type: "attach", kind: "link" | "file", name: string, url: string}
 *   | SourceCommand | {type: "act", action: string, question: string}
 *   | {type: "unlock", password: string}
 *   | {type: "call", callId: number, documentKey: string, request: PageRequest}
 *   | {type: "summarize", length?: Length}
 *   | {type: "ask", question: string, mode?: Mode, scope?: Scope, task?: Task}
 *   | {type: "typing", scope: Scope}
 *   | {type: "preview", line: string, scope: Scope}
 *   | {type: "to-web", turnId: string, query?: Query, inTab?: string, asSearch?: boolean}
 *   | {type: "ask-about", url: string, name: string}
 *   | {type: "open", url: string}
 *   | {type: "ask-again", mode: Mode, turnId?: string}
 *   | {type: "show", quote: Quote}} Command
 * @typedef {{type: "show_pages", numbers: number[]} | {type: "draw_page", number: number}
 *   | {type: "export", pages: string}} PageRequest
 * @typedef {{type: string, conversation?: string, address?: string, search?: string, limit?: number}} HistoryRequest
 * @typedef {{type: "view", view: View, unchanged: number} | {type: "focus"} | {type: "toast", text: string} | {type: "cite", quote: Quote}
 *   | {type: "preview", line: string, chosen: Scope, meaning: Line}
 *   | {type: "reply", callId: number, result?: any, problem?: Problem}} Update
 */

export {};
