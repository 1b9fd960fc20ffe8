"""Rewrites latex2mathml's output as MathML Core, which is all that Chromium draws. panel/maths.css does the rest."""

import re
import unicodedata
from html import unescape
from itertools import pairwise
from xml.etree.ElementTree import Element, SubElement

_REFERENCE = re.compile(r"&#x[0-9A-Fa-f]+;")
_FENCES = {"()", "[]", "{}", "||", "‖‖"}
_TAKE_LIMITS = {"lim", "lim inf", "lim sup", "max", "min", "sup", "inf"}
# A maths font centres and widens only the combining forms.
_ACCENTS = dict(zip("^~¯→˙¨ˇ˘´`", "\u0302\u0303\u0304\u20d7\u0307\u0308\u030c\u0306\u0301\u0300", strict=True))
_SCRIPTED = {"msub", "msup", "msubsup", "munder", "mover", "munderover"}
_TIGHT = {"lspace": "0", "rspace": "0"}
_BARS = {"mover": "top", "munder": "bottom"}


def mend(math: Element) -> None:
    for node in list(math.iter()):
        if node.text:
            _mend_token(node, node.text)
    for node in list(math.iter()):
        if node.tag in _SCRIPTED:  # TeX leaves no space around the "=" of a sum's "i=1"
            for operator in (each for script in node[1:] for each in script.iter("mo")):
                operator.attrib = _TIGHT | operator.attrib
        if node.tag in ("mrow", "mtd", "mstyle"):
            _negate(node)
            _pair_fences(node)
            _break_lines(node)
        elif node.tag == "mtable":
            _rule_cells(node)
        elif node.tag in _BARS and len(node) == 2:
            _mend_accent(node)
        elif node.tag == "msup" and len(node) == 2 and node[1].text in ("′", "″", "‴"):
            node.tag = "mrow"  # the font's primes are raised already
        elif node.tag == "msub" and len(node) and " ".join((node[0].text or "").split()) in _TAKE_LIMITS:
            node.tag = "munder"
            node[0].set("movablelimits", "true")


def _mend_token(node: Element, given: str) -> None:
    text = node.text = _REFERENCE.sub(lambda match: unescape(match[0]), given)
    variant = node.get("mathvariant", "normal")
    if variant != "normal" and node.tag != "mtext":
        node.text = "".join(_styled(letter, variant) for letter in text)
    elif text in ("|", "‖") and node.get("stretchy") == "false":  # between terms, it would be spaced as a relation
        node.attrib |= _TIGHT
    elif node.tag == "mi" and not node.attrib:
        if len(text) > 1 and text.isalpha():  # as identifiers, "tan" and "sec" would touch their arguments
            node.tag, node.attrib = "mo", {"lspace": "0.1em", "rspace": "0.15em"}
        # The converter marks the "d" of \mathrm{d} only by writing it as a reference.
        elif (text != given and text.isascii()) or "Α" <= text <= "Ω" or text == "∇":
            node.set("mathvariant", "normal")


def _styled(letter: str, variant: str) -> str:
    """Unicode's own bold, script or double-struck form. The oldest of those lack "MATHEMATICAL" in their names."""
    name = re.sub(r"^(LATIN|GREEK) |LETTER ", "", unicodedata.name(letter, ""))
    style = variant.upper().replace("BOLD-", "BOLD ").replace("SERIF-", "SERIF ").replace("-ITALIC", " ITALIC")
    for candidate in (f"MATHEMATICAL {style} {name}", f"{style.replace('FRAKTUR', 'BLACK-LETTER')} {name}"):
        try:
            return unicodedata.lookup(candidate)
        except KeyError:
            continue
    return letter


def _pair_fences(row: Element) -> None:
    """A matrix's brackets get a row of their own, or they would grow to the tallest thing in the formula."""
    for at in reversed(range(1, len(row) - 1)):
        trio = row[at - 1 : at + 2]
        if [each.tag for each in trio] == ["mo", "mtable", "mo"] and f"{trio[0].text}{trio[2].text}" in _FENCES:
            for fence in trio[::2]:
                fence.set("stretchy", "true")
            fenced = Element("mrow")
            fenced.extend(trio)
            row[at - 1 : at + 2] = [fenced]


def _negate(row: Element) -> None:
    """Joins the loose stroke of \\not to its relation."""
    for stroke, relation in pairwise(list(row)):
        if stroke.tag == "mpadded" and "".join(stroke.itertext()) == "⧸" and relation.text:
            relation.text = unicodedata.normalize("NFC", f"{relation.text}\u0338")
            row.remove(stroke)


def _break_lines(row: Element) -> None:
    if not any(child.get("linebreak") == "newline" for child in row):
        return
    table = Element("mtable", displaystyle="true")
    cell = SubElement(SubElement(table, "mtr"), "mtd")
    for child in row:
        if child.get("linebreak") == "newline":
            cell = SubElement(SubElement(table, "mtr"), "mtd")
        else:
            cell.append(child)
    row[:] = [table]


def _rule_cells(table: Element) -> None:
    """Moves each rule to the row or cell that it follows, where a style sheet can find it."""
    for row, line in zip(table[:-1], table.attrib.pop("rowlines", "").split(), strict=False):
        row.set("rowlines", line)
    lines = table.attrib.pop("columnlines", "").split()
    for row in table:
        for cell, line in zip(row[:-1], lines, strict=False):
            cell.set("columnlines", line)


def _mend_accent(node: Element) -> None:
    base, mark = node
    if mark.tag != "mo":
        return
    if mark.text == "―":
        node.tag, node.attrib = "menclose", {"notation": _BARS[node.tag]}
        node.remove(mark)
    elif node.tag == "mover" and mark.text in _ACCENTS:
        node.set("accent", "true")
        mark.text, mark.attrib = _ACCENTS[mark.text], {"stretchy": str(len(base) > 1).lower()}
