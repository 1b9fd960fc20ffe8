"""Where a document sets down the things that it labels: captions, theorems and numbered equations."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from native_host.retrieval.parts.label_names import NUMBER, key_of, label_opening
from native_host.retrieval.parts.units import Unit
from ocr.blocks import Block

_TAG = re.compile(r"\\tag\*?\s*\{\s*\(?([^{}()]{1,12}?)\)?\s*\}")
_EQUATION_NUMBER = re.compile(rf"(?:^|(?<=[\s,.$]))[(（]\s?(?:Eq\. ?)?({NUMBER}[a-z]?)\s?[)）]")
_RELATION = re.compile(r"[=⁼<>≤≥≈∈∼≡→←$]")
_ENDS_IN_WORD = re.compile(r"(?:^|\s)(?:[A-Za-zа-яäöüéèó]{3,}|in|to|of|by|Eqs?)[.,]?\s*$")
_SET_OFF = re.compile(r"[¹²³⁴⁵⁶⁷⁸⁹⁰]*(?:\s*[:：|—–.]|\s*$|\s+[(\[](?![a-h][)\]]))")
_LONGEST_OPENING = 80


@dataclass(frozen=True, slots=True)
class Spot:
    place: int
    """Among the document's units."""
    offset: int = 0


Spots = dict[str, list[Spot]]
"""By the key of the label's number, in the document's order."""


def opening_labels(units: Sequence[Unit]) -> dict[str, Spots]:
    """By kind, the blocks that begin as a caption or a theorem does, and not as "Figure 3 shows" does."""
    marked: dict[str, Spots] = defaultdict(dict)
    for place, unit in enumerate(units):
        block = unit.block
        if not (opening := label_opening(block.text[:_LONGEST_OPENING].partition("\n")[0])):
            continue
        label, rest = opening
        goes_on = rest[:1].isspace() and not rest.lstrip()[:1].islower() and rest.lstrip()[:1] not in ",("
        is_contents_entry = "…" in block.text[-8:] or ". . . ." in block.text
        if (block.kind in ("caption", "heading") or _SET_OFF.match(rest) or goes_on) and not is_contents_entry:
            marked[label.kind].setdefault(label.key, []).append(Spot(place))
    for spots in marked.values():
        for key, own in spots.items():
            spots[key] = [spot for spot in own if units[spot.place].block.kind in ("caption", "heading")] or own
    return marked


def numbered_equations(units: Sequence[Unit]) -> Spots:
    spots: Spots = {}
    for place, unit in enumerate(units):
        for number, offset in _equation_numbers(unit.block, units[place - 1].block):
            spots.setdefault(key_of(number), []).append(Spot(place, offset))
    return spots


def _equation_numbers(block: Block, previous: Block) -> Iterator[tuple[str, int]]:
    text = block.text
    yield from ((region.tag, 0) for region in block.regions if region.tag)
    if "\\tag" in text:
        yield from ((match[1], match.start()) for match in _TAG.finditer(text))
    elif block.kind not in ("code", "formula", "caption") and ("(" in text or "（" in text):
        for match in _EQUATION_NUMBER.finditer(text):
            before, after = text[max(match.start() - 80, 0) : match.start()], text[match.end() : match.end() + 1]
            if _ENDS_IN_WORD.search(before[-24:]) or re.fullmatch(r"\d{4}[a-z]?", match[1]):
                continue
            mathematical = _RELATION.search(before or previous.text[-200:])
            if after in ("", "\n"):
                # A PDF's plain text scatters a formula over many short blocks.
                if mathematical or (block.page and len(text) < 40):
                    yield match[1], match.start()
            elif block.page and before and mathematical and "$" not in text and after == " ":
                yield match[1], match.start()
