"""Questions and the reader view, while a PDF is only partly read."""

import pytest

from native_host import paths
from tests.support.documents import BEES, FACT, FIRST_FORMULA, FORMULAS_PDF, QUESTION, filler_paragraphs, pdf, picture
from tests.support.programs import is_gone, wait_for

PDF = "application/pdf"


@pytest.fixture(scope="module")
def long_scan():
    return pdf([picture(text) for text in [*BEES, *BEES, FACT, *BEES]])


def pages_read(replies):
    return [number for reply in replies if reply["type"] == "pages_read" for number in reply["numbers"]]


def test_a_question_has_only_its_own_pages_read_properly(host, model):
    pages = filler_paragraphs(15_000)
    table = f"<table>{'<tr><td>Oars</td><td>12</td><td>shed</td></tr>' * 3}</table>"
    pages[30] = f"<style>td {{border: 1px solid; padding: 6px}}</style><p>{FACT}</p>{table}"
    key = host.read(pdf(pages), PDF)["key"]
    assert host.call(type="ask", document=key, question=f"{QUESTION} And the oars?")["sources"]["unread"] == ""
    assert FACT in model.prompts[0]
    assert "Oars | 12 | shed" in model.prompts[0]
    already = next(
        each for each in host.replies(host.start(type="read_pages", document=key)) if "pages_read" in each["type"]
    )
    assert 31 in already["numbers"]
    assert len(already["numbers"]) < len(pages) / 2


def test_a_long_pdf_gives_key_sentences_from_its_opening_first(host, model):
    key = host.read(pdf([*BEES, *filler_paragraphs(5000)]), PDF)["key"]
    first = next(host.replies(host.start(type="summarize", document=key)))
    assert {quote["find"] for quote in first["quotes"]} < set(BEES)


def test_an_answer_about_a_long_scan_says_what_is_unread_and_reads_a_named_page(host, model, long_scan):
    key = host.read(long_scan, PDF)["key"]
    sources = host.call(type="ask", document=key, question="What does page 9 say about the key?")["sources"]
    assert sources["unread"] == "pages 4-8, 10-13"
    assert FACT in model.prompts[0]


def test_a_stopped_job_ends_its_workers_and_resumes_at_its_next_page(host, long_scan):
    key = host.read(long_scan, PDF)["key"]
    job = host.start(type="read_pages", document=key, pages="1-9")
    first = next(reply["numbers"] for reply in host.replies(job) if reply["type"] == "pages_read")
    assert set(first) <= {1, 2, 3, 4}
    workers = host.workers()
    host.send(id=job, type="cancel")
    wait_for(lambda: any(map(is_gone, workers)))
    partial = host.call(type="export", document=key, pages="1-9")["done"]
    assert partial["missing"].endswith("9")

    replies = list(host.replies(host.start(type="read_pages", document=key, pages="1-9")))
    assert set(first) <= set(replies[1]["numbers"])
    assert sorted(pages_read(replies)) == list(range(1, 10))
    assert any(reply.get("seconds_left") for reply in replies)
    assert host.call(type="export", document=key, pages="8-9")["done"]["markdown"] == f"{BEES[3]}\n\n{FACT}\n"


@pytest.mark.parametrize(
    ("selected", "sent"),
    [
        ("Z ∞ 0 e −x 2 dx = √ π 2", f"$${FIRST_FORMULA}$$"),
        ("since sin θ + log n 6= 0 holds", r"since $\sin\theta+\log n\ne 0$ holds"),
        ("weighed the offer", '"weighed the offer"'),
    ],
)
def test_a_selection_from_a_viewer_is_sent_with_its_latex(host, model, selected, sent):
    key = host.read(FORMULAS_PDF.read_bytes(), PDF)["key"]
    host.call(type="ask", document=key, question="Explain this.", selection={"text": selected})
    assert sent in model.prompts[0].partition("The question is about")[2]


def test_a_private_read_leaves_nothing_on_disk(host):
    host.call(type="read_pages", document=host.read(pdf(BEES), PDF, private=True)["key"])
    assert not paths.cache_file().exists()
    host.call(type="read_pages", document=host.read(pdf(BEES), PDF)["key"])
    assert paths.cache_file().exists()


def test_text_in_a_pdf_stays_text_in_the_reader(host):
    hostile = "<img src=x onerror=alert(1)> [a](javascript:alert(1)) costs $5 or $6"
    key = host.read(pdf([hostile.replace("<", "&lt;")]), PDF)["key"]
    (page,) = host.call(type="show_pages", document=key, numbers=[1])["done"]["pages"]
    assert page["blocks"][0]["html"].strip() == f"<p>{hostile.replace('<', '&lt;').replace('>', '&gt;')}</p>"


@pytest.mark.parametrize(
    ("request_", "code"),
    [
        ({"type": "read_pages", "pages": "9"}, "bad_page_range"),
        ({"type": "read_pages", "pages": "two"}, "bad_page_range"),
        ({"type": "draw_page", "number": 0}, "bad_request"),
        ({"type": "show_pages", "numbers": [5]}, "bad_request"),
    ],
)
def test_pages_that_do_not_exist_are_refused(host, request_, code):
    assert host.call(document=host.read(pdf(BEES), PDF)["key"], **request_)["error"]["code"] == code
