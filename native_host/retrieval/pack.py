"""What the model is shown, and the budget that it must fit in."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain

from native_host.retrieval.index import Index
from native_host.retrieval.passages import Passage, Sentence
from native_host.tokens import estimate_tokens

_FRAMING_TOKENS = 3
_MISFITS_BEFORE_GIVING_UP = 3


@dataclass(frozen=True, slots=True)
class Budget:
    chars: int
    tokens: int
    unfelt_chars: int = 10**9
    """What the model reads too quickly for anyone to notice. Unlikely passages get no more room than this."""

    def holds(self, passages: Sequence[Passage]) -> bool:
        return sum(len(each.text) + 1 for each in passages) <= self.chars and _tokens(passages) <= self.tokens

    def less(self, passages: Sequence[Passage]) -> "Budget":
        chars = sum(len(each.text) + 1 for each in passages)
        return Budget(self.chars - chars, self.tokens - _tokens(passages), self.unfelt_chars - chars)

    def runs(self, passages: Iterable[Passage]) -> list[list[Passage]]:
        """All of the passages, in runs that each fit. One that cannot fit at all is a run by itself."""
        runs: list[list[Passage]] = []
        left = self
        for passage in passages:
            if not runs or not left.holds([passage]):
                runs.append([])
                left = self
            runs[-1].append(passage)
            left = left.less([passage])
        return runs

    def filled(self, wanted: Iterable[Passage], taken: Iterable[Passage] = ()) -> list[Passage]:
        """The first of the wanted passages that fit, less what is taken or has come before."""
        chosen: list[Passage] = []
        seen = {sentence for passage in taken for sentence in passage.sentences}
        left, misfits = self, 0
        for passage in wanted:
            if not seen.isdisjoint(passage.sentences):
                continue
            while not chosen and len(passage.sentences) > 1 and not left.holds([passage]):
                passage = passage.part(0, -1)
            if left.holds([passage]):
                chosen.append(passage)
                seen.update(passage.sentences)
                left = left.less([passage])
            elif (misfits := misfits + 1) > _MISFITS_BEFORE_GIVING_UP:
                break
        return chosen


@dataclass(frozen=True, slots=True)
class Pack:
    """Passages in the order that the model reads them."""

    title: str
    passages: tuple[Passage, ...]
    coverage: float
    """The share of the main content that is in the pack."""
    opening: int = 0
    """How many passages, from the first, are the same whatever the question."""
    first_number: int = 1

    @classmethod
    def of(cls, index: Index, passages: Iterable[Passage], opening: int = 0) -> "Pack":
        passages, main = tuple(passages), {passage.position for passage in index.main_passages}
        seen = sum(passage.length for passage in passages if passage.position in main)
        total = sum(passage.length for passage in index.main_passages)
        return cls(_title(index), passages, seen / max(total, 1), opening)

    @classmethod
    def in_runs(cls, index: Index, runs: Sequence[Sequence[Passage]]) -> tuple["Pack", list["Pack"]]:
        """A pack that takes several calls, and the pack of each call, numbered as in the whole."""
        whole, starts = cls.of(index, chain(*runs)), accumulate(map(len, runs), initial=1)
        return whole, [
            replace(whole, passages=tuple(run), first_number=n) for run, n in zip(runs, starts, strict=False)
        ]

    def number_of(self, sentence: Sentence) -> int:
        """0 if no passage here has it."""
        return next((n for n, each in enumerate(self.passages, self.first_number) if sentence in each.sentences), 0)


def in_order(passages: Iterable[Passage]) -> list[Passage]:
    return sorted(passages, key=lambda passage: passage.position)


def _title(index: Index) -> str:
    first = index.documents[0]
    return "several sources" if len(index.titles) > 1 else ", ".join(filter(None, [first.title, first.published]))


def _tokens(passages: Sequence[Passage]) -> int:
    return sum(estimate_tokens(passage.text) + _FRAMING_TOKENS for passage in passages)
