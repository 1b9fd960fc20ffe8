"""What the vision model is shown, and what is made of its replies."""

import asyncio
import io
from dataclasses import replace

import pymupdf
import pytest
from PIL import Image

from ocr.blocks import UNREAD_FORMULA, Block, Page, Region
from ocr.geometry import Box
from ocr.vision import doctags, nougat_markdown
from ocr.vision.latex import tidy
from ocr.vision.loops import LoopWatch
from ocr.vision.pages import read_with_nougat, read_with_vision
from ocr.vision.pictures import Camera
from ocr.vision.regions import read_regions
from ocr.vision.viewer import Viewer
from tests.support.page_models import USUAL, element, formula, line, page_of, renderer, unread


class Replies:
    """A model that gives these replies in turn, and notes each picture's size in tiles."""

    def __init__(self, *replies):
        self.replies, self.tiles = list(replies), []

    async def look(self, png, *_):
        self.tiles.append(tuple(side / 512 for side in Image.open(io.BytesIO(png)).size))
        for piece in self.replies.pop(0):
            yield piece

    def fill(self, page):
        blocks = asyncio.run(read_regions(page, renderer(), Viewer(self.look, keeps_size=True))).blocks
        assert not self.replies
        return blocks


def endless(text):
    while True:
        yield text


def markdown(blocks):
    return [block.markdown for block in blocks]


@pytest.mark.parametrize(
    ("written", "tidied"),
    [
        (r"\frac { 1 2 } { x ^ { 2 } } \cdot y \, .", r"\frac{12}{x^{2}}\cdot y\,."),
        (r"x \text { if and only if } \mathrm { l o g } \ y \quad \ ", r"x\text{ if and only if }\mathrm{log}\ y"),
        (r"a & = b \\ & = c \\", r"\begin{aligned}a&=b\\&=c\end{aligned}"),
        (r"\begin{cases} a & b \\ c & d \end{cases}", r"\begin{cases}a&b\\c&d\end{cases}"),
        (r"\left \{ \$ 5 \right .", r"\left\{\$5\right."),
        (r"\begin{array} { r l } & { { \pm b { x } ^ { 2 } } } \end{array}", r"\pmb{x}^{2}"),
        (r"\begin{array} { c c } { a } & { b } \end{array}", r"\begin{array}{cc}{a}&{b}\end{array}"),
        (r"{ a } + { b }", "{a}+{b}"),
        (r"\frac { a } { b", ""),
        (r"\left ( a \right ) \right )", ""),
        (r"\begin{array} { c } a \end{matrix}", ""),
        (r"a $ <b>bold</b> $ b", ""),
        (r"\quad \,", ""),
    ],
)
def test_latex_is_tidied_or_refused(written, tidied):
    assert tidy(written) == tidied


@pytest.mark.parametrize(
    ("text", "loops"),
    [
        ("x = " + "\\ " * 400, True),
        ("".join(element("text", "The same words again. " * 3, (1, n, 9, n + 5)) for n in range(12)), True),
        ("".join(f"Sentence {n} says something new. " for n in range(200)), False),
        ("0 & 0 & 0 & 0 & 0 & 0 & 0 & 0 \\\\ " * 8, False),
        (("<ecel>" * 10 + "<nl>") * 30, False),
    ],
    ids=["spaces", "paragraphs", "prose", "zeros", "blank form"],
)
def test_a_loop_is_told_from_honest_repetition(text, loops):
    watch = LoopWatch()
    assert any(watch.loops_after(text[at : at + 5]) for at in range(0, len(text), 5)) == loops


def test_a_displayed_formula_keeps_its_printed_number():
    model = Replies(formula(r"E = m c ^ { 2 } \quad ( 7 )"))
    (block,) = model.fill(page_of(unread(line(1), tag="2.1")))
    assert (block.markdown, block.method, block.regions) == (r"$$E=mc^{2}\tag{2.1}$$", "vision", ())
    assert model.tiles == [(2, 1)]


