"""Nougat's Markdown, which has its formulas in brackets and its tables in LaTeX, and escapes nothing."""

import re
from collections.abc import Iterator
from dataclasses import replace

from ocr.blocks import UNREAD_FORMULA, Block, Page
from ocr.spans import Span, code_markdown
from ocr.tables.writing import Cell
from ocr.text import clean
from ocr.vision.latex import tidy
from ocr.vision.writing import as_formula, as_prose, as_table

_ARGUMENT = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_BEGIN, _END = rf"\\begin\{{tabular\}}{_ARGUMENT}", r"\\end\{tabular\}"
_APART = re.compile(
    r"^```[^\n]*\n(?P<code>.*?)\n```"
    r"|(?<!\\)\\\[(?P<formula>.+?)\\\](?: ?\((?P<tag>[A-Z]?[\d.]*\d[a-z]?)\))?"
    rf"|{_BEGIN}(?P<table>(?>{_BEGIN}.*?{_END}|.)*?){_END}",
    re.DOTALL | re.MULTILINE,
)
_INLINE = re.compile(r"\\\((.+?)\\\)", re.DOTALL)
_EMPHASIS = re.compile(r"\*\*(?=\S)|(?<=\S)\*\*|(?<!\w)_(?=\S|$)|(?<!\s)_(?!\w)")
_TAG = re.compile(r"\\tag\{([^{}]*)\}")
_LINE = re.compile(r"(?:(?P<hashes>#{1,6}) |(?P<indent> *)(?:\* |(?P<number>\d{1,9})\. ))?")
_CAPTION = re.compile(r"(?:Figure|Fig\.|Table) \S+[:.] ")
_FOOTNOTE = re.compile(r"Footnote [^:]{1,12}: ")
_TABLE_RULES = re.compile(r"\\(?:hline|(?:top|mid|bottom)rule|cline\{[^{}]*\})")
_NESTED_TABLE = re.compile(rf"{_BEGIN}(.*?){_END}", re.DOTALL)
_SPANNING = re.compile(rf"\\multi(column|row)\{{(\d{{1,2}})\}}{_ARGUMENT}\{{(.*)\}}", re.DOTALL)


def page_blocks(reply: str, page: Page) -> list[Block]:
    blank = Block("paragraph", "", "", page=page.number, method="nougat")
    text = re.sub(r"\\(?:begin|end)\{table\}", "\n", clean(reply))
    blocks: list[Block] = []
    start = 0
    for match in _APART.finditer(text):
        blocks += [*_prose(text[start : match.start()], blank), _set_apart(match, blank)]
        start = match.end()
    return [block for block in (*blocks, *_prose(text[start:], blank)) if block.text]


def _set_apart(match: re.Match[str], blank: Block) -> Block:
    if match["code"] is not None:
        return replace(blank, kind="code", text=match["code"], markdown=code_markdown(match["code"]))
    if match["formula"]:
        tags = _TAG.findall(match["formula"])
        return as_formula(
            replace(blank, kind="formula"), _TAG.sub("", match["formula"]), match["tag"] or ", ".join(tags)
        )
    rows = _table_rows(match["table"])
    return as_table(replace(blank, kind="table"), rows) if rows else blank


def _prose(text: str, blank: Block) -> Iterator[Block]:
    """Nougat writes each paragraph on one line."""
    for line in text.split("\n"):
        start = _LINE.match(line)
        assert start
        spans = _spans(line[start.end() :])
        if start["hashes"]:
            yield as_prose(replace(blank, kind="heading", level=len(start["hashes"])), spans)
        elif start.end():
            marker = f"{start['number']}. " if start["number"] else "- "
            yield as_prose(replace(blank, kind="list"), spans, "    " * bool(start["indent"]) + marker)
        elif _CAPTION.match(line):
            yield as_prose(replace(blank, kind="caption"), spans)
        else:
            yield as_prose(replace(blank, kind="footnote") if _FOOTNOTE.match(line) else blank, spans)


def _spans(text: str) -> list[Span]:
    spans = []
    for index, part in enumerate(_INLINE.split(text)):
        if index % 2 == 0:
            spans.append(Span(re.sub(r"\\([&%$#_])", r"\1", _EMPHASIS.sub("", part))))
        else:
            spans.append(Span(latex, "formula") if (latex := tidy(part)) else Span(UNREAD_FORMULA))
    return spans


def _table_rows(tabular: str) -> list[list[Cell]]:
    flat = _NESTED_TABLE.sub(lambda nested: nested[1].replace("\\\\", " "), _TABLE_RULES.sub("", tabular))
    rows = [[_cell(text.strip()) for text in _split(row, "&")] for row in _split(flat, r"\\\\") if row.strip()]
    return list(_without_covered(rows))


def _split(text: str, separator: str) -> Iterator[str]:
    """Leaves alone a separator that is escaped or in a formula."""
    start = 0
    for match in re.finditer(rf"({separator})|\\\(.+?\\\)|\\.", text, re.DOTALL):
        if match[1]:
            yield text[start : match.start()]
            start = match.end()
    yield text[start:]


def _cell(text: str) -> Cell:
    extents = {"column": 1, "row": 1}
    while spanning := _SPANNING.fullmatch(text):
        extents[spanning[1]], text = max(int(spanning[2]), 1), spanning[3].strip()
    return Cell(_spans(text), "td", extents["column"], extents["row"])


def _without_covered(rows: list[list[Cell]]) -> Iterator[list[Cell]]:
    """LaTeX keeps an empty cell under one that spans rows; HTML has none."""
    covered: set[tuple[int, int]] = set()
    for r, row in enumerate(rows):
        kept, column = [], 0
        for cell in row:
            if (r, column) not in covered or any(span.text for span in cell.spans):
                kept.append(cell)
            covered.update((r + down, column + c) for down in range(1, cell.rows) for c in range(cell.columns))
            column += cell.columns
        yield kept
