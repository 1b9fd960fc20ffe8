"""Walks an HTML tree into blocks, remembering where in the tree each one stood."""

import re
from dataclasses import dataclass, field

from selectolax.lexbor import LexborNode

from native_host.reading.limits import check_cells
from native_host.reading.links import absolute_url
from native_host.reading.regions import Attributes, PlacedBlock, Region
from native_host.reading.tables import area, cell_of, holds_data, table_rows
from ocr.blocks import Block, BlockKind
from ocr.inert import inert_latex
from ocr.spans import Span, code_markdown, markdown_text, plain_text
from ocr.tables.writing import Cell, table_markdown, table_text
from ocr.text import clean, escape_line_start

_NOT_TEXT = frozenset(
    "script style template svg canvas iframe object embed video audio img input textarea select datalist "
    "title rt rp -comment".split()
)
_BLOCK_TAGS = frozenset(
    "address article aside blockquote body button caption center dd details dialog div dl dt fieldset "
    "figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li main menu nav ol p pre "
    "section summary table tbody td tfoot th thead tr ul".split()
)
_HEADING_LEVELS = {f"h{level}": level for level in range(1, 7)}
_HIDDEN_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden", re.IGNORECASE)
_NOTE_MARK = re.compile(r"\s*\[[^\]]{1,20}\]\s*|\s*[¶#§]\s*")
_SCRIPTS = {
    "sup": ("^", str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")),
    "sub": ("_", str.maketrans("0123456789+-−", "₀₁₂₃₄₅₆₇₈₉₊₋₋")),
}
_DEEPEST = 200


@dataclass
class BlockWalker:
    base_url: str
    placed: list[PlacedBlock] = field(default_factory=list)
    regions: list[Region] = field(default_factory=list)
    """Those that hold a block, each before its descendants."""
    _spans: list[Span] = field(default_factory=list)
    _region: Region = field(default_factory=lambda: Region("html", {}, None))
    _anchor: str | None = None
    _level: int = 0
    _bullet: str = ""
    _indent: str = ""
    _in_cell: bool = False
    _cells: int = 0

    def walk(self, node: LexborNode, style: Span = Span(""), depth: int = 0) -> None:  # noqa: B008
        tag = node.tag or ""
        if tag == "-text":
            self._spans.append(Span(node.text_content or "", style.style, style.link))
            return
        if tag in _NOT_TEXT or _is_hidden(attributes := node.attributes):
            return
        if depth > _DEEPEST:
            node.strip_tags(["script", "style"])
            self._spans.append(Span(node.text(separator=" ")))
        elif tag == "math":
            self._formula(attributes)
        elif tag == "br":
            self._line_break()
        elif tag in _BLOCK_TAGS and not self._in_cell:
            self._block_element(node, tag, attributes, style, depth)
        else:
            self._inline_element(node, tag, attributes, style, depth)

    def _children(self, node: LexborNode, style: Span, depth: int) -> None:
        for child in node.iter(include_text=True):
            self.walk(child, style, depth + 1)

    def _inline_element(self, node: LexborNode, tag: str, attributes: Attributes, style: Span, depth: int) -> None:
        if (tag == "sup" or self._level) and _NOTE_MARK.fullmatch(node.text()) and node.css_first("a"):
            return  # a footnote's number, or a heading's "[edit]" or permalink
        if tag == "a" and "href" in attributes:
            style = style._replace(link=absolute_url(attributes["href"], self.base_url))
        elif tag in ("code", "kbd", "samp", "tt"):
            style = style._replace(style="code")
        elif tag in ("del", "s", "strike"):
            style = style._replace(style="struck")
        elif tag in _SCRIPTS and not node.css_first("a") and (script := _script(tag, node.text().strip())):
            self._spans.append(style._replace(text=script))
            return
        gap = [Span(" ")] if tag in _BLOCK_TAGS else []
        self._spans += gap
        self._children(node, style, depth)
        self._spans += gap

    def _block_element(self, node: LexborNode, tag: str, attributes: Attributes, style: Span, depth: int) -> None:
        self._flush()
        outer, level, indent = self._region, self._level, self._indent
        self._region = Region(tag, attributes, outer, start=len(self.placed))
        self.regions.append(self._region)
        self._anchor = attributes.get("data-at") or self._anchor
        self._level = _HEADING_LEVELS.get(tag, level)
        if tag == "ol" and (start := attributes.get("start") or "").isdecimal():
            self._region.items = int(start[:9]) - 1
        elif tag == "li":
            outer.items += 1
            marker = f"{outer.items}. " if outer.tag == "ol" else "- "
            self._bullet, self._indent = indent + marker, indent + " " * len(marker)
        if tag == "pre":
            self._code(node)
        elif tag == "table" and holds_data(node):
            self._table(node, depth)
        else:
            self._children(node, style, depth)
            self._flush()
        if tag == "li":
            self._bullet = ""
        self._region.end = len(self.placed)
        if self._region.start == self._region.end:
            self.regions.pop()
        self._region, self._level, self._indent = outer, level, indent

    def _line_break(self) -> None:
        if self._in_cell or self._level:
            self._spans.append(Span(" "))
        else:
            self._flush()

    def _formula(self, attributes: Attributes) -> None:
        if not (latex := " ".join(clean(attributes.get("alttext") or "").split())):
            return
        if attributes.get("display") == "block" and not self._in_cell:
            self._flush()
            self._anchor = attributes.get("data-at") or self._anchor
            self._add("formula", f"$${latex}$$", f"$${inert_latex(latex)}$$")
        else:
            self._spans.append(Span(latex, "formula"))

    def _code(self, node: LexborNode) -> None:
        for line_break in node.css("br"):
            line_break.replace_with("\n")
        for line in node.css("div"):
            if not line.text().endswith("\n"):
                line.insert_after("\n")
        if (code := clean(node.text()).strip("\n").rstrip()).strip():
            classes = " ".join(each.attributes.get("class") or "" for each in node.css("pre, code"))
            language = re.search(r"\blang(?:uage)?-([\w+#-]+)", classes)
            self._add("code", code, code_markdown(code, language[1] if language else ""))

    def _table(self, node: LexborNode, depth: int) -> None:
        for child in node.iter():
            if child.tag == "caption":
                self.walk(child, depth=depth + 1)
        self._anchor = self._region.attributes.get("data-at") or self._anchor
        self._in_cell = True
        rows = [
            [self._cell(cell, depth) for cell in cells if not _is_hidden(cell.attributes)]
            for row, cells in table_rows(node)
            if not _is_hidden(row.attributes)
        ]
        self._in_cell = False
        self._cells += area(rows)
        check_cells(self._cells)
        if text := table_text(rows):
            spans = [span for row in rows for cell in row for span in cell.spans]
            self._add("table", text, table_markdown(rows), _link_chars(spans))

    def _cell(self, node: LexborNode, depth: int) -> Cell:
        self._children(node, Span(""), depth)
        spans, self._spans = self._spans, []
        return cell_of(node, spans)

    def _flush(self) -> None:
        spans, self._spans = self._spans, []
        if not spans or not (text := plain_text(spans)):
            return
        markdown, link_chars = escape_line_start(markdown_text(spans)), _link_chars(spans)
        if self._level:
            self._add("heading", text, f"{'#' * self._level} {markdown}", link_chars)
        elif self._indent:
            self._add("list", text, (self._bullet or self._indent) + markdown, link_chars)
        else:
            self._add("paragraph", text, markdown, link_chars)

    def _add(self, kind: BlockKind, text: str, markdown: str, link_chars: int = 0) -> None:
        block = Block(kind, text, markdown, level=self._level if kind == "heading" else 0, anchor=self._anchor)
        self.placed.append(PlacedBlock(block, len(self.placed), self._region, link_chars))
        self._bullet = ""


def _is_hidden(attributes: Attributes) -> bool:
    return "hidden" in attributes or bool(_HIDDEN_STYLE.search(attributes.get("style") or ""))


def _script(tag: str, text: str) -> str:
    """Keeps 10<sup>6</sup> from reading as 106. Empty for scripts that read well flat, such as 1<sup>st</sup>."""
    sign, digits = _SCRIPTS[tag]
    if re.fullmatch(r"[\d+−-]+", text):
        return text.translate(digits)
    return f"{sign}({text})" if re.fullmatch(r"[\w+−.-]*\d[\w.]*|[a-zα-ω]", text) else ""


def _link_chars(spans: list[Span]) -> int:
    return sum(len(" ".join(span.text.split())) for span in spans if span.link is not None)
