"""Times a library search, up to the pack, among generated documents: `python -m benchmarks.library [DOCUMENTS]`.

It uses the reranker and the embedder if they are installed, and no chat model.
"""

import asyncio
import os
import random
import sys
import tempfile
import time
from contextlib import aclosing
from itertools import accumulate
from pathlib import Path

from benchmarks.common import row
from native_host import paths, settings
from native_host.document import Document
from native_host.jobs.events import Sources
from native_host.jobs.keeping import history
from native_host.jobs.keeping.library import ask_library, find
from native_host.jobs.keeping.shelving import shelve
from native_host.jobs.pages import PageReader
from native_host.llm.model import Model
from native_host.retrieval.words import terms, terms_version
from native_host.store import database, library
from native_host.store.records import Excerpt
from ocr.blocks import Block

VOCABULARY, QUESTIONS = 150_000, 30
WORDS_IN_SENTENCE, SENTENCES_IN_PASSAGE = 10, 4
FILLERS = "the of and in to a is that for with".split()


class Language:
    """Made-up words whose frequencies follow Zipf's law, as those of English do once its stop words are gone."""

    def __init__(self) -> None:
        self.chance = random.Random(1)
        syllables = [consonant + vowel for consonant in "bcdfgklmnprstvz" for vowel in "aeiou"]
        made = ("".join(self.chance.choices(syllables, k=self.chance.randint(2, 4))) for _ in range(2 * VOCABULARY))
        self.words = list(dict.fromkeys(made))[:VOCABULARY]
        self.term = {word: " ".join(terms(word)) for word in self.words}
        weights = list(accumulate(1 / (rank + 10) for rank in range(len(self.words))))
        self.stream = self.chance.choices(self.words, cum_weights=weights, k=3_000_000)

    def sentences(self, topic: list[str]) -> list[list[str]]:
        """A fifth of a passage's words are its document's own."""
        size = WORDS_IN_SENTENCE * SENTENCES_IN_PASSAGE
        start = self.chance.randrange(len(self.stream) - size)
        words = self.stream[start : start + size]
        words[::5] = self.chance.choices(topic, k=size // 5)
        return [words[at : at + WORDS_IN_SENTENCE] for at in range(0, size, WORDS_IN_SENTENCE)]


def prose(sentences: list[list[str]]) -> str:
    return " ".join(
        " ".join(f"{filler} {word}" for filler, word in zip(FILLERS, words, strict=True)).capitalize() + "."
        for words in sentences
    )


def fill(language: Language, count: int) -> list[tuple[str, str]]:
    """Returns questions, each with the address that answers it. Rows are made directly, which is far quicker."""
    chance, questions, chars = language.chance, [], 0
    with database.writing() as connection:
        for number in range(count):
            address, topic = f"https://example.org/{number}", chance.sample(language.words[:30_000], 40)
            passages = [language.sentences(topic) for _ in range(min(int(chance.lognormvariate(3.3, 1)) + 1, 1500))]
            texts = list(map(prose, passages))
            rows = [
                library.Row.of([Excerpt(text)], (language.term[word] for words in each for word in words))
                for text, each in zip(texts, passages, strict=True)
            ]
            sizes = (sum(map(len, texts)), sum(each.bytes for each in rows))
            entry = library.Entry(address, " ".join(topic[:4]), "", "", "", 0, *sizes, number, terms_version())
            library.put(connection, entry, rows)
            questions.append((f"What is {' '.join(chance.sample(chance.choice(passages)[0], 6))}?", address))
            chars += sizes[0]
    megabytes = paths.database_file().stat().st_size / 1e6
    estimate = sum(each.bytes for each in asyncio.run(history.list_documents())) / 1e6
    print(
        f"{count:,} documents, {chars / 1e6:.0f} MB of text, a file of {megabytes:.0f} MB (counted as {estimate:.0f})"
    )
    return chance.sample(questions, min(QUESTIONS, count))


async def measure(language: Language, questions: list[tuple[str, str]]) -> None:
    common = [(" ".join(language.chance.sample(language.words[:12], 4)), "") for _ in range(10)]
    async with aclosing(Model()) as model, aclosing(PageReader()) as reader:

        async def packed(question: str) -> set[str]:
            events = [each async for each in ask_library(model, reader, settings.load(), question, pack_only=True)]
            return {passage.source for each in events if isinstance(each, Sources) for passage in each.pack.passages}

        await packed(questions[0][0])
        print(f"Reranker: {'yes' if await model.rankers.relevance('a', ['a']) else 'no'}")
        print("| Step | Median | Slowest |\n|---|---|---|")
        found = 0
        for name, asked in (("Six words of a sentence", questions), ("Four of the commonest words", common)):
            index, processor, whole = [], [], []
            for question, address in asked:
                start, used = time.perf_counter(), time.process_time()
                find(question)
                index.append((time.perf_counter() - start) * 1000)
                processor.append((time.process_time() - used) * 1000)
                start = time.perf_counter()
                found += address in await packed(question)
                whole.append((time.perf_counter() - start) * 1000)
            row(f"{name}: the index", index)
            row(f"{name}: the index, CPU time", processor)
            row(f"{name}: to the pack", whole)
    texts = [prose(language.sentences(language.words[:500])) for _ in range(50)]
    start = time.perf_counter()
    shelve(
        Document("https://example.org/new", "New", tuple(Block("paragraph", each, each) for each in texts)),
        settings.load().library,
    )
    row("Adding a document", [(time.perf_counter() - start) * 1000])
    start = time.perf_counter()
    await history.delete_page("https://example.org/new")
    row("Deleting it", [(time.perf_counter() - start) * 1000])
    print(f"\nThe right document was in {found} of {len(questions)} packs.")


def main() -> None:
    models = paths.models_dir()
    with tempfile.TemporaryDirectory() as folder:
        os.environ["SIDELIGHT_HOME"] = folder
        if models.is_dir():
            Path(folder, "models").symlink_to(models)
        language = Language()
        asyncio.run(measure(language, fill(language, int(sys.argv[1]) if sys.argv[1:] else 5000)))


if __name__ == "__main__":
    main()
