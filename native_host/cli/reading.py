"""`sidelight read`."""

import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path
from typing import Any

from native_host.cli.running import note, print_json, report, showing_progress
from native_host.document import Document, to_markdown
from native_host.jobs.events import Opened
from native_host.jobs.read import Shelf, load_source
from native_host.reading.reader import file_name
from native_host.source import ReadOptions


async def open_source(shelf: Shelf, name: str, options: ReadOptions) -> Opened:
    events = showing_progress(shelf.read(await load_source(name), options))
    (opened,) = [event async for event in events if isinstance(event, Opened)]
    if notice := opened.document.notice:
        note(f"{name}: {notice}")
    return opened


async def read(
    sources: Sequence[str], options: ReadOptions, *, everything: bool, as_json: bool, folder: Path | None
) -> bool:
    shelf, succeeded, gap = Shelf(), True, ""
    for name in sources:
        try:
            result = _result((await open_source(shelf, name, options)).document, everything)
            if folder:
                result["file"] = str(_save(result["markdown"], name, folder))
            if as_json:
                print_json(result)
            else:
                print(result["file"] if folder else gap + result["markdown"], flush=True)
                gap = "\n"
        except Exception as error:
            report(error, name, as_json=as_json)
            succeeded = False
    return succeeded


def _result(document: Document, everything: bool) -> dict[str, Any]:
    return {
        "source": document.source,
        "title": document.title,
        "markdown": to_markdown(document.blocks, everything=everything),
        "pages": [
            {"number": page.number, "method": page.method, "markdown": to_markdown(page.blocks, everything=everything)}
            for page in document.pages
        ],
        "notice": document.notice,
    }


def _save(markdown: str, source: str, folder: Path) -> Path:
    """Never overwrites: the file in the way may be the source itself, or a copy with the user's notes."""
    folder.mkdir(parents=True, exist_ok=True)
    stem = re.sub(r"[^\w .()-]", "_", re.sub(r"\.[a-zA-Z]\w{1,7}$", "", file_name(source)))[:60].strip(" .") or "source"
    content = f"{markdown}\n".encode()
    candidates = (folder / f"{stem}{f'-{n}' if n > 1 else ''}.md" for n in count(1))
    path = next(each for each in candidates if not each.exists() or each.read_bytes() == content)
    if not path.exists():
        path.write_bytes(content)
    return path
