"""Sets of pages as people write them: 1-3,7."""

import re
from collections.abc import Iterable
from itertools import groupby

from native_host.errors import PageRangeError

PageRanges = tuple[tuple[int, int], ...]
_MOST_RUNS_NAMED = 12


def parse_ranges(written: str) -> PageRanges:
    """No text means no limit."""
    ranges = []
    for part in written.split(",") if written.strip() else ():
        match = re.fullmatch(r"\s*(\d{1,9})\s*(?:[-–]\s*(\d{1,9})\s*)?", part)
        if not match or not 1 <= int(match[1]) <= int(match[2] or match[1]):
            raise PageRangeError(f"“{part.strip()}” is not a page or a range such as 1-3.")
        ranges.append((int(match[1]), int(match[2] or match[1])))
    return tuple(ranges)


def numbers_in(ranges: PageRanges, page_count: int) -> list[int]:
    if any(first > page_count for first, _ in ranges):
        raise PageRangeError(f"The page range goes past the end: the last page is {page_count}.")
    return [n for n in range(1, page_count + 1) if not ranges or any(first <= n <= last for first, last in ranges)]


def name_pages(numbers: Iterable[int]) -> str:
    """As "page 2" or "pages 1-3, 7"; empty for none."""
    ordered = sorted(set(numbers))
    runs = [[number for _, number in run] for _, run in groupby(enumerate(ordered), lambda pair: pair[1] - pair[0])]
    listed = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs[:_MOST_RUNS_NAMED])
    if more := sum(map(len, runs[_MOST_RUNS_NAMED:])):
        listed += f" and {more} more"
    return listed and f"page{'s' * (len(ordered) > 1)} {listed}"
