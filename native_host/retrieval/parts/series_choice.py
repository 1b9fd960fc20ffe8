"""Which list, table or run of headings a question means, where that is beyond doubt."""

import re

from native_host.retrieval.parts.series import Series, find_series, labelled_table
from native_host.retrieval.parts.structure import Structure
from native_host.retrieval.parts.units import chars_of
from native_host.retrieval.parts.whole_questions import Request
from native_host.retrieval.words import terms

_LONG_LIST = 10
_FEW_HEADINGS = 3
# Their lists hold nothing else, which cannot be said of a list under "Deaths" or "Employees".
_ONE_TO_AN_ITEM = frozenset(terms("ingredient tip question requirement feature zutaten zutat ingredientes ингредиент"))
_STEPS = re.compile(
    r"\b(?:steps?|schritte?|pasos?|étapes?|шаги?)\b|步骤|خطو|^how to\b"
    r"|^(?:instructions|directions|method|procedure|anleitung|zubereitung|preparación|préparation):?$",
    re.IGNORECASE,
)


def may_mean_series(request: Request) -> bool:
    if request.part in ("row", "column", "item"):
        return True
    if request.part in ("step", "comment"):
        return not request.others and request.scope != "table"
    return not request.part and len(request.others) == 1 and not _ONE_TO_AN_ITEM.isdisjoint(terms(request.others[0]))


def series_meant(request: Request, structure: Structure) -> Series | None:
    if request.scope_label:
        return labelled_table(request.scope_label, structure) if request.part and not request.others else None
    tabular = request.part in ("row", "column") or request.scope == "table"
    if tabular and structure.units[-1].block.page != structure.units[0].block.page:
        return None  # a page of which only the text is known hides its tables
    found = find_series(structure)
    if tabular or request.scope == "list":
        found = [each for each in found if (each.kind == "table") == tabular]
    if request.scope_nth:
        found = [each for each in found if each.kind != "headings"]
        if request.others or structure.printed or abs(request.scope_nth) > len(found):
            return None
        return found[request.scope_nth - (request.scope_nth > 0)]
    if request.others:
        found = [each for each in found if _is_named(each, " ".join(request.others))]
    elif request.part == "step":
        found = [each for each in found if each.members[0].number and any(map(_STEPS.search, each.names))]
    elif request.part == "comment":
        found = [each for each in found if each.kind == "headings" and _is_named(each, request.noun)]
    elif not tabular:
        found = _prominent(found, request, structure)
    return found[0] if len(found) == 1 else None


def _is_named(series: Series, name: str) -> bool:
    """By every word, so that no condition in the question goes unchecked."""
    wanted = {term for word in name.split() for term in terms(word) or [word]}
    return any(set(terms(own)) - set(terms("list table")) == wanted for own in series.names)


def _prominent(found: list[Series], request: Request, structure: Structure) -> list[Series]:
    """A few bullet points may stand beside the list that the user sees, which has no markup."""
    units, nth = structure.units, request.nth or 0
    if nth >= _LONG_LIST:
        found = [each for each in found if len(each.members) >= nth]  # only a long list has a 20th item
    if len(found) != 1:
        return []
    is_long = len(found[0].members) >= _LONG_LIST
    is_plain_page = sum(units[each.start].block.main for each in structure.headings) <= _FEW_HEADINGS
    fills_page = 3 * chars_of(units[found[0].start : found[0].end]) >= chars_of(
        each for each in units if each.block.main
    )
    return found if fills_page or (is_long and nth) or (request.scope == "list" and (is_long or is_plain_page)) else []
