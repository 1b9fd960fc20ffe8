"""An answer's events as a plain record, and the record as events again."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from native_host.document import Document
from native_host.jobs.events import (
    AnswerEvent,
    Background,
    Claim,
    Done,
    KeySentences,
    NotFound,
    Restart,
    Sources,
    Text,
)
from native_host.retrieval.citing.support import Citation
from native_host.retrieval.pack import Pack
from native_host.retrieval.passages import Passage, Sentence
from native_host.source_names import address_of
from native_host.store.records import Excerpt, Mark, Quote, TurnRecord

_MOST_PASSAGES_KEPT = 80


@dataclass
class Transcript:
    """Only collects while the answer streams; `fill` does the work."""

    sources: Sources | None = None
    done: Done | None = None
    _key_sentences: tuple[Passage, ...] = ()
    _written: list[Text | Claim | Background | NotFound] = field(default_factory=list)

    def add(self, event: object) -> None:
        match event:
            case Sources():
                self.sources = event
            case KeySentences():
                self._key_sentences = event.passages
            case Done():
                self.done = event
            case Restart():
                self._written = []
            case Text() | Claim() | Background() | NotFound():
                self._written.append(event)

    def fill(self, turn: TurnRecord, documents: list[Document]) -> None:
        passages = self.sources.pack.passages if self.sources else ()
        names = {each.source: (address_of(each.source), each.title) for each in documents}
        owners = {id(block): each.source for each in documents for block in each.blocks}
        owners |= {id(sentence.block): each.source for each in passages for sentence in each.sentences}

        def quote(sentence: Sentence, text: str = "", source: str = "") -> Quote:
            source = source or owners.get(id(sentence.block), "")
            return Quote(*names.get(source, (source, "")), Excerpt.of(text or sentence.text, sentence.block))

        numbers: dict[Sentence, int] = {}
        for event in self._written:
            if isinstance(event, Text):
                turn.answer += event.text
            elif isinstance(event, Claim):
                cited = [numbers.setdefault(each.sentence, len(numbers) + 1) for each in event.citations]
                closest = quote(event.closest) if event.closest and not cited else None
                turn.marks.append(Mark(len(turn.answer), cited, closest))
        turn.citations = [quote(sentence) for sentence in numbers]
        turn.key_sentences = [quote(each.sentences[0], source=each.source) for each in self._key_sentences]
        turn.passages = [quote(each.sentences[0], each.own_text) for each in passages[:_MOST_PASSAGES_KEPT]]
        turn.background, turn.not_found = Background() in self._written, NotFound() in self._written
        turn.stopped, turn.cut_short = not self.done, bool(self.done and self.done.cut_short)
        if self.sources:
            turn.coverage, turn.seen_by_model = self.sources.pack.coverage, self.sources.seen_by_model
            turn.unread_pages = [page for each in self.sources.documents[:1] for page in each.pending]


def replay(turn: TurnRecord) -> Iterator[AnswerEvent]:
    """Each document holds only the blocks that are quoted. A citation's number is its place among the citations."""
    cited, shown = list(map(_passage, turn.citations)), tuple(map(_passage, turn.passages))
    closest = {nth: _passage(mark.closest) for nth, mark in enumerate(turn.marks) if mark.closest}
    if turn.key_sentences:
        yield KeySentences(tuple(map(_passage, turn.key_sentences)))
    if turn.passages:
        quoted, documents = [*cited, *closest.values()], []
        for source in turn.sources:
            blocks = tuple(each.sentences[0].block for each in quoted if each.source == source.address)
            documents.append(Document(source.address, source.title, blocks, pending=tuple(turn.unread_pages)))
        yield Sources(Pack("", shown, turn.coverage), tuple(documents), turn.seen_by_model)
    written = 0
    for nth, mark in enumerate(turn.marks):
        yield Text(said := turn.answer[written : mark.at])
        nearest = closest[nth].sentences[0] if nth in closest else None
        yield Claim(said, tuple(Citation(n, cited[n - 1].sentences[0]) for n in mark.citations), nearest)
        written = mark.at
    yield Text(turn.answer[written:])
    if turn.background:
        yield Background()
    if turn.not_found:
        yield NotFound()
    yield Done(None, 0, turn.cut_short)


def _passage(quote: Quote) -> Passage:
    return Passage(quote.source, -1, (Sentence(quote.excerpt.text, (), quote.excerpt.block()),))
