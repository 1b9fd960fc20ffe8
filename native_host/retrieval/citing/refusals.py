"""The words with which a model says that the text holds no answer."""

import re
from itertools import product

_TEXTS = ("text", "page", "passage", "passages", "document", "article", "excerpt", "excerpts")
_DENIALS = ("does not", "doesnt", "do not", "dont")
_TELLING = ("say", "mention", "state", "specify", "provide", "contain", "give")
_NOT_KNOWING = tuple(map(" ".join, product(["i"], ("dont", "do not", "cannot", "cant", "could not"), ("know", "find"))))
_THE_TEXT = tuple(map(" ".join, product(("the", "this", "the given", "the provided"), _TEXTS)))
_REFUSALS = (
    "不在此页",
    # With a space after them, or "not in the textbook" would be one.
    *(
        f"{each} "
        for each in (
            *("nicht auf dieser seite", "no está en esta página", "pas dans cette page", "нет на этой странице"),
            *("there is no information", "there is no mention", *_NOT_KNOWING),
            *map(" ".join, product(("not in", "not mentioned in"), _THE_TEXT)),
            *map(" ".join, product(_THE_TEXT, _DENIALS, (*_TELLING, "hold", "include"))),
        )
    ),
)
_PREAMBLES = ("sorry", "im sorry", "unfortunately", "but", "answer", "the answer is", "this is", "that is", "it is")
_PREAMBLE = re.compile(rf"^(?:(?:{'|'.join(_PREAMBLES)}) )+")
_GAP_WITHIN = re.compile(
    rf"\b(?:{'|'.join(_TEXTS)}) (?:\w+ )?(?:{'|'.join(_DENIALS)}) (?:{'|'.join(_TELLING)})"
    rf"|\b(?:{'|'.join(_NOT_KNOWING)})"
)
# "The text gives no date, but it says…" is an answer.
_GOES_ON = re.compile(r"\b(?:but|however|though)\b")


def declines(reply: str) -> bool:
    said = _bare(reply)
    return f"{said} ".startswith(_REFUSALS) and not _GOES_ON.search(said)


def may_yet_decline(start: str) -> bool:
    """Whether a reply that has begun so could still turn out to be a refusal."""
    said = _bare(start)
    return declines(start) or any(opening.startswith(said) for opening in _REFUSALS + _PREAMBLES)


def only_admits_gap(sentence: str) -> bool:
    """Such a sentence claims nothing that a passage could support."""
    said = _bare(sentence)
    return ";" not in sentence and (declines(sentence) or bool(_GAP_WITHIN.search(said) and not _GOES_ON.search(said)))


def _bare(text: str) -> str:
    return _PREAMBLE.sub("", " ".join(re.sub(r"[^\w\s]", "", text).casefold().split()))
