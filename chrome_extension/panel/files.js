// Takes a file that is dropped on the panel or picked from it.
import { toast } from "./toast.js";
import { send } from "./worker-link.js";

let address = "";

/** @param {FileList | null | undefined} files */
function open(files) {
  if (!files?.length) return;
  if (files.length > 1) toast(`Sidelight opens one file at a time. This is ${files[0].name}.`);
  URL.revokeObjectURL(address);
  address = URL.createObjectURL(files[0]);
  send({ type: "attach", kind: "file", name: files[0].name, url: address });
}

export function pickFile() {
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.onchange = () => open(input.files);
  input.click();
}

export function acceptDrops() {
  /** @param {DragEvent} event */
  function track(event) {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dropping", event.type === "dragover");
    if (event.type === "drop") open(event.dataTransfer.files);
  }
  for (const type of /** @type {const} */ (["dragover", "dragleave", "drop"])) addEventListener(type, track);
}
