"""Resolves what a question names by label: "Equation 7", "Table 2", "§4.1", "[23]"."""

import re
from collections.abc import Iterator
from itertools import chain, islice, zip_longest

from native_host.document import Document
from native_host.retrieval.index import Index
from native_host.retrieval.parts.label_names import NUMBER, Label, cited_numbers, key_of, labels_in, named_labels
from native_host.retrieval.parts.label_targets import target_of
from native_host.retrieval.parts.structure import Structure, structures
from native_host.retrieval.passages import Passage

_MENTIONS = 2
_MOST_LABELS = 16
_NUMBERED = re.compile(rf"^({NUMBER}|[A-Z]{{1,4}}(?=\.))\.?\s+[A-ZÀ-ÞА-Я]|\b(\d{{1,2}}|[IVX]{{1,4}})\. [A-Z]{{4}}")
_CITATION = re.compile(r"\[(\d{1,4}(?:\s*[-–,]\s*\d{1,4})*)\]")


def labelled_passages(index: Index, question: str) -> list[Passage]:
    """Most needed first: the things themselves, taking turns so that each gets its share, then mentions of them."""
    targets, mentioning = [], []
    for label in named_labels(question)[:_MOST_LABELS]:
        for structure in structures(index):
            targets.append(target := list(dict.fromkeys(target_of(label, structure))))
            if target or label.sure:
                others = (passage for passage in mentions(label, structure) if passage not in target)
                if not target:
                    # A PDF's plain text may run a caption into the words of its figure.
                    caption = re.compile(rf"{re.escape(label.number)} ?[:|]")
                    others = (each for each in sorted(others, key=lambda each: not caption.search(each.text)))
                mentioning.append(list(islice(others, _MENTIONS)))
    in_turns = chain(*zip_longest(*targets), *zip_longest(*mentioning))
    return list(dict.fromkeys(passage for passage in in_turns if passage))


def missing_labels(index: Index, question: str) -> list[str]:
    """The labels, as written, that the documents surely lack: they neither have the thing nor speak of it."""
    labels = named_labels(question)[:_MOST_LABELS]
    if not labels or not all(map(_is_whole, index.documents)) or not (known := structures(index)):
        return []
    pages = {str(page.number) for document in index.documents for page in document.pages}
    return [
        label.written
        for label in labels
        if not (label.kind == "page" and label.key in pages)
        and all(
            _would_show(label, each) and not target_of(label, each) and not any(mentions(label, each)) for each in known
        )
    ]


def mentions(label: Label, structure: Structure) -> Iterator[Passage]:
    """In the document's order."""
    if label.kind == "page":
        return
    key = re.sub(r"(?<=\d)[a-z]$", "", label.key)
    bracketed = re.compile(rf"(?<![\w)])\({re.escape(label.number)}\)")
    # Most blocks lack the number in any spelling, and that is far quicker to see than that they lack the label.
    spellings = re.compile("|".join({re.escape(key.split(".")[0]), re.escape(label.number)}))
    for unit in structure.units:
        text = unit.block.text
        offsets = []
        if label.kind == "reference" and "[" in text and unit.block.kind not in ("code", "formula"):
            offsets += [match.start() for match in _CITATION.finditer(text) if key in cited_numbers(match[1])]
        if spellings.search(text):
            for start, _, named in labels_in(text, label.kind):
                if any(each.kind == label.kind and key in (each.key, each.key.rstrip("abcdefgh")) for each in named):
                    offsets.append(start)
            if label.kind == "equation" and unit.block.kind != "code":
                offsets += [match.start() for match in bracketed.finditer(text)]
        if offsets:
            yield from unit.passages_at(offsets[0], offsets[0] + 1)


def may_have_section(key: str, structure: Structure) -> bool:
    """Whether a heading with this number may have passed for something else, or has subsections that did not."""
    if any(each.number.startswith(f"{key}.") for each in structure.headings):
        return True
    cited = {place for span in structure.bibliographies for place in span}
    blocks = (unit.block for place, unit in enumerate(structure.units) if place not in cited and unit.block.main)
    numbered = (each for block in blocks if block.kind != "list" for each in _NUMBERED.finditer(block.text))
    return any(key in (each[each.lastindex or 0], key_of(each[each.lastindex or 0])) for each in numbered)


def _is_whole(document: Document) -> bool:
    numbers = [page.number for page in document.pages]
    unread = document.pending or any(page.method == "unread" for page in document.pages)
    return not unread and numbers == list(range(1, len(numbers) + 1))


def _would_show(label: Label, structure: Structure) -> bool:
    """Whether the thing would have been found if it were there. A style sheet or a script may draw the numbers."""
    if label.kind == "reference":
        cited = label.sure or (label.written.startswith("[") and label.key != "0" and _has_no_code(structure))
        return cited if structure.references else label.sure and not structure.bibliographies
    if not label.sure:
        return False
    if label.kind in ("section", "appendix"):
        numbered = sum(bool(each.number) for each in structure.headings) > 1
        if may_have_section(label.key, structure):
            return False
        return numbered or (label.kind == "appendix" and all(each.role != "appendix" for each in structure.headings))
    if label.kind == "page":
        return structure.printed
    if label.kind == "footnote":
        return bool(target_of(Label("footnote", "1", ""), structure))
    if structure.labelled(label.kind):
        return True
    if label.kind == "equation":
        return not any("=" in unit.block.text or unit.block.kind == "formula" for unit in structure.units)
    return label.kind in ("table", "figure", "theorem", "lemma", "algorithm")


def _has_no_code(structure: Structure) -> bool:
    return structure.printed or all(unit.block.kind != "code" for unit in structure.units)
