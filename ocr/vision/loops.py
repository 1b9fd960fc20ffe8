"""Notices a model that has begun to repeat itself, while it is still writing."""

import re

_POSITION = re.compile(r"<loc_\d+>")
_TAG = re.compile(r"<\w+>")
_CHECK_EVERY = 48
_LONGEST_PERIOD = 1500
# A matrix of zeros or a blank form repeats itself too, but seldom for this long.
_SHORTEST_LOOP = 480
_FEWEST_ROUNDS = 4


class LoopWatch:
    def __init__(self) -> None:
        self.text = ""
        self._checked = 0

    def loops_after(self, piece: str) -> bool:
        self.text += piece
        if len(self.text) - self._checked < _CHECK_EVERY:
            return False
        self._checked = len(self.text)
        # A block that is written again gets a new position, and a table's cell tags count for little.
        finished = re.sub(r"<\w*$", "", self.text[-2 * _FEWEST_ROUNDS * _LONGEST_PERIOD :])
        return _ends_in_loop(_TAG.sub("|", _POSITION.sub("", finished)))


def _ends_in_loop(text: str) -> bool:
    for period in range(1, min(_LONGEST_PERIOD, len(text) // _FEWEST_ROUNDS) + 1):
        length = max(_SHORTEST_LOOP, _FEWEST_ROUNDS * period)
        if text[-1] == text[-1 - period] and len(text) >= length and text.endswith(text[-length:-period]):
            return True
    return False