def test_tiles_follow_a_crops_share_of_the_page_whatever_its_units():
    boxes = [Box(0, 0, 30, 10), Box(0, 0, 500, 30), Box(0, 0, 200, 300)]
    for unit in (1, 4):
        blocks = tuple(unread(Box(*(side * unit for side in box))) for box in boxes)
        model = Replies(formula("a"), formula("b"), formula("c"))
        assert markdown(model.fill(Page(1, "scan", blocks, (595 * unit, 842 * unit)))) == ["$$a$$", "$$b$$", "$$c$$"]
        assert model.tiles == [(2, 1), (3, 1), (2, 2)]


@pytest.mark.parametrize(
    "bad",
    [
        lambda: endless(r"\left \{ "),
        lambda: [*formula("a + b")[:45], None],
        lambda: formula(r"\frac { a"),
        lambda: formula(r"f ( x ) \, f ( x )"),
        lambda: "The picture shows x = 1.",
        lambda: element("text", "x = 1"),
        lambda: "",
    ],
    ids=["loop", "cut short", "broken", "echo", "chatter", "not a formula", "empty"],
)
def test_a_bad_reply_gets_a_closer_look_and_is_never_used(bad):
    page = page_of(unread(line(1)))
    assert Replies(bad(), bad()).fill(page) == page.blocks
    model = Replies(bad(), formula("y"))
    assert markdown(model.fill(page)) == ["$$y$$"]
    assert model.tiles == [(2, 1), (4, 1)]


def test_inline_formulas_fill_their_own_marks():
    text = f"If {UNREAD_FORMULA}2 or {UNREAD_FORMULA} then {UNREAD_FORMULA}."
    regions = tuple(Region("formula", line(n)) for n in (1, 2, 3))
    model = Replies(formula("a < b"), "", "", formula("c"))
    (block,) = model.fill(page_of(Block("paragraph", text, text, regions=regions)))
    assert block.text == f"If $a<b$ 2 or {UNREAD_FORMULA} then $c$."
    assert block.markdown == f"If $a< b$ 2 or {UNREAD_FORMULA} then $c$."
    assert block.regions == regions[1:2]


@pytest.mark.parametrize(
    ("table", "filled"), [("| {} |", r"| $\|x\|<1$ |"), ("<table>{}</table>", "<table>$|x|&lt;1$</table>")]
)
def test_a_formula_does_not_break_its_table(table, filled):
    block = Block("table", UNREAD_FORMULA, table.format(UNREAD_FORMULA), regions=(Region("formula", line(1)),))
    assert markdown(Replies(formula("| x | < 1")).fill(page_of(block))) == [filled]


def test_a_table_replaces_the_first_reading_only_if_it_keeps_its_words():
    block = Block("table", "Year Rain | 2020\n31", "as scanned", regions=(Region("table", Box(50, 50, 500, 300)),))
    model = Replies(element("otsl", "<ched>Year<ched>Rain<nl><fcel>2020<fcel>31<nl>"))
    assert markdown(model.fill(page_of(block))) == ["| Year | Rain |\n| --- | --- |\n| 2020 | 31 |"]
    assert model.tiles == [(4, 2)]
    for reply in (element("otsl", "<ched>Year<ched>Rain<nl>"), endless("<fcel>31<nl>")):
        assert Replies(reply).fill(page_of(block)) == (block,)


def test_doctags_become_blocks_with_boxes():
    cells = "<ched>A<ched>B<lcel><nl><ucel><fcel>1<ecel><nl>"
    reply = "<doctag>" + "\n".join(
        [
            element("page_header", "Journal of Tides"),
            element("section_header_level_1", "1 Range", (50, 100, 250, 125)),
            element("text", "From $5 to $10 <img src=x> [a](b), where $x _ { 1 }$ holds."),
            "<unordered_list>" + element("list_item", "· One") + element("list_item", "2. Two") + "</unordered_list>",
            element("formula", r"a = b \quad ( 3 )"),
            element("formula", r"\frac { a", (0, 0, 100, 100)),
            element("otsl", cells + element("caption", "Table 1")),
            element("picture", "<logo>" + element("caption", "Figure 1")),
            element("code", "<_Python_>if a < b:\n    pass"),
        ]
    )
    blocks = doctags.page_blocks(reply + "</doctag>", Page(4, "scan", size=(500, 1000)))
    assert markdown(blocks) == [
        "Journal of Tides",
        "## 1 Range",
        r"From \$5 to \$10 \<img src=x> \[a\](b), where $x_{1}$ holds.",
        "- One",
        "2. Two",
        r"$$a=b\tag{3}$$",
        UNREAD_FORMULA,
        '<table>\n<tr><th rowspan="2">A</th><th colspan="2">B</th></tr>\n<tr><td>1</td><td></td></tr>\n</table>',
        "Table 1",
        "Figure 1",
        "```\nif a < b:\n    pass\n```",
    ]
    assert not blocks[0].main
    assert (blocks[1].box, blocks[1].page, blocks[1].method) == (Box(50, 200, 250, 250), 4, "vision")
    assert blocks[6].regions == (Region("formula", Box(0, 0, 100, 200)),)


