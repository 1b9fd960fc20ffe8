"""Runs the two networks that ship in RapidOCR's wheel. The package itself is never imported, so it cannot download."""

from dataclasses import dataclass
from functools import cache
from importlib.metadata import distribution
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from ocr.inference import open_network

Pixels = NDArray[Any]

LINE_HEIGHT = 48
"""The only height that the recogniser takes."""
_STEP = 8
"""Pixels of a line for each of the recogniser's outputs."""
_GRID = 32
_DETECTOR = "PP-OCRv6_det_small.onnx"
_RECOGNISER = "PP-OCRv6_rec_small.onnx"


@dataclass(frozen=True, slots=True)
class Reading:
    text: str = ""
    places: tuple[float, ...] = ()
    """For each character, how far along the line it is, from 0 to 1."""
    scores: tuple[float, ...] = ()

    @property
    def confidence(self) -> float:
        scores = [score for character, score in zip(self.text, self.scores, strict=True) if character != " "]
        return sum(scores) / len(scores) if scores else 0


class Networks:
    def __init__(self, threads: int) -> None:
        cv2.setNumThreads(threads)
        self._threads = threads

    def text_map(self, grey: Pixels) -> Pixels:
        """For each pixel, the probability that it lies on the core of a line of text."""
        height, width = grey.shape
        padded = cv2.copyMakeBorder(grey, 0, -height % _GRID, 0, -width % _GRID, cv2.BORDER_REPLICATE)
        return _run(_session(_DETECTOR, self._threads), padded)[0, :height, :width]

    def read(self, line: Pixels, squeeze: float = 1) -> Reading:
        """One line at a time: a batch is no faster on a CPU, and pays for its padding."""
        width = max(round(line.shape[1] * LINE_HEIGHT / line.shape[0] * squeeze / _STEP), 2) * _STEP
        shrinks = width < line.shape[1]
        scaled = cv2.resize(line, (width, LINE_HEIGHT), interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_CUBIC)
        odds = _run(_session(_RECOGNISER, self._threads), scaled)
        best = odds.argmax(axis=1)
        starts = np.flatnonzero(np.diff(best, prepend=-1))
        ends = np.append(starts[1:], len(best))
        scores = np.maximum.reduceat(odds[np.arange(len(best)), best], starts)
        kept = best[starts] > 0
        alphabet = _alphabet(self._threads)
        return Reading(
            "".join(alphabet[code] for code in best[starts[kept]]),
            tuple(((starts + ends)[kept] / 2 / len(best)).tolist()),
            tuple(scores[kept].tolist()),
        )


def _run(session: Any, grey: Pixels) -> Pixels:
    levels = grey.astype(np.float32) / 127.5 - 1
    output: Pixels = session.run(None, {"x": np.repeat(levels[None, None], 3, axis=1)})[0][0]
    return output


@cache
def _session(name: str, threads: int) -> Any:
    path = distribution("rapidocr").locate_file(f"rapidocr/models/{name}")
    # An arena would hold on to the detector's peak, several hundred megabytes, for the life of the process.
    return open_network(str(path), threads, keeps_memory=name != _DETECTOR)


@cache
def _alphabet(threads: int) -> list[str]:
    listed = _session(_RECOGNISER, threads).get_modelmeta().custom_metadata_map["character"]
    return ["", *(entry[0] for entry in listed.splitlines()), " "]
