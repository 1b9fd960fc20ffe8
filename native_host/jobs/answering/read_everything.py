"""Answers a question about the whole of a document, by having the model read all of it, a part at a time."""

import time
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace

from native_host.jobs.answering.answer import Answering
from native_host.jobs.answering.honesty import noticing_refusal
from native_host.jobs.answering.points import Points, claims_of
from native_host.jobs.answering.question import Question
from native_host.jobs.events import Claim, Draft, NotFound, Step, Text
from native_host.llm.prompts import COPY_SENTENCES, FROM_TEXT, LIST_ITEMS, NOT_IN_PAGE
from native_host.progress import Progress
from native_host.retrieval.citing.support import Citation
from native_host.retrieval.index import Index
from native_host.retrieval.intent import wants_list
from native_host.retrieval.pack import Pack, in_order
from native_host.retrieval.passages import Passage
from native_host.retrieval.ranking import rank
from native_host.retrieval.words import terms

_RANKED_PASSAGES_ADDED = 2


async def read_everything(job: Answering, question: Question, *, pack_only: bool) -> AsyncGenerator[Step]:
    """A list is shown as it is found. Any other question is answered at the end, from the passages that were noted."""
    index, listing = await job.subject.index(), wants_list(question.text)
    prompt = question.prompt(job, index, LIST_ITEMS if listing else COPY_SENTENCES)
    whole, parts = Pack.in_runs(index, job.runs(index, prompt, index.main_passages))
    yield job.sources(whole)
    if pack_only:
        return
    points, noted, start = Points(), set(), time.monotonic()
    for nth, part in enumerate(parts if listing or len(parts) > 1 else ()):
        left = (time.monotonic() - start) / nth * (len(parts) - nth) if nth else None
        reading = Progress("prompt", f"Reading part {nth + 1} of {len(parts)}", nth / len(parts), left)
        reply = noticing_refusal(job.write(part, prompt, question.text), is_last_try=False)
        async with aclosing(claims_of(reply)) as steps:
            async for step in steps:
                if isinstance(step, Claim):
                    claim = _cited_if_quoted(step, part)
                    noted |= {each.sentence for each in claim.citations} | {claim.closest}
                    for each in points.add(claim) if listing and (claim.citations or claim.closest) else ():
                        yield each
                elif not isinstance(step, Draft):
                    yield reading if isinstance(step, Progress) and step.stage == "prompt" else step
    if listing and not points.shown:
        yield Text(NOT_IN_PAGE)
        yield NotFound()
    elif not listing:
        wanted = [each for each in whole.passages if len(parts) == 1 or noted.intersection(each.sentences)]
        async with aclosing(_conclude(job, question, index, wanted)) as steps:
            async for step in steps:
                yield step


async def _conclude(job: Answering, question: Question, index: Index, noted: list[Passage]) -> AsyncGenerator[Step]:
    prompt = question.prompt(job, index, FROM_TEXT)
    *_, ranking = [each async for each in rank(index, question.query(index), job.model.rankers)]
    best = index.sourced([hit.passage for hit in ranking.hits[:_RANKED_PASSAGES_ADDED]])
    budget = replace(job.budget(index.title, prompt), chars=job.settings.pack.max_chars or 10**9)
    chosen = budget.filled([*best, *noted])
    pack = replace(Pack.of(index, in_order(chosen)), coverage=1)
    yield job.sources(pack)
    async with aclosing(noticing_refusal(job.write(pack, prompt, question.text), is_last_try=True)) as steps:
        async for step in steps:
            yield step
    if not budget.holds(noted):
        yield Text("\n\nMore passages bear on this than the model can weigh at once, so the answer may be incomplete.")


def _cited_if_quoted(claim: Claim, part: Pack) -> Claim:
    """An item of a list is often a bare name, which says nothing but that the text has it."""
    item = f" {' '.join(terms(claim.text))} "
    for n, passage in enumerate(() if claim.citations else part.passages, start=part.first_number):
        for sentence in passage.sentences:
            if len(item.split()) <= 4 and item in f" {' '.join(sentence.terms)} ":
                return Claim(claim.text, (Citation(n, sentence),))
    return claim
