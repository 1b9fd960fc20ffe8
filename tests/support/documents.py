"""Documents made up for the tests."""

import random
from pathlib import Path

import pymupdf

FORMULAS_PDF = Path(__file__).parents[1] / "ocr/fixtures/glyphs/pdftex-modern.pdf"
FIRST_FORMULA = r"\int_0^{\infty}e^{-x^2}\,dx=\frac{\sqrt{\pi}}{2}\tag{2.1}"
FACT = "The spare key to the boathouse is kept under the green watering can."
QUESTION = "Where is the spare key to the boathouse kept?"
BEES = [
    "Honeybees live in colonies of up to 60,000 workers and a single queen.",
    "A worker bee visits about two thousand flowers on a warm summer day.",
    "Bees tell each other where flowers are by dancing on the honeycomb.",
    "In winter the colony huddles together and shivers to keep the queen warm.",
]


def page(body, title="Test page", head=""):
    return f"<!doctype html><html><head><title>{title}</title>{head}</head><body>{body}</body></html>"


def bees_page():
    return page("<h1>The life of bees</h1>" + "".join(f"<p>{sentence}</p>" for sentence in BEES), "The life of bees")


def filler_paragraphs(chars, seed=1):
    chance = random.Random(seed)
    parts = (
        ["The harbour council", "A visiting surveyor", "The ferry crew", "Each spring the club", "The night warden"],
        ["inspected", "repainted", "measured", "argued about", "wrote a report on", "raised money for"],
        ["the northern pier", "the tide gauge", "the fish market", "the old slipway", "the signal mast"],
        ["after the storms", "before the regatta", "during a quiet week", "despite the fog", "with borrowed tools"],
    )
    paragraphs = []
    while sum(map(len, paragraphs)) < chars:
        paragraphs.append(" ".join(" ".join(map(chance.choice, parts)) + "." for _ in range(5)))
    return paragraphs


def long_page(chars=40_000):
    """FACT is planted three quarters of the way down."""
    paragraphs = filler_paragraphs(chars)
    paragraphs[len(paragraphs) * 3 // 4] += f" {FACT}"
    return page("<article>" + "".join(f"<p>{each}</p>" for each in paragraphs) + "</article>", "Harbour notes")


def picture(html):
    return pymupdf.open(stream=pdf([html]))[0].get_pixmap(dpi=150, colorspace="gray").tobytes()


def pdf(pages, running_head="", first_number=1, **save_options):
    """A page is HTML, or the bytes of a picture for a scan."""
    document = pymupdf.open()
    for number, html in enumerate(pages, start=1):
        sheet = document.new_page()
        if isinstance(html, bytes):
            sheet.insert_image(sheet.rect, stream=html)
        else:
            sheet.insert_htmlbox(pymupdf.Rect(72, 110, 520, 720), html)
        if running_head:
            sheet.insert_text((72, 40), running_head)
            sheet.insert_text((290, 810), str(first_number + number - 1))
    return document.tobytes(garbage=4, deflate=True, **save_options)
