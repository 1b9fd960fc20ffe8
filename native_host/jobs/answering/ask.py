"""Answers a question about a document, or about a selection in it."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace
from functools import partial

from native_host.errors import BadRequestError
from native_host.jobs.answering.answer import Answering
from native_host.jobs.answering.evidence import Evidence
from native_host.jobs.answering.honesty import (
    labelling_background,
    noticing_refusal,
    only_if_backed,
    quoting_if_uncited,
)
from native_host.jobs.answering.question import Question
from native_host.jobs.answering.read_everything import read_everything
from native_host.jobs.events import AnswerEvent, Claim, NotFound, Step, Text
from native_host.llm.prompts import FROM_TEXT, NOT_IN_PAGE, WITH_BACKGROUND
from native_host.retrieval.citing.support import Citation
from native_host.retrieval.index import Index
from native_host.retrieval.intent import allows_background
from native_host.retrieval.pack import Pack
from native_host.retrieval.parts.enumeration import Enumeration, asks_about_whole, enumerated
from native_host.retrieval.parts.labels import missing_labels
from native_host.retrieval.topicality import Verdict
from ocr.text import clean, escape

_MOST_CITATIONS_OF_A_COUNT = 5


def ask(job: Answering, question: Question, *, pack_only: bool = False) -> AsyncGenerator[AnswerEvent]:
    """With `pack_only`, it ends once the pack is chosen."""
    if not (text := clean(question.text).strip()):
        raise BadRequestError("The question is empty.")
    return job.run(partial(_steps, replace(question, text=text), pack_only))


async def _steps(question: Question, pack_only: bool, job: Answering) -> AsyncGenerator[Step]:
    subject = job.subject
    question = replace(question, selection=await subject.resolve(question.selection))
    is_plain = question.mode == "auto" and not question.selection
    reads_all = question.mode == "everything" or (is_plain and asks_about_whole(question.text))
    reading = subject.read_all(job.settings) if reads_all else subject.make_searchable(job.settings, question.text)
    async with aclosing(reading):
        async for progress in reading:
            yield progress
    index = await subject.index()
    if is_plain and (counted := enumerated(index, question.text)):
        steps = _from_structure(job, index, counted)
    elif is_plain and not pack_only and (missing := missing_labels(index, question.text)):
        steps = _refuse(job, Pack.of(index, ()), f"{NOT_IN_PAGE} It has no {escape(missing[0])}.")
    elif reads_all:
        steps = read_everything(job, question, pack_only=pack_only)
    else:
        steps = _from_passages(job, question, index, pack_only)
    async with aclosing(steps):
        async for step in steps:
            yield step


async def _from_passages(job: Answering, question: Question, index: Index, pack_only: bool) -> AsyncGenerator[Step]:
    may_know = question.mode == "anyway" or (question.mode == "auto" and allows_background(question.text))
    evidence = Evidence(job, question, question.prompt(job, index, WITH_BACKGROUND if may_know else FROM_TEXT))
    for is_second in (False, True):
        async with aclosing(evidence.widen(after_refusal=True) if is_second else evidence.find()) as steps:
            async for step in steps:
                yield step
        if pack_only:
            yield job.sources(evidence.pack)
            return
        verdict = "on topic" if may_know else await evidence.verdict()
        is_last = is_second or not _more_may_help(evidence, verdict)
        if verdict == "off topic" and job.model_is_weak:
            steps = _refuse(job, evidence.pack, NOT_IN_PAGE)
        else:
            yield job.sources(evidence.pack)
            steps = _reply(evidence, verdict, may_know=may_know, is_last_try=is_last)
        async with aclosing(steps):
            async for step in steps:
                if isinstance(step, NotFound) and not is_last:
                    break
                yield step
            else:
                return


def _more_may_help(evidence: Evidence, verdict: Verdict) -> bool:
    if evidence.pack.coverage >= 1 or evidence.question.mode == "found":
        return False
    # Where it is in doubt, more text only gives a weak model more to copy.
    return verdict == "on topic" or (verdict == "doubtful" and not evidence.job.model_is_weak)


def _reply(evidence: Evidence, verdict: Verdict, *, may_know: bool, is_last_try: bool) -> AsyncGenerator[Step]:
    job, pack, hits = evidence.job, evidence.pack, evidence.ranking.hits
    steps = noticing_refusal(job.write(pack, evidence.prompt, evidence.question.text), is_last_try=is_last_try)
    if may_know:
        return labelling_background(steps)
    if verdict != "on topic":
        return only_if_backed(steps, needs_citation=job.model_is_weak, is_last_try=is_last_try)
    return quoting_if_uncited(steps, pack, hits[0]) if job.model_is_weak and hits else steps


async def _refuse(job: Answering, closest: Pack, reason: str) -> AsyncGenerator[Step]:
    yield job.sources(closest, seen_by_model=False)
    yield Text(reason)
    yield NotFound()


async def _from_structure(job: Answering, index: Index, counted: Enumeration) -> AsyncGenerator[Step]:
    """Small models cannot count, and the document's own structure can."""
    pack = Pack.of(index, counted.passages)
    yield job.sources(pack, seen_by_model=False)
    yield Text(escape(counted.fact))
    cited = []
    for n, passage in enumerate(pack.passages[:_MOST_CITATIONS_OF_A_COUNT], start=1):
        quoted = (sentence for sentence in passage.sentences if sentence.text.rstrip(".") in counted.fact)
        cited.append(Citation(n, max(quoted, key=lambda each: len(each.text), default=passage.sentences[0])))
    if cited:
        yield Claim(counted.fact, tuple(cited))
