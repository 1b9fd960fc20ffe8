"""For tests of the history and the library."""

from native_host import paths
from tests.support.documents import FACT, QUESTION, long_page

HARBOUR, HIVE = "https://harbour.example/notes", "https://hive.example/bees"


def files_holding(*texts):
    """Every file in Sidelight's folder that has one of these in its bytes."""
    files = (file for file in paths.home().rglob("*") if file.is_file() and file.name != "settings.toml")
    return [file.name for file in files if any(text.lower().encode() in file.read_bytes().lower() for text in texts)]


def read(host, url, content, media_type="text/html", **more):
    upload = content if isinstance(content, bytes) else content.encode()
    return done(host, "read", url=url, media_type=media_type, upload=upload, **more)["document"]["key"]


def done(host, kind, **fields):
    replies = host.call(type=kind, **fields)
    assert "done" in replies, replies
    return replies["done"]


def ask_about_harbour(host, model, url=HARBOUR, **more):
    model.scripts = [FACT]
    return host.call(type="ask", document=read(host, url, long_page(8000)), question=QUESTION, **more)
