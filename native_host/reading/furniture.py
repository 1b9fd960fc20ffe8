"""Sets aside what surrounds a page's content, as far as tags, roles and common class names tell."""

import re
from collections import defaultdict
from collections.abc import Sequence

from native_host.reading.regions import PlacedBlock, Region, headline, inside, length, outside, prose, tally

_TAGS = frozenset({"nav", "aside", "footer", "dialog", "menu", "button", "form", "figcaption"})
_ROLES = frozenset("navigation banner contentinfo complementary search dialog alertdialog menu tooltip".split())
_NAMES = re.compile(
    r"\b(?:navbar|navbox|sidebar|footer|masthead|breadcrumbs?|related|recommended|recommendations?"
    r"|up ?sells?|cross ?sells?|newsletter|popup|modal|pagination|toc|facets?|minicart|author (?:bio|box|info))\b"
)
_LINK_NAMES = re.compile(r"\b(?:nav|navigation|menu)\b")
# Sites also give these names to the items of a listing, or to what merely has such a thing.
_DOUBTFUL_NAMES = re.compile(
    r"\b(?:cookies?|share|sharing|social|subscribe|signup|promo|ads?|advert\w*|sponsored|toolbar|skip|signature|byline"
    r"|caption|tags|login|tool ?tip|disclaimer|drawer|lightbox|popover|filters?)\b"
)
_CONSENT = re.compile(r"\b(?:consent|gdpr|cookies? (?:banner|bar|notice|law))\b")
_DIALOG = re.compile(r"\b(?:(?:alert)?dialog|modal|popup)\b")
_REMARKS = re.compile(r"\b(?:comments?|reviews?)\b")
_FORUM = re.compile(r"\b(?:forums?|thread|discussion)\b")
_UNSEEN_CLASSES = frozenset("hidden hide d-none sr-only visually-hidden visuallyhidden screen-reader-text".split())
_SHOWN_AT_SOME_WIDTH = re.compile(r":|\bd-\w\w-")
# An element that holds this much of the page's prose is a wrapper or the content, whatever it is called.
_WRAPPER_SHARE = 0.6
_DOUBTFUL_SHARE = 0.5
_LANDMARK_SHARE = 0.3
_LEAST_CONTENT = 200
_PROSE_PER_LINK = 5
_SHORTEST_ARTICLE = 400


def without_furniture(blocks: Sequence[PlacedBlock], regions: Sequence[Region]) -> Sequence[PlacedBlock]:
    landmarks = [region for region in regions if "main" in (region.tag, region.role)]
    frame = {each for landmark in landmarks for each in landmark.lineage()}
    headlined = {region for each in blocks if each.block.level == 1 for region in each.region.lineage()}
    names = {region: region.names for region in regions if region not in frame and region.tag != "body"}
    unheadlined = {region: name for region, name in names.items() if region not in headlined}

    rest = outside(blocks, (region for region, name in unheadlined.items() if _is_never_content(region, name)))
    blocks = rest if sum(map(length, rest)) >= _LEAST_CONTENT else blocks

    prose_in, total = tally(blocks, prose), sum(map(prose, blocks))
    lesser = {region: name for region, name in names.items() if prose_in(region) < max(total, 1) * _WRAPPER_SHARE}
    blocks = outside(blocks, (region for region, name in lesser.items() if _is_furniture(region, name)))
    blocks = outside(blocks, _named_menus(blocks, lesser))
    blocks = outside(blocks, _doubtful_furniture(blocks, {each: lesser[each] for each in lesser.keys() - headlined}))

    declared = inside(blocks, landmarks)
    if declared and sum(map(prose, declared)) >= sum(map(prose, blocks)) * _LANDMARK_SHARE:
        blocks = declared
    remarks = [region for region, name in unheadlined.items() if _REMARKS.search(name)]
    return blocks if _are_the_content(remarks, blocks) else outside(blocks, remarks)


def _is_never_content(region: Region, names: str) -> bool:
    if region.tag == "nav" or region.role == "navigation" or _CONSENT.search(names):
        return True
    return not _is_on_screen(region) and bool(_DIALOG.search(f"{region.tag} {region.role} {names}"))


def _is_on_screen(region: Region) -> bool:
    """A captured page holds only what was visible; a saved one also holds its closed dialogs."""
    return "data-at" in region.attributes


def _is_furniture(region: Region, names: str) -> bool:
    if region.tag == "header":
        return not any(each.tag in ("article", "main", "section") for each in region.lineage())
    return region.tag in _TAGS or region.role in _ROLES or bool(_NAMES.search(names))


def _named_menus(blocks: Sequence[PlacedBlock], names: dict[Region, str]) -> list[Region]:
    """Text with hardly a link is no menu in that sense: it may be a restaurant's, or a section that one scrolls to."""
    prose_in, links_in = tally(blocks, prose), tally(blocks, lambda each: each.link_chars)
    named = (region for region, name in names.items() if _LINK_NAMES.search(name))
    return [region for region in named if prose_in(region) < _LEAST_CONTENT + links_in(region) * _PROSE_PER_LINK]


def _doubtful_furniture(blocks: Sequence[PlacedBlock], names: dict[Region, str]) -> list[Region]:
    """A doubtful name is believed unless the elements that bear it hold much of the text between them."""
    bearers: dict[str, list[Region]] = defaultdict(list)
    for region, name in names.items():
        if found := _DOUBTFUL_NAMES.search(name):
            bearers[found[0][:5]].append(region)
        elif _is_styled_away(region):
            bearers["hidden"].append(region)
    most = sum(map(length, blocks)) * _DOUBTFUL_SHARE
    return [region for group in bearers.values() if sum(map(length, inside(blocks, group))) < most for region in group]


def _is_styled_away(region: Region) -> bool:
    is_unseen = not _UNSEEN_CLASSES.isdisjoint(region.classes.split())
    return is_unseen and not _is_on_screen(region) and not _SHOWN_AT_SOME_WIDTH.search(region.classes)


def _are_the_content(remarks: Sequence[Region], blocks: Sequence[PlacedBlock]) -> bool:
    """Comments are the content in a forum, or when they are most of the page and no article stands above them."""
    said, title = [each for each in inside(blocks, remarks) if prose(each) >= 20], headline(blocks)
    if not said:
        return False
    if title and any(_FORUM.search(region.names) for region in title.region.lineage()):
        return True
    above = (each for each in blocks if (title.index if title else 0) <= each.index < said[0].index)
    return sum(map(prose, said)) * 2 >= sum(map(prose, blocks)) and sum(map(length, above)) < _SHORTEST_ARTICLE
