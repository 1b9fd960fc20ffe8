import pytest

from tests.support.documents import FACT, filler_paragraphs, page
from tests.support.programs import sidelight_json


@pytest.fixture
def saved(tmp_path):
    """Saves a long page with the given pieces of HTML spread through it."""

    def save(*planted, chars=5000):
        fillers = ["".join(f"<p>{each}</p>" for each in filler_paragraphs(chars, seed)) for seed in range(40)]
        body = fillers[-1] + "".join(each + filler for each, filler in zip(planted, fillers, strict=False))
        (path := tmp_path / "page.html").write_text(page(f"<article>{body}</article>", "Harbour notes"), "utf-8")
        return path

    return save


@pytest.fixture
def ask(saved):
    def run(question, *options, planted=(f"<p>{FACT}</p>",), status=0):
        return sidelight_json("ask", saved(*planted), question, *options, status=status)[0]

    return run
