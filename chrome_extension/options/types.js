// What the host sends these pages. docs/protocol.md describes it.

/**
 * @typedef {object} Field
 * @property {string} key
 * @property {string} label
 * @property {string} help
 * @property {"text" | "number" | "switch" | "choice" | "lines" | "prompts"} kind
 * @property {string[]} choices
 * @property {string} value As it would be typed. Empty for a secret.
 * @property {boolean} secret
 * @property {boolean} changed It is not the default.
 * @property {boolean} testable
 * @property {string} notice
 * @typedef {{id: string, title: string, fields: Field[], rare: Field[]}} Group
 */

/**
 * @typedef {object} Control What edits one setting.
 * @property {HTMLElement} node It sends `input` as the user types, and `change` when they are done.
 * @property {() => string} read
 * @property {(field: Field) => void} show
 */

/**
 * @typedef {object} ListedModel
 * @property {string} name
 * @property {string} use
 * @property {number} download_bytes
 * @property {number} stored_bytes
 * @property {boolean} for_chat
 * @property {boolean} ready
 * @property {boolean} chosen
 */

export {};
