"""Reads every strip of an upright page with the engine that knows its script."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from ocr.geometry import Box
from ocr.pdf import tesseract
from ocr.scans.cuts import EAST_ASIAN, LEGIBLE, Cut, legibility, spans_of
from ocr.scans.languages import Languages, read_cuts
from ocr.scans.networks import Networks, Pixels, Reading
from ocr.scans.orientation import Bearing, sample_of
from ocr.scans.squeezing import Squeezer
from ocr.scans.strips import Strip
from ocr.scans.vertical import read_column
from ocr.scans.words import Direction, Run, measure

_LANGUAGES = Languages()
_SURE = 0.93
_SAMPLE_LINES = 4
_SAMPLE_HEIGHTS = 13
_WORTH_A_TRIAL = 8
"""Strip heights of illegible writing. Less is a signature, a logo or a smudge."""


@dataclass(slots=True)
class Recognised:
    runs: list[Run] = field(default_factory=list)
    illegible: list[Strip] = field(default_factory=list)
    doubtful: list[Run] = field(default_factory=list)
    """The best guesses at the illegible strips, good only for finding formulas."""

    def drop_illegible_in(self, boxes: Sequence[Box]) -> None:
        self.illegible = [strip for strip in self.illegible if not strip.box.is_centred_in_any(boxes)]

    @property
    def lacks_much(self) -> bool:
        return sum(strip.length / strip.height for strip in self.illegible if strip.is_long) >= _WORTH_A_TRIAL

    @property
    def illegible_share(self) -> float:
        lost = sum(strip.length for strip in self.illegible if strip.is_long)
        return lost / (lost + sum(max(run.box.width, run.box.height) for run in self.runs)) if lost else 0


def recognise_page(
    strips: Sequence[Strip], grey: Pixels, networks: Networks, bearing: Bearing, languages: Sequence[str]
) -> tuple[Recognised, bool]:
    """And whether the page turns out to be upside down, which for another script only Tesseract can tell."""
    foreign, upside_down = _find_language(strips, grey) if strips and not bearing.legible else ([], False)
    if upside_down:
        return Recognised(illegible=list(strips)), True
    chosen = [name for name in languages if name in tesseract.installed_languages()]
    if chosen or "eng" in foreign:
        return _recognise_in(chosen or foreign, strips, grey), False
    found = recognise(strips, grey, networks, bearing)
    if bearing.legible and found.lacks_much:
        foreign, upside_down = _find_language(found.illegible, grey)
    if not foreign or upside_down:
        return found, False
    rest = _recognise_in(foreign, found.illegible, grey)
    return Recognised(found.runs + rest.runs, rest.illegible), False


def recognise(strips: Sequence[Strip], grey: Pixels, networks: Networks, bearing: Bearing) -> Recognised:
    found = Recognised()
    squeezer = Squeezer(networks)
    read: list[tuple[Strip, Run, float]] = []
    for strip in strips:
        cut, reading, direction = _read(Cut.of(strip, grey), grey, networks, bearing, squeezer)
        run, score = measure(cut, spans_of(cut, reading), direction), legibility(cut, reading)
        # Among Latin words, a lone ideograph is more likely a seal, an icon or a blot.
        is_odd = bearing.spaced and EAST_ASIAN.fullmatch(reading.text.strip())
        if run and score >= (_SURE if is_odd else LEGIBLE):
            read.append((strip, run, score))
        else:
            found.doubtful += [run] if run and score else []
            found.illegible.append(strip)
    found.runs = [run for _, run, _ in read]
    if _is_vietnamese(found.runs):
        return Recognised(illegible=list(strips))
    if not bearing.legible or (found.lacks_much and found.illegible_share > 0.4):
        # Among foreign writing, a middling line is a row of look-alike letters.
        found.runs = [run for _, run, score in read if score >= _SURE]
        found.illegible += [strip for strip, _, score in read if score < _SURE]
        found.doubtful += [run for _, run, score in read if score < _SURE]
    return found


def _find_language(strips: Sequence[Strip], grey: Pixels) -> tuple[list[str], bool]:
    """Tesseract's languages for these strips, and whether they are upside down."""
    sample = sample_of(strips, _SAMPLE_LINES)
    ways = (sample, [strip.reversed() for strip in sample])
    found = _LANGUAGES.find(*([Cut.of(strip.opening(_SAMPLE_HEIGHTS), grey) for strip in way] for way in ways))
    return (found[0], found[1] == 1) if found else ([], False)


def _recognise_in(languages: Sequence[str], strips: Sequence[Strip], grey: Pixels) -> Recognised:
    found = Recognised()
    cuts = [Cut.of(strip, grey) for strip in strips]
    for cut, spans in zip(cuts, read_cuts(cuts, languages), strict=True):
        if run := measure(cut, spans, "sideways" if cut.strip.is_upright else "ltr"):
            found.runs.append(run)
        elif cut.strip.is_long:
            found.illegible.append(cut.strip)
    return found


def _read(
    cut: Cut, grey: Pixels, networks: Networks, bearing: Bearing, squeezer: Squeezer
) -> tuple[Cut, Reading, Direction]:
    if cut.strip.is_upright:
        return _read_upright(cut, grey, networks)
    if not cut.strip.is_long:
        return cut, networks.read(cut.pixels), "ltr"
    reading = squeezer.read(cut) if bearing.spaced else networks.read(cut.pixels, bearing.squeeze)
    return cut, reading, "sideways" if abs(cut.strip.angle) > 15 else "ltr"


def _read_upright(cut: Cut, grey: Pixels, networks: Networks) -> tuple[Cut, Reading, Direction]:
    """A column, a label that runs up or down, or one narrow character."""
    reading = networks.read(cut.pixels)
    if EAST_ASIAN.search(reading.text) and (column := read_column(cut, reading, networks)):
        return cut, column, "vertical"
    options: list[tuple[Cut, Reading, Direction]] = []
    if not cut.strip.is_long:
        level = Cut.of(Strip.along(cut.strip.box), grey)
        options.append((level, networks.read(level.pixels), "ltr"))
    rising = Cut.of(cut.strip.reversed(), grey)
    options += [(cut, reading, "sideways"), (rising, networks.read(rising.pixels), "sideways")]
    return max(options, key=lambda option: legibility(*option[:2]) + 0.1 * (option[2] == "ltr"))


def _is_vietnamese(runs: Sequence[Run]) -> bool:
    """The recogniser knows these letters, but silently drops most of the language's other vowels."""
    text = "".join(run.text for run in runs)
    return text.count("ư") + text.count("ơ") > max(len(text) / 150, 2)
