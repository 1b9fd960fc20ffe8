"""Marks a formula as unread where something in it was not understood."""

from bisect import bisect_left, bisect_right
from dataclasses import replace

from ocr.geometry import Box
from ocr.sheet import Line, Word

_MARGIN = 0.2
"""In ems: a rule this near the edge of a formula is an underline or a border."""


def account_for_rules(lines: list[Line], rules: list[Box]) -> tuple[list[Line], list[Box]]:
    """A rule left over inside a formula divides an array, or else is a bar that was missed."""
    ordered = sorted(rules, key=lambda rule: rule.top)
    tops = [rule.top for rule in ordered]
    inner: set[Box] = set()

    def checked(word: Word) -> Word:
        if word.kind == "text":
            return word
        box, margin = word.box, _MARGIN * word.size
        near = ordered[bisect_left(tops, box.top - margin) : bisect_right(tops, box.bottom - margin)]
        inside = [
            r
            for r in near
            if box.left - margin < r.left and r.right < box.right + margin and r.bottom < box.bottom + margin
        ]
        bars = [rule for rule in inside if rule.width > rule.height and rule.top > box.top + margin]
        if any(name in word.text for name in ("matrix}", "{array}")):
            inner.update(inside)
        elif bars:
            inner.update(bars)
            return replace(word, text="", kind="unread")
        return word

    if rules:
        lines = [
            replace(line, words=tuple(map(checked, line.words))) if any(w.kind != "text" for w in line.words) else line
            for line in lines
        ]
    return lines, [rule for rule in rules if rule not in inner]
