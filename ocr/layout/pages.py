"""One sheet's blocks."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from ocr.blocks import Block
from ocr.geometry import Box
from ocr.layout.crossings import within_columns
from ocr.layout.drawn_bullets import with_drawn_bullets
from ocr.layout.drop_caps import with_initials_joined
from ocr.layout.figures import find_figures
from ocr.layout.flow import Item, flowing
from ocr.layout.gutters import Piece
from ocr.layout.imprints import imprints_among
from ocr.layout.line_numbers import line_numbers
from ocr.layout.margins import Margin
from ocr.layout.order import in_reading_order
from ocr.layout.paragraphs import Paragraph, paragraphs_of
from ocr.layout.roles import assign_roles
from ocr.layout.rows import Row, baselines, body_size, merged, page_box, row_of, turned
from ocr.layout.side_notes import side_notes
from ocr.layout.stacks import Leading, mended, stacked
from ocr.layout.tick_boxes import with_tick_boxes
from ocr.layout.writing import block_of
from ocr.line_ends import vocabulary_of
from ocr.sheet import Sheet
from ocr.tables.finding import take_tables

_MOST_BARRIERS = 60


def arrange(sheet: Sheet, number: int) -> tuple[Block, ...]:
    """In reading order: the running head, the content, its footnotes, whatever else is set aside, and the foot."""
    vocabulary = vocabulary_of(sheet.lines)
    tables, sheet = take_tables(with_tick_boxes(sheet), number)
    rows = [row for line in sheet.lines if line.words and (row := row_of(line)).text]
    level, upright, stamps = (
        [row for row in rows if row.lines[0].direction in directions]
        for directions in (("ltr", "rtl"), ("vertical",), ("sideways",))
    )
    if len(upright) < len(level):
        tabs = [row for row in upright if _is_side_tab(row.lines[0].box, sheet.bounds)]
        upright, stamps = _without(upright, tabs), stamps + tabs
    inner = sheet.bounds.grown(-0.07 * sheet.bounds.height)
    body = body_size([row for row in level if inner.top < row.middle < inner.bottom] + upright or level)
    counters = line_numbers(level)
    level = [row for row in _without(level, counters) if not _is_blank_line(row)]
    others = [*(table.box for table in tables if table.box), *(row.lines[0].box for row in upright)]
    head = Margin(sheet, body, others, at_top=True).rows_in(level)
    foot = Margin(sheet, body, others, at_top=False).rows_in(_without(level, head))
    content, labels = _content(sheet, _without(level, head + foot), upright, tables, body)
    masthead, notices = imprints_among(content, sheet.bounds, body)
    imprints = set(map(id, masthead + notices))

    def aside(groups: Sequence[Sequence[Row]]) -> Iterator[Block]:
        for group in filter(None, groups):
            yield replace(block_of(Paragraph(list(group), page_box(group), False), number, vocabulary), main=False)

    blocks = (
        *aside([*_fragments(head), *(paragraph.rows for paragraph in masthead)]),
        *(
            item if isinstance(item, Block) else block_of(item, number, vocabulary)
            for item in content
            if id(item) not in imprints
        ),
        *aside([paragraph.rows for paragraph in notices]),
        *aside([*labels, counters, *([stamp] for stamp in stamps), *_fragments(foot)]),
    )
    return tuple(block for block in blocks if block.text)


def _content(
    sheet: Sheet, level: Sequence[Row], upright: Sequence[Row], tables: Sequence[Block], body: float
) -> tuple[list[Item], list[list[Row]]]:
    """What is read, and the labels of each figure."""
    notes = side_notes(level, body)
    level = _without(level, notes)
    stacks, leading = stacked(mended(with_initials_joined(within_columns(level, body), body)))
    figures = find_figures(sheet, stacks, body)
    labels = {row for figure in figures for row in figure.labels}
    pieces = _pieces(with_drawn_bullets([stack for stack in stacks if stack[0] not in labels], sheet))
    pieces += [Piece(table.box, table=table) for table in tables if table.box]
    pieces += map(Piece, _barriers(sheet, [figure.box for figure in figures], pieces, body))
    items = _read(pieces, leading, body, sheet.rules)
    items += [Paragraph(group, page_box(group), False, "footnote") for group in _passages(notes, body)]
    if upright:
        stacks, leading = stacked(mended(upright))
        top = page_box(upright).top
        over = sum(1 for item in items if isinstance(item, Paragraph) and item.rows[0].middle < top)
        items[over:over] = _read(_pieces(stacks), leading, body, [turned(rule) for rule in sheet.rules])
    return items, [[merged(rows) for rows in baselines(figure.labels)] for figure in figures]


def _read(pieces: Sequence[Piece], leading: Leading, body: float, rules: Sequence[Box]) -> list[Item]:
    items: list[Item] = []
    for column in in_reading_order(pieces, body):
        for _, run in groupby(column.items, type):
            members = list(run)
            items += [table for table in members if isinstance(table, Block)]
            if rows := [row for row in members if isinstance(row, Row)]:
                items += paragraphs_of(rows, column.box, leading, body)
    assign_roles([item for item in items if isinstance(item, Paragraph)], body, rules)
    return flowing(items)


def _pieces(stacks: Sequence[Sequence[Row]]) -> list[Piece]:
    return [Piece(Box.around(row.core for row in stack), stack) for stack in stacks]


def _barriers(sheet: Sheet, figures: Sequence[Box], pieces: Sequence[Piece], body: float) -> list[Box]:
    """Pictures and long rules that lie clear of the text: columns above them do not go on below."""
    pictures = [box.grown(-body / 2) for box in (*figures, *sheet.pictures) if min(box.width, box.height) > 4 * body]
    rules = [rule for rule in sheet.rules if rule.width > 0.4 * sheet.bounds.width and rule.height < body]
    boxes = sorted(pictures + rules, key=lambda box: -box.width)[:_MOST_BARRIERS]
    return [box for box in boxes if not any(box.overlap_y(p.box) >= 0 and box.overlap_x(p.box) > 0 for p in pieces)]


def _passages(rows: Sequence[Row], body: float) -> list[list[Row]]:
    passages: list[list[Row]] = []
    for row in sorted(rows, key=lambda row: row.middle):
        if not passages or row.middle - passages[-1][-1].middle > 1.3 * body:
            passages.append([])
        passages[-1].append(row)
    return passages


def _fragments(rows: Sequence[Row]) -> list[list[Row]]:
    return [[row] for level in baselines(rows) for row in sorted(level, key=lambda row: row.box.left)]


def _is_side_tab(box: Box, bounds: Box) -> bool:
    return abs(box.centre_x - bounds.centre_x) > 0.42 * bounds.width


def _is_blank_line(row: Row) -> bool:
    """Dots or underscores that stand for a rule."""
    return len(row.text) > 6 and not row.mono and not row.text.strip(". ·…_")


def _without(rows: Sequence[Row], unwanted: Sequence[Row]) -> list[Row]:
    skipped = set(unwanted)
    return [row for row in rows if row not in skipped]
