"""What holds for any input, tried on seeded random ones."""

import asyncio
import base64
import io
import json
import random
import re
from itertools import pairwise

import pytest
from selectolax.lexbor import LexborHTMLParser

from native_host import framing
from native_host.jobs.searching.commands import GoTo, Question, Search, parse
from native_host.markdown import FORMULA, formula_parts
from native_host.messaging.rendering import render_answer
from native_host.reading.mathml import mathml_to_latex
from native_host.retrieval.citing.support import check_claim
from native_host.retrieval.pack import Pack
from native_host.retrieval.passages import split_passages
from native_host.settings import SearchSettings
from ocr.blocks import Block
from ocr.text import clean
from ocr.vision.latex import tidy
from tests.support.documents import filler_paragraphs, page

WORDS = [*"pier Dr. e.g. 3.5 Tide. Why? 港。 é 😀 $x$ $5 `a.b` | \\ \" ( ) ** U.S. ... don't".split(), "x" * 700, "\n"]


@pytest.fixture(params=range(3))
def chance(request):
    return random.Random(request.param)


def jumble(chance, pieces, most, between=("", " ", " ")):
    return "".join(chance.choice(pieces) + chance.choice(between) for _ in range(chance.randint(0, most)))


def squeezed(text):
    return "".join(text.split())


def messages_in(data):
    stream, text = io.BytesIO(data), ""
    while (message := framing.read_message(stream)) is not None:
        if message.get("type") != "part":
            yield message
            continue
        text += message["text"]
        if message["last"]:
            yield json.loads(text)
            text = ""


def test_messages_survive_framing_and_a_cut_stream_gives_only_whole_ones(chance, monkeypatch):
    monkeypatch.setattr(framing, "_PART_CHARS", 50)
    pieces = ["a", '"', "\\", "\n", "\0", "é", "😀", "\u2028"]
    for _ in range(50):
        messages = [{"id": n, "text": jumble(chance, pieces, 40)} for n in range(5)]
        data = b"".join(map(framing.frame, messages))
        assert list(messages_in(data)) == messages
        received = list(messages_in(data[: chance.randrange(len(data))]))
        assert received == messages[: min(len(received), 4)]


def test_no_frame_is_larger_than_chrome_takes(chance):
    for character in '"\\😀a':
        message = {"text": character * chance.randint(400_000, 600_000)}
        stream, start = io.BytesIO(data := framing.frame(message)), 0
        while framing.read_message(stream):
            assert stream.tell() - start <= 2**20
            start = stream.tell()
        assert list(messages_in(data)) == [message]


def test_interleaved_uploads_arrive_whole_wherever_they_are_cut(host):
    chance = random.Random(0)
    texts = {id: " ".join(chance.choices(["crème", "港", "😀", "pier"], k=200)) for id in range(1, 6)}
    chunks = {}
    for id, text in texts.items():
        data = page("<p>Body</p>", title=text).encode()
        cuts = [0, *sorted(chance.choices(range(len(data)), k=19)), len(data)]
        chunks[id] = [data[start:end] for start, end in pairwise(cuts)]
    for id in chance.sample(list(texts) * 20, 100):
        host.send(id=id, type="chunk", data=base64.b64encode(chunks[id].pop(0)).decode())
    for id, text in texts.items():
        host.send(id=id, type="read", url=f"http://127.0.0.1/{id}", media_type="text/html")
        assert list(host.replies(id))[-1]["document"]["title"] == text