def test_a_whole_page_keeps_the_equation_numbers_that_the_model_leaves_out():
    from_glyphs = Block("formula", r"$$b\tag{2}$$", "", box=line(8))
    reply = element("formula", "a", (30, 25, 450, 40)) + element("formula", "b", (30, 235, 450, 250))
    blocks = doctags.page_blocks(reply, page_of(unread(line(1), "1"), from_glyphs))
    assert markdown(blocks) == [r"$$a\tag{1}$$", r"$$b\tag{2}$$"]


@pytest.mark.parametrize(("paper", "ink"), [(0.8, 0.2), (0.1, 0.9)])
def test_a_crop_is_black_on_white_whatever_the_paper(paper, ink):
    pdf = pymupdf.open()
    page = pdf.new_page()
    page.draw_rect(page.rect, color=None, fill=paper)
    page.draw_rect((90, 54, 110, 58), color=None, fill=ink)
    crop = Image.open(io.BytesIO(asyncio.run(Camera(USUAL, renderer(pdf), True).formula(line(1), closer=False))))
    assert [crop.getpixel((x, 256)) for x in (200, 512)] == [255, 0]


def test_nougats_markdown_becomes_blocks():
    reply = r"""## 2 The _main_ result

**Theorem.** It costs $5 if \(x_{1} < y\) and <b>snake_case</b> holds:
\[\sum_{i}a_{i}=1\] (4)
* One
  * Two

\begin{table}
\begin{tabular}{l|p{2cm} c} \hline \multirow{2}{*}{R\&D} & \multicolumn{2}{c}{Cost} \\
 & \(\begin{matrix}a&b\\ c&d\end{matrix}\) & \begin{tabular}{c}two\\ lines\end{tabular} \\ \hline \end{tabular}
\end{table}
Table 1: Costs.

Footnote 1: See \(\frac{a\)."""
    blocks = nougat_markdown.page_blocks(reply, USUAL)
    assert markdown(blocks) == [
        "## 2 The main result",
        r"Theorem. It costs \$5 if $x_{1}< y$ and \<b>snake_case\</b> holds:",
        r"$$\sum_{i}a_{i}=1\tag{4}$$",
        "- One",
        "    - Two",
        '<table>\n<tr><td rowspan="2">R&amp;D</td><td colspan="2">Cost</td></tr>\n'
        "<tr><td>$\\begin{matrix}a&amp;b\\\\c&amp;d\\end{matrix}$</td><td>two lines</td></tr>\n</table>",
        "Table 1: Costs.",
        f"Footnote 1: See {UNREAD_FORMULA}.",
    ]
    assert [block.kind for block in blocks[-2:]] == ["caption", "footnote"]


def test_a_whole_page_replaces_the_usual_reading_and_its_notice():
    model = Replies(element("text", "As read by the model."))
    page = asyncio.run(read_with_vision(replace(USUAL, notice="Install."), renderer(), Viewer(model.look, True)))
    assert (page.method, page.notice, markdown(page.blocks)) == ("vision", "", ["As read by the model."])
    assert model.tiles == [(3, 4)]


@pytest.mark.parametrize("reply", ["", "Some words.\n\n[MISSING_PAGE_POST]", endless("and so on "), ["Half", None]])
def test_a_page_that_nougat_fails_on_falls_back(reply):
    page = asyncio.run(read_with_nougat(USUAL, renderer(), Replies(reply).look))
    assert replace(page, notice="") == USUAL
    assert "usual reading" in page.notice
