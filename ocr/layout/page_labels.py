"""Works out the number printed on each page, from the numbers that its margins hold."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ocr.blocks import Page
from ocr.layout.page_numbers import PageNumber, number_alone

Candidates = Sequence[tuple[PageNumber, bool]]
"""The numbers in one page's margins, each with whether it stands alone there."""

_YEARS = range(1900, 2100)
_LONGEST_UNNUMBERED_RUN = 4


class _Count(NamedTuple):
    """A way of numbering pages."""

    style: str
    offset: int

    def label(self, page: Page) -> str:
        value = page.number + self.offset
        return str(PageNumber(value, self.style)) if value > 0 else ""


def labels(pages: Sequence[Page], candidates: Sequence[Candidates]) -> list[str]:
    found = [
        {_Count(number.style, number.value - page.number): alone for number, alone in sorted(own, key=lambda c: c[1])}
        for page, own in zip(pages, candidates, strict=True)
    ]
    votes = Counter(count for own in found for count in own)
    agreed = [max((count for count in own if votes[count] > 1), key=votes.__getitem__, default=None) for own in found]
    before, after = _nearest(pages, agreed), _nearest(pages[::-1], agreed[::-1])[::-1]
    result = []
    for page, own, count, earlier, later in zip(pages, found, agreed, before, after, strict=True):
        if count and (not page.label or (votes[count] > 2 and number_alone(page.label))):
            result.append(count.label(page))
        else:
            result.append(page.label or _inferred(page, own, earlier, later))
    return result


def _nearest(pages: Sequence[Page], counts: Sequence[_Count | None]) -> list[tuple[_Count, int] | None]:
    """For each page, the last count met so far and how many pages ago."""
    nearest: list[tuple[_Count, int] | None] = []
    last = None
    for page, count in zip(pages, counts, strict=True):
        last = (count, page.number) if count else last
        nearest.append(last and (last[0], abs(page.number - last[1])))
    return nearest


def _inferred(
    page: Page, own: dict[_Count, bool], earlier: tuple[_Count, int] | None, later: tuple[_Count, int] | None
) -> str:
    if earlier and later and earlier[0] == later[0]:
        return earlier[0].label(page)
    lone = [count for count, alone in own.items() if alone and page.number + count.offset not in _YEARS]
    if len(lone) == 1:
        return lone[0].label(page)
    near = (side[0].label(page) for side in (later, earlier) if side and side[1] <= _LONGEST_UNNUMBERED_RUN)
    return next(filter(None, near), "")
