"""Where sentences end, in documents and in answers."""

import re
from collections.abc import Iterator
from itertools import pairwise

from native_host.markdown import FORMULA

_END = re.compile(r"""(?<![.!?؟।])[.!?؟।]++["'”’)*_]*(?=\s+\S)|(?<![。！？])[。！？]++[”」』）]*+(?=\s*\S)""")
_ABBREVIATION = re.compile(
    r"(?:^[\s#>]*\d+|(?<![\w°])(?:[A-Z]|(?:\w\.)+\w|Mrs?|Ms|Dr|Prof|St|Mt|Jr|Sr|Gen|Gov|Sen|Rev|No|Vol|Figs?|Eqs?|Sec|Tab"
    r"|Inc|Co|Jan|Feb|Aug|Sept?|Oct|Nov|Dec|al|vs|cf|ca?|v|pp?|approx)(?<!\d))$"
)
_UNBREAKABLE = re.compile(rf"`[^`]*`|{FORMULA.pattern}")


def sentence_ends(line: str) -> Iterator[int]:
    """The offset after each sentence that has more text behind it."""
    masked = _UNBREAKABLE.sub(lambda match: "#" * len(match[0]), line)
    for end in _END.finditer(masked):
        following = masked[end.end() : end.end() + 8].lstrip()[:1]
        abbreviated = end[0] == "." and _ABBREVIATION.search(masked, max(end.start() - 12, 0), end.start())
        if not abbreviated and not (following.islower() and end[0][0] in ".!?"):
            yield end.end()


def split_sentences(line: str) -> list[str]:
    starts = [0, *sentence_ends(line), len(line)]
    return [sentence for start, end in pairwise(starts) if (sentence := line[start:end].strip())]
