"""Child process: loads Nougat, then answers each picture with pieces of text and whether they are complete."""

import os
from pathlib import Path

from native_host.llm.priority import lower_priority
from native_host.system.stdio import Parent


def serve(parent: Parent) -> None:
    os.environ["HF_HUB_OFFLINE"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    lower_priority()
    from ocr.nougat import NoGpuError, Nougat

    launch = parent.request
    try:
        nougat = Nougat(Path(launch["folder"]), launch["device"], launch["precision"], launch["threads"])
    except NoGpuError:
        parent.reply("no_gpu")
        return
    parent.reply("ready")
    while True:
        parent.await_request()
        parent.reply({"complete": nougat.transcribe(parent.payload, parent.reply)})


if __name__ == "__main__":
    serve(Parent())
