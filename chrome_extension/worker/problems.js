/** A failure with a code that the panel can offer a remedy for. */
export class Failure extends Error {
  /** @param {string} code @param {string} message @param {string} [origin] */
  constructor(code, message, origin) {
    super(message);
    this.code = code;
    this.origin = origin;
  }
}

/** @param {unknown} error @returns {import("../types.js").Problem} */
export function asProblem(error) {
  if (error instanceof Failure) return { code: error.code, message: error.message, origin: error.origin };
  return { code: "failed", message: error instanceof Error ? error.message : String(error) };
}

export function pageChanged() {
  return new Failure("capture_failed", "The page changed while it was being read. Try again.");
}
