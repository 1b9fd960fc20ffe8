"""Answers a question from what the user has had Sidelight read. It makes no request but to the model."""

import re
from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import replace
from datetime import date
from functools import partial
from time import perf_counter

from native_host.document import Document
from native_host.errors import BadRequestError, LibraryOffError, NothingFoundError
from native_host.jobs.answering.answer import Answering
from native_host.jobs.answering.ask import ask
from native_host.jobs.answering.honesty import declining_with
from native_host.jobs.answering.points import as_markdown
from native_host.jobs.answering.question import Question
from native_host.jobs.events import AnswerEvent, Claim, Done, Sources, Step, Text
from native_host.jobs.keeping.shelving import refresh_index
from native_host.jobs.pages import PageReader
from native_host.jobs.subject import Subject
from native_host.llm.model import Model
from native_host.llm.prompts import Turn
from native_host.retrieval.citing.support import Citation
from native_host.retrieval.intent import follows_on
from native_host.retrieval.pack import Pack
from native_host.retrieval.query import Query
from native_host.retrieval.ranking import Hit, rank
from native_host.retrieval.words import terms
from native_host.settings import Settings
from native_host.store import database, library
from ocr.text import escape_inline, one_line

# Reranking them is most of the wait before the model.
_MOST_PASSAGES, _MOST_PASSAGES_OF_A_DOCUMENT = 20, 6
_MOST_PLACES = 3
_MARGIN = 3
_SHARE_OF_BEST_MATCH = 0.75
_ASKS_WHERE = re.compile(
    r"(?:where|(?:in |on )?(?:which|what) \w+) (?:did|have|had|was it(?: that)?) I (?:read|seen?|c[oa]me across)"
    r"(?: something)?(?: about| of| that)?|^(?:which|what) (?:page|article|paper|document|site|pdf) "
    r"(?:was about|mention\w*|talk\w* about)"
    r"|wo habe ich(?: etwas)?(?: über| von)?(?=.*gelesen)|(?<=\w) gelesen(?=\W*$)"
    r"|dónde (?:leí|he leído)(?: sobre)?|où ai-je lu(?: sur)?|onde (?:eu )?li\b(?: sobre)?|dove ho letto(?: di)?"
    r"|где я (?:про)?читала?(?: про| об?\b)?|أين قرأت(?: عن)?"
    r"|我在哪[里裡儿]?[读讀看][到过過]+(?:关于|關於)?|どこで読\w*",
    re.IGNORECASE,
)
_NOTHING = "Nothing in the library matches this. It holds what you have asked about or summarised; try other words."


def find(wanted: str) -> list[tuple[library.Entry, Document]]:
    """Each document has only its matching passages. This blocks."""
    refresh_index()
    with database.reading() as connection:
        found = library.search(connection, terms(wanted), _MOST_PASSAGES, _MOST_PASSAGES_OF_A_DOCUMENT)
    return [
        (entry, Document(entry.address, entry.title, tuple(each.block() for each in parts), published=entry.published))
        for entry, parts in found
    ]


async def ask_library(
    model: Model,
    reader: PageReader,
    settings: Settings,
    question: str,
    earlier: Sequence[Turn] = (),
    *,
    pack_only: bool = False,
) -> AsyncGenerator[AnswerEvent]:
    if not settings.library.enabled:
        raise LibraryOffError("The library is off. Turn it on with `sidelight config set library.enabled true`.")
    if not (question := one_line(question)):
        raise BadRequestError("The question is empty.")
    started = perf_counter()
    topic, asks_where = _ASKS_WHERE.subn(" ", question)
    asked = [turn.question for turn in earlier if turn.question]
    if asked and follows_on(topic) and not (asks_where and terms(topic)):
        before = next((each for each in reversed(asked) if not follows_on(each)), asked[-1])
        topic += f" {_ASKS_WHERE.sub(' ', before)}"
    if not (found := await database.in_background(partial(find, topic))):
        raise NothingFoundError(_NOTHING)
    job = Answering(Subject([document for _, document in found], reader, patient=False), model, settings)
    entries = {entry.address: entry for entry, _ in found}
    spent = perf_counter() - started
    if asks_where:
        events = job.run(partial(_places, one_line(topic), entries))
    else:
        events = ask(job, Question(question, earlier, mode="found", may_be_unrelated=True), pack_only=pack_only)
        events = declining_with("Not in the library.", events)
    async with aclosing(events):
        async for event in events:
            event = event.after(spent) if isinstance(event, Done) else event
            yield _of_whole_documents(event, entries) if isinstance(event, Sources) else event


def _of_whole_documents(sources: Sources, entries: dict[str, library.Entry]) -> Sources:
    """The pack's own coverage is of the passages that were found."""
    passages = sources.pack.passages
    whole = sum(entries[address].chars for address in {each.source for each in passages})
    coverage = min(sum(each.length for each in passages) / max(whole, 1), 1)
    return replace(sources, pack=replace(sources.pack, coverage=coverage))


async def _places(topic: str, entries: dict[str, library.Entry], job: Answering) -> AsyncGenerator[Step]:
    """Says where something was read. The library knows that, and a model could only get it wrong."""
    index = await job.subject.index()
    query = Query.of(index, topic)
    ranking = [each async for each in rank(index, query, job.model.rankers)][-1]
    if ranking.off_topic and query.known_share < 1:  # the reranker scores a bare topic low even where it is found
        raise NothingFoundError(_NOTHING)

    def match(text: str) -> float:
        return sum(map(index.rarity, query.weights.keys() & terms(text)))

    best, places = ranking.hits[0], dict[str, Hit]()
    for hit in ranking.hits:
        if hit.score is not None and best.score is not None:
            is_close = hit.score >= best.score - _MARGIN
        else:
            is_close = match(hit.passage.with_heading) >= match(best.passage.with_heading) * _SHARE_OF_BEST_MATCH
        if is_close and len(places) < _MOST_PLACES:
            places.setdefault(hit.passage.source, hit)
    yield job.sources(Pack.of(index, index.sourced(hit.passage for hit in places.values())), seen_by_model=False)
    for n, (address, hit) in enumerate(places.items(), start=1):
        sentence = max(hit.passage.sentences, key=lambda each: (each.block.kind != "heading", match(each.text)))
        entry, lead = entries[address], "\n" * (n > 1) + "- " * (len(places) > 1)
        yield Text(
            f"{lead}**{escape_inline(entry.title)}** ({date.fromtimestamp(entry.time)}): “{as_markdown(sentence)}”"
        )
        yield Claim(sentence.text, (Citation(n, sentence),))