def random_blocks(chance):
    kinds = ["paragraph", "paragraph", "heading", "list", "table", "code", "formula", "caption", "footnote"]
    texts = [jumble(chance, WORDS, chance.choice([3, 40])) for _ in range(chance.randint(0, 12))]
    return [
        Block(chance.choice(kinds), text, text, main=chance.random() < 0.8, page=1 + n // 4)
        for n, text in enumerate(texts)
    ]


def test_passages_hold_all_the_text_in_order(chance):
    for _ in range(60):
        blocks = random_blocks(chance)
        passages = split_passages(blocks, "source", first_position=7)
        assert squeezed("".join(each.own_text for each in passages)) == squeezed("".join(each.text for each in blocks))
        assert [each.position for each in passages] == list(range(7, 7 + len(passages)))
        for passage in passages:
            assert all(each.text in each.block.text for each in passage.sentences if "\n" not in each.block.text)
            assert {(each.block.main, each.block.page) for each in passage.sentences} == {(passage.main, passage.page)}


def random_formula(chance, depth=0):
    """As MathML and as LaTeX."""
    if depth > 3 or chance.random() < 0.25:
        letter = chance.choice("abcxyz")
        return f"<mi>{letter}</mi>", letter
    (a, first), (b, second) = random_formula(chance, depth + 1), random_formula(chance, depth + 1)
    base = first if len(first) == 1 else f"{{{first}}}"
    return chance.choice(
        [
            (f"<mfrac>{a}{b}</mfrac>", f"\\frac{{{first}}}{{{second}}}"),
            (f"<msup>{a}{b}</msup>", f"{base}^{{{second}}}"),
            (f"<msub>{a}{b}</msub>", f"{base}_{{{second}}}"),
            (f"<msqrt>{a}</msqrt>", f"\\sqrt{{{first}}}"),
            (f"<mrow>{a}<mo>+</mo>{b}</mrow>", f"{first}+{second}"),
        ]
    )


def test_a_formula_is_read_found_and_typeset_whole(chance):
    for _ in range(40):
        mathml, latex = random_formula(chance)
        assert mathml_to_latex(LexborHTMLParser(f"<math>{mathml}</math>").css_first("math")) == latex
        opening, closing = chance.choice([("$", "$"), ("$$", "$$"), ("\\(", "\\)")])
        sentence = f"So {opening}{latex}{closing} costs $5 or $10."
        assert [formula_parts(each) for each in FORMULA.finditer(sentence)] == [(latex, opening == "$$")]
        assert tidy(latex) == latex
        letters = LexborHTMLParser(render_answer(sentence)).css("mi")
        assert [each.text() for each in letters] == re.findall("<mi>(.)", mathml)


def test_broken_latex_is_refused_or_shown_but_never_becomes_markup(chance):
    pieces = r"{ } { } ^ _ & \\ x 1 \frac \sqrt \left( \right) \begin{array} \end{array} \text{<img>} <script> \tag{1}"
    for _ in range(150):
        latex = jumble(chance, pieces.split(), 8)
        braces = re.sub(r"\\.", "", tidy(latex))
        assert braces.count("{") == braces.count("}")
        assert not re.search("<(img|script)", render_answer(f"So $${latex}$$."))


def test_typed_commands_invent_nothing_and_part_at_the_stars(chance):
    words = "bees tides Oban é 港 why".split()
    openings = ["search", "search for", "???", "/", "/open", "/summary", "go to", "additional links", "please expand"]
    pieces = [
        *words,
        *openings,
        *"** * 1998 : ? , and pier.test http://127.0.0.1/a ( \\".split(),
        "\n",
        "\x1b[0m",
        "\t",
    ]
    for _ in range(400):
        settings = SearchSettings(trigger=chance.choice(["???", "/", "web", "("]), enabled=chance.random() < 0.8)
        line = chance.choice(["", *openings]) + " " + jumble(chance, pieces, 8)
        command = parse(line, settings, web_scope=chance.random() < 0.2)
        if isinstance(command, Question):
            assert command.text == clean(line).strip()
        elif isinstance(command, Search):
            typed = iter(line)
            assert all(character in typed for character in squeezed(command.question + command.instruction))
        elif isinstance(command, GoTo):
            assert all(re.match("https?://", url) and url.split("://")[1] in clean(line) for url in command.urls)
        question, instruction = (" ".join(chance.choices(words, k=3)) for _ in range(2))
        assert parse(question, settings) == Question(question)
        assert parse(f"??? {question} ** {instruction}", SearchSettings()) == Search(question, instruction)


def test_every_quote_is_in_the_evidence_under_its_number(chance):
    async def no_checker(premise, claim):
        return None

    blocks = [Block("paragraph", text, text) for text in filler_paragraphs(6000, chance.random())]
    passages = split_passages(blocks, "source")
    for _ in range(25):
        shown = [each.part(chance.randrange(len(each.sentences)), 99) for each in chance.sample(passages, 5)]
        pack = Pack("Notes", tuple(shown), 1, first_number=chance.randint(1, 30))
        seen, also_seen, other = (
            chance.choice(chance.choice(each).sentences).text for each in (shown, shown, passages)
        )
        shuffled = " ".join(chance.sample(seen.split(), 6))
        for text in (seen, f"{seen[:-1]}; {also_seen}", other, shuffled):
            citations = asyncio.run(check_claim(text, pack, "", no_checker)).citations
            assert citations or text != seen
            evidence = dict(enumerate(shown, pack.first_number))
            assert all(each.sentence.text in evidence[each.n].text for each in citations)
