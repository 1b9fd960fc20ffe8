"""Marks which blocks are what the page is about. The others stay searchable, so a wrong guess hides nothing."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from native_host.reading.furniture import without_furniture
from native_host.reading.records import find_records, is_post, teasers, without_labels
from native_host.reading.regions import (
    PROSE_LENGTH,
    PlacedBlock,
    Region,
    covered,
    headline,
    inside,
    length,
    outside,
    prose,
    tally,
)
from ocr.blocks import Block

# The content's container is the deepest element that holds this much of the remaining prose.
_CONTAINER_SHARE = 0.8
# Records are the content when they hold this many times the prose around them. Other than posts, they need the
# larger ratio to decide where the content lies, since most pages carry a grid of links to others.
_RECORDS_RATIO = 2
_LISTING_RATIO = 8
_ARTICLE_LENGTH = 1000
_FEWEST_TITLES = 8
_LINKED_TITLE_LENGTH = 30
_PRICE = re.compile(r"[$€£¥₹₩₽]\s?\d|\d\s?[$€£₽円元]")
_PRICE_LENGTH = 30
_PRICE_DISTANCE = 12


def mark_main_content(placed: Sequence[PlacedBlock], regions: Sequence[Region]) -> tuple[Block, ...]:
    """`regions` are those that hold a block, each before its descendants."""
    main = _main_indexes(without_furniture(placed, regions), regions) if placed else set()
    return tuple(each.block if each.index in main or not main else replace(each.block, main=False) for each in placed)


def _main_indexes(blocks: Sequence[PlacedBlock], regions: Sequence[Region]) -> set[int]:
    title, records = headline(blocks), find_records(blocks, regions)
    weighed = blocks
    if body := _running_text(outside(blocks, records)):
        # However many teasers follow an article, they do not make its page a listing.
        after = {each for each in records if each.start >= body.end and not is_post(each)}
        weighed, records = outside(blocks, teasers(blocks, after)), [each for each in records if each not in after]
    if _outweigh(records, blocks, _LISTING_RATIO) or _outweigh(list(filter(is_post, records)), blocks, _RECORDS_RATIO):
        blocks = _with_introduction(blocks, _container(blocks, regions, records), title)
    elif title and (price := _price_under(title, blocks)):
        shop = next(each for each in _container(weighed, regions).lineage() if each.holds(title))
        is_one_product = not any(each.holds(price) for each in records)
        others = [each for each in records if is_one_product and each.start > price.index]
        blocks = outside(inside(blocks, [shop]), teasers(blocks, others))
    else:
        container = _container(weighed, regions)
        blocks = _with_introduction(blocks, container, title if _outweigh(records, blocks, _RECORDS_RATIO) else None)
    main = {each.index for each in _without_repeated_quotes(_without_controls(blocks, records), regions)}
    return main | {title.index} if main and title and not title.link_chars else main


def _with_introduction(
    blocks: Sequence[PlacedBlock], container: Region, title: PlacedBlock | None
) -> list[PlacedBlock]:
    above = (each for each in blocks if title and title.index < each.index < container.start)
    return [*(each for each in above if prose(each) >= PROSE_LENGTH), *inside(blocks, [container])]


def _outweigh(records: Sequence[Region], blocks: Sequence[PlacedBlock], ratio: float) -> bool:
    return sum(map(length, inside(blocks, records))) > sum(map(prose, outside(blocks, records))) * ratio


def _container(blocks: Sequence[PlacedBlock], regions: Sequence[Region], records: Sequence[Region] = ()) -> Region:
    in_records = covered(records)
    weight_in = tally(blocks, lambda each: length(each) if each.index in in_records else prose(each))
    count_in = tally(blocks, lambda _: 1)
    least = max(weight_in(regions[0]) * _CONTAINER_SHARE, 1)
    holders = (region for region in reversed(regions) if weight_in(region) >= least and count_in(region) > 2)
    deepest = next(holders, regions[0])
    # One long post does not make the replies to it furniture.
    posts = set(filter(is_post, records))
    return next((region.parent for region in deepest.lineage() if region in posts and region.parent), deepest)


def _running_text(loose: Sequence[PlacedBlock]) -> Region | None:
    """The first element whose own paragraphs add up to an article."""
    sizes: Counter[Region | None] = Counter()
    for each in loose:
        if prose(each) >= PROSE_LENGTH:
            holders = (region for region in each.region.lineage() if region.end - region.start > 1)
            sizes[next(holders, None)] += prose(each)
    return next((region for region, size in sizes.items() if size >= _ARTICLE_LENGTH), None)


def _price_under(title: PlacedBlock, blocks: Sequence[PlacedBlock]) -> PlacedBlock | None:
    """In a shop, names and prices count as much as the description further down."""
    below = islice((each for each in blocks if each.index > title.index), _PRICE_DISTANCE)
    return next((each for each in below if length(each) < _PRICE_LENGTH and _PRICE.search(each.block.text)), None)


def _without_controls(blocks: Sequence[PlacedBlock], records: Sequence[Region]) -> Sequence[PlacedBlock]:
    """A bare link is navigation, unless it names a record or is one of many titles, as in a reading list."""
    rows = list(filter(_is_link_row, blocks))
    if _outweigh(records, blocks, _RECORDS_RATIO):
        blocks, kept = without_labels(blocks, records), covered(records)
    else:
        titles = {each.index for each in rows if each.block.kind == "list" and length(each) >= _LINKED_TITLE_LENGTH}
        kept = titles if len(titles) >= _FEWEST_TITLES else set()
    dropped = {each.index for each in rows} - kept
    return [each for each in blocks if each.index not in dropped]


def _is_link_row(placed: PlacedBlock) -> bool:
    size = length(placed)
    return placed.block.kind in ("paragraph", "list") and size < PROSE_LENGTH and placed.link_chars > size * 0.8


def _without_repeated_quotes(blocks: Sequence[PlacedBlock], regions: Sequence[Region]) -> Iterator[PlacedBlock]:
    quoted = covered(region for region in regions if region.tag == "blockquote")
    seen: set[str] = set()
    for each in blocks:
        if not (each.index in quoted and each.block.text in seen and each.block.kind == "paragraph"):
            yield each
        seen.add(each.block.text)
