// The selection actions, which the context menu and the panel both offer.

const OWN = "prompt:";

/**
 * `question` is what the turn is called.
 * @param {string[]} prompts The names of the user's own.
 * @returns {{action: string, label: string, question: string}[]}
 */
export function selectionActions(prompts) {
  return [
    { action: "explain", label: "Explain", question: "Explain this." },
    { action: "summarize", label: "Summarise", question: "Summarise this." },
    { action: "translate", label: "Translate", question: "Translate this." },
    ...prompts.map((name) => ({ action: OWN + name, label: name, question: name })),
  ];
}

/** Whether its answer is checked against nothing. @param {string | undefined} action */
export function isOwnWording(action) {
  return action === "translate" || Boolean(action?.startsWith(OWN));
}
