"""Follows an answer for the model saying that it found nothing, using its own knowledge, or citing nothing."""

import re
from collections.abc import AsyncGenerator
from contextlib import aclosing
from itertools import product

from native_host.jobs.events import Background, Claim, NotFound, Restart, Step, Text
from native_host.jobs.points import as_markdown
from native_host.llm.prompts import NOT_IN_PAGE
from native_host.progress import Progress
from native_host.retrieval.pack import Pack
from native_host.retrieval.ranking import Hit
from native_host.retrieval.support import Citation

_MOST_SENTENCES_QUOTED = 2
_DECLINING = (
    *(f"not {each}" for each in ("in this page", "in the page", "in the text", "mentioned in")),
    *(f"i {each}" for each in ("dont know", "do not know", "cannot find", "cant find", "could not find")),
    *(f"there is no {each}" for each in ("information", "mention")),
    *map(
        " ".join,
        product(
            ("the", "this", "the given", "the provided"),
            ("text", "page", "passage", "document", "article"),
            ("does not", "doesnt"),
            ("say", "mention", "state", "specify", "provide", "contain", "give", "hold", "include"),
        ),
    ),
)


async def noticing_refusal(steps: AsyncGenerator[Step], *, is_last_try: bool) -> AsyncGenerator[Step]:
    """Ends with NotFound if the reply declines. Before the last try, such a reply is stopped and never shown."""
    held: list[Step] | None = []
    declines = False
    async with aclosing(steps):
        async for step in steps:
            if isinstance(step, Restart):
                held, declines = [], False
            if held is None or not isinstance(step, Text | Claim):
                yield step
                continue
            held.append(step)
            said = "".join(each.text for each in held if isinstance(each, Text))
            said = " ".join(re.sub(r"[^\w\s]", "", said).casefold().split())
            if (declines := said.startswith(_DECLINING)) and not is_last_try:
                break
            if declines or not any(opening.startswith(said) for opening in _DECLINING):
                for each in held:
                    yield each
                held = None
    for each in () if declines else held or ():
        yield each
    if declines:
        yield NotFound()


async def only_if_cited(steps: AsyncGenerator[Step]) -> AsyncGenerator[Step]:
    """Where the page may well not hold an answer, one is shown only once a passage has confirmed some of it."""
    held: list[Step] | None = []
    async with aclosing(steps):
        async for step in steps:
            if held is None or isinstance(step, Progress):
                yield step
            elif isinstance(step, Claim) and step.citations:
                for each in [*held, step]:
                    yield each
                held = None
            else:
                held.append(step)
    if held is not None:
        yield Text(NOT_IN_PAGE)
        yield NotFound()


async def labelling_background(steps: AsyncGenerator[Step]) -> AsyncGenerator[Step]:
    """One label in place of a mark on each uncited sentence. A figure that differs from a passage's keeps its mark."""
    is_labelled = False
    async with aclosing(steps):
        async for step in steps:
            is_labelled &= not isinstance(step, Restart)
            if not isinstance(step, Claim) or step.citations or _changes_figure(step):
                yield step
            elif not is_labelled:
                is_labelled = True
                yield Background()


async def quoting_if_uncited(steps: AsyncGenerator[Step], pack: Pack, best: Hit) -> AsyncGenerator[Step]:
    """Where nothing of an answer could be confirmed, the page's own words follow it."""
    is_backed = False
    async with aclosing(steps):
        async for step in steps:
            is_backed |= isinstance(step, NotFound) or (isinstance(step, Claim) and bool(step.citations))
            yield step
    quoted = [Citation(pack.number_of(each), each) for each in best.excerpt.sentences if pack.number_of(each)]
    if quoted and not is_backed and (best.score or 0) > 0:
        text = " ".join(as_markdown(each.sentence) for each in quoted[:_MOST_SENTENCES_QUOTED])
        yield Text(f"\n\nThe page says: “{text}”")
        yield Claim(text, tuple(quoted[:_MOST_SENTENCES_QUOTED]))


def _changes_figure(claim: Claim) -> bool:
    claimed, stated = (set(re.findall(r"\d\d+", each.text if each else "")) for each in (claim, claim.closest))
    return bool(claimed - stated) and bool(stated - claimed)
