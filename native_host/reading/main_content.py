"""Marks which blocks are what the page is about. The others stay searchable, so a wrong guess hides nothing."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from native_host.reading.html_blocks import PlacedBlock, Region
from ocr.blocks import Block

_FURNITURE_TAGS = frozenset({"nav", "aside", "footer", "dialog", "menu", "button", "form", "figcaption"})
_FURNITURE_ROLES = frozenset("navigation banner contentinfo complementary search dialog alertdialog menu".split())
_FURNITURE_NAMES = re.compile(
    r"\b(?:nav|navbar|navbox|navigation|menu|sidebar|footer|masthead|breadcrumbs?|cookies?|consent|share|sharing"
    r"|social|related|recommended|newsletter|subscribe|signup|promo|ads?|advert\w*|sponsored|popup|modal|toolbar"
    r"|pagination|toc|skip|comments?|signature|byline|caption|tags|login)\b"
)
# An element that holds this much of the page's prose is a wrapper or the content, whatever it is called.
_WRAPPER_SHARE = 0.6
# The content's container is the deepest element that holds this much of the remaining prose.
_CONTAINER_SHARE = 0.8
_PROSE_LENGTH = 80


def mark_main_content(placed: Sequence[PlacedBlock]) -> tuple[Block, ...]:
    prose, total = _prose_by_region(placed)
    furniture = {region for region in prose if prose[region] < total * _WRAPPER_SHARE and _is_furniture(region)}
    candidates = [each for each in placed if furniture.isdisjoint(_lineage(each.region))]
    container = _container(candidates)
    main = {
        id(each) for each in candidates if container and container in _lineage(each.region) and not _is_link_row(each)
    }
    if not main:
        return tuple(each.block for each in placed)
    if headline := next((each for each in candidates if each.block.level == 1 and not each.link_chars), None):
        main.add(id(headline))
    return tuple(each.block if id(each) in main else replace(each.block, main=False) for each in placed)


def _lineage(region: Region | None) -> Iterator[Region]:
    while region:
        yield region
        region = region.parent


def _prose_by_region(placed: Iterable[PlacedBlock]) -> tuple[Counter[Region], int]:
    prose: Counter[Region] = Counter()
    total = 0
    for each in placed:
        length = max(len(each.block.text) - each.link_chars, 0)
        weight = length if length >= _PROSE_LENGTH else length // 3
        total += weight
        for region in _lineage(each.region):
            prose[region] += weight
    return prose, total


def _container(candidates: Sequence[PlacedBlock]) -> Region | None:
    prose, total = _prose_by_region(candidates)
    sizes = Counter(region for each in candidates for region in _lineage(each.region))
    holders = (
        region
        for region, weight in prose.items()
        if weight >= total * _CONTAINER_SHARE and (sizes[region] > 2 or not region.parent)
    )
    return max(holders, key=lambda region: sum(1 for _ in _lineage(region)), default=None)


def _is_furniture(region: Region) -> bool:
    attributes = region.attributes
    if region.tag in _FURNITURE_TAGS or attributes.get("role") in _FURNITURE_ROLES:
        return True
    if region.tag == "header":
        return not any(each.tag in ("article", "main", "section") for each in _lineage(region))
    # The id of a section or heading is made from its title, which may well be "Related work".
    named = region.tag in ("div", "ul", "ol", "table")
    names = f"{attributes.get('class') or ''} {(named and attributes.get('id')) or ''}"
    return bool(_FURNITURE_NAMES.search(re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", names).lower()))


def _is_link_row(placed: PlacedBlock) -> bool:
    length = len(placed.block.text)
    return placed.block.kind in ("paragraph", "list") and length < _PROSE_LENGTH and placed.link_chars > length * 0.8
