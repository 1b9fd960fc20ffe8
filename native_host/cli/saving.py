"""The files that `-o` asks for."""

from itertools import count
from pathlib import Path

from native_host import paths
from native_host.cli.running import report


def save_markdown(markdown: str, stem: str, folder: Path, source: str, as_json: bool) -> str:
    """Returns the file's name. Where it cannot be saved, prints the failure and the text instead, and returns "".

    Never overwrites: the file in the way may be the source itself, or a copy with the user's notes.
    """
    content = f"{markdown}\n".encode()
    candidates = (folder / f"{stem}{f'-{n}' if n > 1 else ''}.md" for n in count(1))
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return str(next(path for path in candidates if _put(content, path)))
    except OSError as error:
        report(error, source, as_json=as_json, markdown=markdown)
        if not as_json:
            print(markdown, flush=True)
        return ""


def _put(content: bytes, path: Path) -> bool:
    """False if something else has that name, even a link that leads nowhere."""
    if path.is_dir():
        return False
    try:
        file = path.open("xb")
    except FileExistsError:
        return path.is_file() and path.read_bytes() == content
    try:
        with paths.naming(path), file:
            file.write(content)
    except BaseException:
        path.unlink()
        raise
    return True
