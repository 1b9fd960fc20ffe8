"""Reads with Tesseract the scripts that RapidOCR lacks, and finds which installed language a page is in."""

import re
from collections import Counter
from collections.abc import Sequence

import cv2
import numpy as np

from ocr.pdf import tesseract
from ocr.scans.cuts import Cut, Span
from ocr.scans.ink import runs
from ocr.scans.networks import Pixels

HOW_TO_INSTALL = (
    "install Tesseract's data for the language (such as the package tesseract-ocr-rus on Debian and Ubuntu, "
    "or tesseract-lang from Homebrew)"
)

# A row for each script. Every trial costs a third of a second, so only a row's first installed language stands for it.
_SCRIPTS = (
    "rus ukr bul srp bel mkd kaz kir tgk tat mon uzb_cyrl aze_cyrl",
    "ara fas urd pus snd uig",
    "kor",
    "hin mar nep san",
    "ell grc",
    "heb yid",
    "tha",
    "vie",
    *"ben tam tel kan mal guj pan ori sin mya khm lao kat hye amh bod syr div".split(),
)
_WITH_LATIN = ("kor", "tha", "vie")
"""These read Latin letters themselves, and English only misleads them."""
_UNSPACED = re.compile("[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3000-\u9fff\uac00-\ud7af]")
_LINE_HEIGHT = 48
_MARGIN = 12
_LINES_A_PICTURE = 100
_STEADY = 0.7
"""On its own script a language gives about 0.9, and on one that looks like it at most about 0.6."""


class Languages:
    """Remembers the last language found, since the next page is likely to be in it too."""

    def __init__(self) -> None:
        self._last = ""

    def find(self, *samples: Sequence[Cut]) -> tuple[list[str], int] | None:
        """The languages to read with, and which of the samples they read."""
        installed = tesseract.installed_languages()
        scripts = [found for script in _SCRIPTS if (found := [name for name in script.split() if name in installed])]
        scripts.sort(key=lambda names: names[0] != self._last)
        best = (_STEADY, 0, list[str]())
        for index, sample in enumerate(samples):
            for names in scripts:
                best = max(best, (_steadiness(sample, names[:1]), index, names))
                if best[0] > 0.9:
                    break
            if best[0] > _STEADY:
                break
        _, index, names = best
        if not names:
            return None
        self._last = names[0]
        return [*names[:3], *(installed & {"eng"} if names[0] not in _WITH_LATIN else ())], index


def read_cuts(cuts: Sequence[Cut], languages: Sequence[str], height: int = _LINE_HEIGHT) -> list[list[Span]]:
    """The lines are stacked into one picture, because Tesseract loads its data afresh for each."""
    spans: list[list[Span]] = [[] for _ in cuts]
    for first in range(0, len(cuts), _LINES_A_PICTURE):
        batch = cuts[first : first + _LINES_A_PICTURE]
        for word in tesseract.recognise(_stacked(batch, height), languages):
            row = min(max(int(word.middle // (height + 2 * _MARGIN)), 0), len(batch) - 1)
            left, right = ((edge - _MARGIN) * batch[row].height / height for edge in (word.left, word.right))
            # The edge of a cut can pass for a bar.
            spans[first + row] += [Span(word.text, left, right)] if word.text != "|" else []
    return [_respaced(cut, row) for cut, row in zip(cuts, spans, strict=True)]


def _respaced(cut: Cut, spans: Sequence[Span]) -> list[Span]:
    """In some scripts Tesseract gives each syllable as a word, so the ink says where the spaces are."""
    if len(spans) < 2 or not any(_UNSPACED.search(span.text) for span in spans):
        return list(spans)
    starts = np.array([span.left for span in spans])
    gaps = [(start, end) for start, end in runs(~cut.inked) if end - start > 0.24 * cut.height]
    spaced = {int(np.abs(starts - end).argmin()) for _, end in gaps if end < cut.width}
    words = [spans[0]]
    for number, span in enumerate(spans[1:], 1):
        if number in spaced or not _UNSPACED.search(words[-1].text[-1] + span.text[0]):
            words[-1] = words[-1]._replace(right=min(words[-1].right, span.left))
            words.append(span)
        else:
            words[-1] = words[-1]._replace(text=words[-1].text + span.text, right=span.right)
    return words


def _stacked(cuts: Sequence[Cut], height: int) -> Pixels:
    widths = [min(max(round(cut.width * height / cut.height), 1), 8000) for cut in cuts]
    stack = np.full((len(cuts), height + 2 * _MARGIN, max(widths) + 2 * _MARGIN), 255, np.uint8)
    for row, cut, width in zip(stack, cuts, widths, strict=True):
        whitened = cv2.convertScaleAbs(cut.pixels, alpha=255 / max(float(np.percentile(cut.pixels, 60)), 1))
        row[_MARGIN:-_MARGIN, _MARGIN : _MARGIN + width] = cv2.resize(
            whitened, (width, height), interpolation=cv2.INTER_CUBIC
        )
    return stack.reshape(-1, stack.shape[2])


def _steadiness(sample: Sequence[Cut], languages: Sequence[str]) -> float:
    """MuPDF passes on no confidence. But a real reading survives a change of size, and garbage does not."""
    one, other = (
        "".join(span.text for spans in read_cuts(sample, languages, height) for span in spans) for height in (52, 33)
    )
    own_letters = sum(not character.isascii() and character.isalpha() for character in one)
    if own_letters < max(len(one) * (0.1 if "vie" in languages else 0.3), 4):
        return 0
    ones, others = (Counter(text[at : at + 4] for at in range(len(text) - 3)) for text in (one, other))
    return 2 * (ones & others).total() / (ones.total() + others.total())
