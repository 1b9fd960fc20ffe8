"""Key sentences at once, then the model's summary: every part of the document is in it, and every point is cited."""

from collections.abc import AsyncGenerator, Iterator, Sequence
from contextlib import aclosing
from functools import partial
from itertools import chain

from native_host.jobs.answering.answer import Answering
from native_host.jobs.answering.points import Points, claims_of
from native_host.jobs.answering.summary_plan import Length, Plan, plan_summary
from native_host.jobs.events import AnswerEvent, Claim, KeySentences, Step, Text
from native_host.languages import language_name
from native_host.retrieval.key_sentences import best_sentences
from native_host.retrieval.pack import Pack
from native_host.retrieval.parts.outline import Section
from native_host.retrieval.passages import Passage
from ocr.text import escape

_MOST_PARTS_SKIPPED = 2


def summarize(job: Answering, length: Length | None = None, language: str = "") -> AsyncGenerator[AnswerEvent]:
    """`language` is the user's. The weak model writes only English, and so is left to follow the source."""
    language = language_name(job.settings.answer.language or ("" if job.model_is_weak else language))
    return job.run(partial(_steps, length or job.settings.answer.summary, language))


async def _steps(length: Length, language: str, job: Answering) -> AsyncGenerator[Step]:
    subject = job.subject
    # A long PDF's key sentences come from its opening, and a scan's once there is text to choose from.
    await subject.read_opening()
    if (key_sentences := KeySentences.of(await subject.index())).passages:
        yield key_sentences
    reading = subject.read_all if length == "everything" else subject.make_searchable
    async with aclosing(reading(job.settings)) as steps:
        async for progress in steps:
            yield progress
    plan = plan_summary(job, await subject.index(), length, language)
    async with aclosing(subject.read_pages_of(plan.pack, job.settings)) as steps:
        async for progress in steps:
            yield progress
    if (index := await subject.index()) is not plan.index:
        plan = plan_summary(job, index, length, language)
    if not key_sentences.passages:
        yield KeySentences.of(index)
    yield job.sources(plan.pack)
    for nth, (pack, parts) in enumerate(plan.calls):
        if length in ("sections", "everything"):
            yield Text("\n\n" * bool(nth) + (f"**{escape(parts[0].title)}**\n" if parts[0].title else ""))
        async with aclosing(_points(job, plan, pack, parts)) as written:
            async for step in written:
                yield step


async def _points(job: Answering, plan: Plan, pack: Pack, parts: Sequence[Section]) -> AsyncGenerator[Step]:
    """Points that the text does not support are left out, and a part that has none gets its key sentence."""
    points, withheld = Points("" if plan.is_one_line else "- "), []
    places = [{passage.position for passage in part.passages} for part in parts]
    unmet = [own for each in places if (own := [passage for passage in pack.passages if passage.position in each])]

    def quoted(skipped: Sequence[Sequence[Passage]]) -> Iterator[Step]:
        for passage in best_sentences(plan.index, [(own, 1) for own in skipped]):
            yield from points.quote(pack.number_of(passage.sentences[0]), passage.sentences[0])

    def in_its_place(claim: Claim) -> Iterator[Step]:
        cited = [pack.passages[citation.n - pack.first_number] for citation in claim.citations]
        unmet[:] = [own for own in unmet if not any(each in own for each in cited)]
        skipped = [own for own in unmet if own[0].position < cited[0].position]
        # A capable model that leaps far ahead will probably come back.
        if job.model_is_weak or len(skipped) <= _MOST_PARTS_SKIPPED:
            del unmet[: len(skipped)]
            yield from quoted(skipped)
        yield from points.add(claim)

    async with aclosing(claims_of(job.write(pack, plan.prompt))) as steps:
        async for step in steps:
            if not isinstance(step, Claim):
                yield step
            elif not step.citations:
                withheld.append(step)
            elif not (plan.is_one_line and points.shown):
                for each in in_its_place(step):
                    yield each
    # If nothing could be confirmed, it may be the check that fails, as it can in another language.
    unconfirmed = [] if points.shown or job.model_is_weak or plan.is_one_line else withheld
    for each in chain(*map(points.add, unconfirmed), quoted(unmet)):
        yield each
