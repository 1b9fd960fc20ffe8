"""Tells which of TeX's fonts a nameless bitmap font is, from the sizes of its glyphs."""

import json
import re
from collections.abc import Iterator
from functools import cache
from math import inf, log
from pathlib import Path
from typing import NamedTuple

_COMPARED = 24
"""Glyphs."""
_MOST_MISFIT = 0.085
"""In ems, as the next: the mean over the glyphs, for which pixels and sizes between those listed account."""
_MOST_GLYPH_MISFIT = 0.16


class Size(NamedTuple):
    """Of a glyph: its advance, and three edges of its ink with y upwards."""

    advance: float
    low: float
    right: float
    high: float

    @property
    def reach(self) -> float:
        """Unlike widths, heights hardly change from one design size to the next."""
        return max(self.high, 0) - min(self.low, 0)


class TexFont(NamedTuple):
    name: str
    glyphs: dict[int, tuple[str, Size]]


class Match(NamedTuple):
    font: str
    em: float
    """In the bitmap font's own units."""
    names: dict[int, str]
    """By code, of the glyphs that fit."""


def identify(sizes: dict[int, Size], unit: float) -> Match | None:
    """`sizes` are by code, in units of that many points, and may be upside down."""
    upturned = {code: Size(advance, -high, right, -low) for code, (advance, low, right, high) in sizes.items()}
    fits = ((*_fit(font, each), font, each) for font in _tex_fonts() for each in (sizes, upturned))
    misfit, em, font, sizes = min(fits, key=lambda fit: fit[0] + _oddness(fit[2], fit[1] * unit))
    if misfit > _MOST_MISFIT:
        return None
    known = ((code, *font.glyphs[code]) for code in sizes if code in font.glyphs)
    names = {code: name for code, name, size in known if _misfit(sizes[code], size, em) < _MOST_GLYPH_MISFIT}
    return Match(font.name, em, names)


def _oddness(font: TexFont, points: float) -> float:
    """Small type is wide, as bold type is, so a font is likelier near the size that it was drawn for."""
    design = int(re.sub(r"\D", "", font.name))
    rarity = 0.015 if not font.name.startswith("CM") else 0.008 * ("B" in font.name)
    return 0.05 * abs(log(min(design, 10) / min(max(points, 5), 10))) + rarity


def _fit(font: TexFont, sizes: dict[int, Size]) -> tuple[float, float]:
    """The misfit and the em."""
    pairs = [(size, font.glyphs[code][1]) for code, size in sizes.items() if code in font.glyphs]
    pairs = pairs[:: len(pairs) // _COMPARED + 1] if 2 * len(pairs) > len(sizes) else []
    drawn, expected = sum(size.reach for size, _ in pairs), sum(size.reach for _, size in pairs)
    if not (drawn and expected):
        return inf, 1
    # A font counts either in ems or in dots, of which an em has dozens.
    em = 1 if 0.2 < drawn / expected < 5 else drawn / expected
    return sum(min(_misfit(*pair, em), _MOST_GLYPH_MISFIT) for pair in pairs) / len(pairs), em


def _misfit(drawn: Size, expected: Size, em: float) -> float:
    """Ghostscript may fold a kern into an advance, which alone therefore rules nothing out."""
    advance, *ink = (abs(a / em - b) for a, b in zip(drawn, expected, strict=True))
    return max(ink) + min(advance, _MOST_MISFIT) / 2


@cache
def _tex_fonts() -> list[TexFont]:
    def glyphs(names: str, hundredths: list[int]) -> Iterator[tuple[int, tuple[str, Size]]]:
        for code, name in enumerate(names.split()):
            if name != "-":
                yield code, (name, Size(*(value / 100 for value in hundredths[4 * code : 4 * code + 4])))

    data = json.loads(Path(__file__).with_name("tex_fonts.json").read_bytes())
    return [TexFont(name, dict(glyphs(data["layouts"][layout], sizes))) for name, layout, sizes in data["fonts"]]
