"""What the command line prints and saves from hostile sources."""

import re
import subprocess
import sys
from html import escape
from pathlib import Path

import pymupdf
import pytest

from native_host import settings
from native_host.cli.saving import save_markdown
from native_host.document import Document
from native_host.jobs.keeping import export
from native_host.store.records import Conversation
from tests.support.documents import FACT, QUESTION, page, pdf
from tests.support.engines import Searxng, configure
from tests.support.programs import sidelight_json

# A screen clear, a window title, a link, a C1 sequence, a backspace and a reversal of direction.
CONTROLS = "\x1b[2J\x1b]0;owned\x07\x1b]8;;https://evil.test\x1b\\\x9b31m\x08\u202e"
MARKUP = "[red][link=https://evil.test]x[/link]"
HOSTILE = f"Harbour{CONTROLS}\r{MARKUP}"


def save(markdown, stem, folder):
    return Path(save_markdown(markdown, stem, folder, "source", as_json=False))


def printed(*arguments, stdin="", status=0):
    """Read as bytes, since text mode would hide a carriage return."""
    command = [sys.executable, "-I", "-m", "native_host.cli", *arguments]
    done = subprocess.run(command, input=stdin.encode(), capture_output=True)
    output = (done.stdout + done.stderr).decode()
    assert done.returncode == status, output
    assert not re.findall("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e]", output), output
    return output


def test_no_page_result_or_model_controls_the_terminal(model, site, tmp_path):
    as_entities = "".join(f"&#{ord(each)};" for each in HOSTILE)
    body = f"<p>{FACT} {escape(HOSTILE)} {as_entities}</p><pre>{as_entities}</pre>"
    url = site.add("/notes", page(body, as_entities))
    paper = pymupdf.open(stream=pdf([FACT]))
    paper.set_metadata({"title": HOSTILE})
    paper.set_page_labels([{"startpage": 0, "prefix": "A\x1b[2J", "style": "D"}])
    paper[0].add_freetext_annot(pymupdf.Rect(72, 300, 500, 400), HOSTILE)
    paper[0].add_text_annot((72, 500), HOSTILE)
    (file := tmp_path / "paper\x1b[2J.pdf").write_bytes(paper.tobytes())
    model.scripts = [f"{FACT} {HOSTILE}"] * 3 + [({"error": HOSTILE}, 500)]
    assert "Harbour" in printed("read", url, file, "--all", tmp_path / "gone\x1b[2J", status=1)
    assert MARKUP in printed("chat", url, file, stdin=f"{QUESTION}\n")
    assert MARKUP in printed("search", "--library", QUESTION)
    with Searxng() as searxng:
        searxng.replies = [[(f"{url}#{CONTROLS}", HOSTILE, HOSTILE), (f"{site.url}/{CONTROLS}", HOSTILE, HOSTILE)]]
        configure(searxng_url=searxng.url, timeout_seconds=600, read_seconds=600, rewrite="never")
        settings.store("fetch.allow_private", "true")
        settings.store("fetch.timeout_seconds", "600")
        assert MARKUP in printed("search", QUESTION, "--verbose")
    assert MARKUP in printed("ask", file, QUESTION, status=1)
    assert "[red]" in printed("history", "--library")
    assert "Harbour" in printed("history", "show", sidelight_json("history")[-1]["id"])


@pytest.mark.parametrize(
    "name",
    [
        "..",
        "..%2F..%2Fup",
        "a%5C..%5Cb",
        ".hidden",
        "-rf",
        "CON",
        "nul.tar.gz",
        "com¹",
        "a%00%1B%0A%E2%80%AEb",
        "𝔸" * 300,
    ],
)
def test_a_saved_file_has_a_plain_name_in_its_folder(name, tmp_path):
    from_title = export.file_name(Conversation("c", "", name, []))
    for stem in (Document(f"https://example.org/{name}", "", ()).markdown_name, from_title.removesuffix(".md")):
        saved = save("Text", stem, tmp_path / "out")
        assert saved.parent == tmp_path / "out"
        assert re.fullmatch(r"\w[\w .()-]*\.md", saved.name)
        assert saved.name.partition(".")[0].upper() not in ("CON", "NUL", "COM¹")


def test_a_name_in_another_script_is_kept():
    assert Document("https://example.org/हिन्दी.pdf", "", ()).markdown_name == "हिन्दी"


def test_an_export_is_named_by_the_words_of_its_title():
    assert export.file_name(Conversation("c", "", "“हिन्दी” — a_b | Site.org", [])) == "हिन्दी a_b Site org.md"


def test_saving_overwrites_nothing_and_follows_no_link(tmp_path):
    (tmp_path / "a.md").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "a-2.md").mkdir()
    names = [save(text, "a", tmp_path).name for text in ("One", "Two", "One")]
    assert names == ["a-3.md", "a-4.md", "a-3.md"]
    assert not (tmp_path / "elsewhere").exists()
