"""Siblings of one pattern: the posts of a thread, or the items of a listing."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from native_host.reading.regions import (
    PROSE_LENGTH,
    PlacedBlock,
    Region,
    covered,
    headline,
    inside,
    length,
    prose,
    tally,
)

_POST = re.compile(r"\b(?:post|message|comment|answer|reply)\b")
_DIGITS = re.compile(r"\d+")
_FEWEST_RECORDS = 3
_LARGEST_SHARE = 0.6
_LINKED_SHARE = 0.8
_LEADING_BLOCKS = 5
_LABEL_LENGTH = 60
_FEWEST_LABELS = 4
_LABEL_SHARE = 0.6
_WHOLLY_LINKED = 0.97
_TEASER_LENGTH = 400
_TEASER_LINK_SHARE = 0.15


def find_records(blocks: Sequence[PlacedBlock], regions: Sequence[Region]) -> list[Region]:
    count_in, text_in = tally(blocks, lambda _: 1), tally(blocks, length)
    linked = {each.index for each in blocks if each.link_chars}
    linked_headings = {each.index for each in blocks if each.link_chars and each.block.level}
    title = headline(blocks)
    siblings: dict[tuple[Region | None, str, str], list[Region]] = defaultdict(list)
    for region in regions:
        if count_in(region) > 1 or (count_in(region) and region.tag == "div" and region.start in linked_headings):
            first_class = "".join(region.classes.split()[:1])
            siblings[region.parent, region.tag, _DIGITS.sub("", first_class)].append(region)

    def is_led_by_link(region: Region) -> bool:
        end = region.end if is_post(region) else min(region.end, region.start + _LEADING_BLOCKS)
        return not linked.isdisjoint(range(region.start, end))

    def are_records(group: list[Region]) -> bool:
        """The rows of a layout look alike too, but one of them holds the headline or most of the text."""
        if len(group) < _FEWEST_RECORDS or (title and any(region.holds(title) for region in group)):
            return False
        sizes = list(map(text_in, group))
        is_even = max(sizes) < sum(sizes) * _LARGEST_SHARE or is_post(group[0])
        return is_even and sum(map(is_led_by_link, group)) >= len(group) * _LINKED_SHARE

    return [region for group in siblings.values() if are_records(group) for region in group]


def is_post(region: Region) -> bool:
    return bool(_POST.search(region.names))


def teasers(blocks: Sequence[PlacedBlock], records: Iterable[Region]) -> list[Region]:
    """Records that only point to another page: a link, and a line or two about it."""
    text_in, links_in = tally(blocks, length), tally(blocks, lambda each: each.link_chars)
    return [each for each in records if text_in(each) < min(_TEASER_LENGTH, links_in(each) / _TEASER_LINK_SHARE)]


def without_labels(blocks: Sequence[PlacedBlock], records: Sequence[Region]) -> Sequence[PlacedBlock]:
    """Drops recurring links ("Add to basket") and, in a thread, recurring lines ("Senior member").

    In a listing a recurring line ("In stock") is a fact. An author's name recurs too, but not in every post.
    """
    is_thread = sum(size for size in map(prose, blocks) if size >= PROSE_LENGTH) * 2 >= sum(map(length, blocks))
    posts = [region for region in records if is_thread and is_post(region)]
    in_posts, openings = covered(posts), {post.start for post in posts}
    text_in, links_in = tally(blocks, length), tally(blocks, lambda each: each.link_chars)
    # Where a whole card is one link, being linked says nothing about a line.
    mixed = [region for region in records if links_in(region) < text_in(region) * _WHOLLY_LINKED]
    lines = [each for each in inside(blocks, mixed) if each.block.kind in ("paragraph", "list")]
    counts = Counter(each.block.text for each in lines if length(each) < _LABEL_LENGTH)
    fewest_links = max(_FEWEST_LABELS, len({region.start for region in records}) * _LABEL_SHARE)
    labels = {
        each.index
        for each in lines
        if each.index not in openings
        and (each.link_chars or each.index in in_posts)
        and counts[each.block.text] >= (fewest_links if each.link_chars else _FEWEST_LABELS)
    }
    return [each for each in blocks if each.index not in labels]
