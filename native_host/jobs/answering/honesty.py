"""Follows an answer for the model saying that it found nothing, using its own knowledge, or citing nothing."""

import re
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing

from native_host.jobs.answering.points import as_markdown
from native_host.jobs.events import AnswerEvent, Background, Claim, NotFound, Restart, Step, Text
from native_host.llm.prompts import NOT_IN_PAGE
from native_host.progress import Progress
from native_host.retrieval.citing.refusals import declines, may_yet_decline
from native_host.retrieval.citing.support import Citation
from native_host.retrieval.pack import Pack
from native_host.retrieval.ranking import Hit

_MOST_SENTENCES_QUOTED = 2
_LONGEST_REFUSAL = 200


async def noticing_refusal(steps: AsyncGenerator[Step], *, is_last_try: bool) -> AsyncGenerator[Step]:
    """Ends with NotFound if the reply declines. Before the last try, such a reply is stopped and never shown."""
    held: list[Step] | None = []
    async with aclosing(steps):
        async for step in steps:
            if isinstance(step, Restart):
                held = []
            if held is None or not isinstance(step, Text | Claim):
                yield step
                continue
            held.append(step)
            if not may_yet_decline(said := _text_of(held)):
                for each in held:
                    yield each
                held = None
            elif not is_last_try and len(said) > _LONGEST_REFUSAL:
                break
    has_declined = declines(_text_of(held or ()))
    for each in () if has_declined and not is_last_try else held or ():
        yield each
    if has_declined:
        yield NotFound()


def _text_of(steps: Sequence[Step]) -> str:
    return "".join(each.text for each in steps if isinstance(each, Text))


async def declining_with(refusal: str, events: AsyncGenerator[AnswerEvent]) -> AsyncGenerator[AnswerEvent]:
    """The model has one way to decline, and it speaks of a page. Text that may be its start is held back."""
    said, meant, held = NOT_IN_PAGE.rstrip("."), refusal.rstrip("."), ""
    async with aclosing(events):
        async for event in events:
            if isinstance(event, Text):
                text = (held + event.text).replace(said, meant)
                cut = next(place for place in range(len(text) + 1) if said.startswith(text[place:]))
                ready, held = text[:cut], text[cut:]
            else:
                ready, held = held, ""
            if ready:
                yield Text(ready)
            if not isinstance(event, Text):
                yield event


async def only_if_backed(
    steps: AsyncGenerator[Step], *, needs_citation: bool, is_last_try: bool
) -> AsyncGenerator[Step]:
    """Where the page may well not hold an answer, one is shown only once it is seen to draw on a passage."""
    held: list[Step] | None = []
    async with aclosing(steps):
        async for step in steps:
            if held is None or isinstance(step, Progress):
                yield step
            elif isinstance(step, Claim) and (step.citations or (step.closest and not needs_citation)):
                for each in [*held, step]:
                    yield each
                held = None
            else:
                held.append(step)
    if held is not None:
        if is_last_try:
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
