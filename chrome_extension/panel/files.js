// Takes files that are dropped on the panel or picked from it, in place of the page or beside it.
import { send } from "./worker-link.js";

const ADDING_BELOW = 2 / 3; // of the panel's height, as sources.css draws it

/** Of several that replace the page, the others stand beside the first. @param {FileList | null} files @param {boolean} beside */
function open(files, beside) {
  const kind = /** @type {const} */ ("file");
  const offers = [...(files ?? [])].map((file) => ({ kind, name: file.name, url: URL.createObjectURL(file) }));
  const first = !beside && offers.shift();
  if (first) send({ type: "attach", ...first });
  if (offers.length) send({ type: "add-sources", offers });
}

/** @param {boolean} beside */
function pick(beside) {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple: true });
  input.onchange = () => open(input.files, beside);
  input.click();
}

export const pickFile = () => pick(false);
export const pickFilesToAdd = () => pick(true);

export function acceptDrops() {
  /** @param {DragEvent} event */
  function track(event) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    const beside = event.clientY > innerHeight * ADDING_BELOW;
    document.body.classList.toggle("dropping", event.type === "dragover");
    document.body.classList.toggle("adding", beside);
    if (event.type === "drop") open(event.dataTransfer.files, beside);
  }
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) addEventListener(type, track);
}
