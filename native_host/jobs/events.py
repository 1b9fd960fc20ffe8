"""What jobs yield. A job that fails raises a SidelightError instead."""

from dataclasses import dataclass

from native_host.document import Document
from native_host.llm.messages import CutShort, Restart
from native_host.progress import Progress
from native_host.retrieval.citing.statements import Text
from native_host.retrieval.citing.support import Claim
from native_host.retrieval.index import Index
from native_host.retrieval.key_sentences import key_sentences
from native_host.retrieval.pack import Pack
from native_host.retrieval.passages import Passage

__all__ = ["Claim", "CutShort", "Restart", "Text"]


@dataclass(frozen=True, slots=True)
class KeySentences:
    passages: tuple[Passage, ...]

    @classmethod
    def of(cls, index: Index) -> "KeySentences":
        return cls(tuple(key_sentences(index, 3)))


@dataclass(frozen=True, slots=True)
class BestPassage:
    """The likeliest so far, to look at while the model reads."""

    passage: Passage


@dataclass(frozen=True, slots=True)
class Sources:
    """A later one takes the place of an earlier one."""

    pack: Pack
    documents: tuple[Document, ...]
    """As far as they had been read when the pack was chosen."""
    seen_by_model: bool = True


@dataclass(frozen=True, slots=True)
class Draft:
    """What the model is writing that has not been checked yet. The next one takes its place."""

    text: str


@dataclass(frozen=True, slots=True)
class Background:
    """The answer's uncited sentences are the model's own knowledge."""


@dataclass(frozen=True, slots=True)
class NotFound:
    """The answer says that the source does not hold one."""


@dataclass(frozen=True, slots=True)
class Done:
    first_token_s: float | None
    total_s: float
    cut_short: bool = False
    notice: str = ""
    """Why the answer may be worse than usual."""

    def after(self, spent: float) -> "Done":
        """With the seconds that came before the answer step counted in."""
        first = None if self.first_token_s is None else spent + self.first_token_s
        return Done(first, spent + self.total_s, self.cut_short, self.notice)


Writing = Text | Claim | Draft | Restart | Background | NotFound
AnswerEvent = Progress | KeySentences | BestPassage | Sources | Writing | Done
Step = AnswerEvent | CutShort
"""Within a job. `answer.run` folds a CutShort into Done."""
