"""What jobs yield. A job that fails raises a SidelightError instead."""

from dataclasses import dataclass

from native_host.document import Document
from native_host.progress import Progress
from native_host.retrieval.index import Index
from native_host.retrieval.key_sentences import key_sentences
from native_host.retrieval.pack import Pack
from native_host.retrieval.passages import Passage
from native_host.retrieval.statements import Text
from native_host.retrieval.support import Claim

__all__ = ["AnswerEvent", "Claim", "Done", "KeySentences", "Sources", "Text"]


@dataclass(frozen=True, slots=True)
class KeySentences:
    passages: tuple[Passage, ...]

    @classmethod
    def of(cls, index: Index) -> "KeySentences":
        return cls(tuple(key_sentences(index, 3)))


@dataclass(frozen=True, slots=True)
class Sources:
    pack: Pack
    documents: tuple[Document, ...]
    """As far as they had been read when the pack was chosen."""


@dataclass(frozen=True, slots=True)
class Done:
    first_token_s: float | None
    total_s: float
    cut_short: bool = False


AnswerEvent = Progress | KeySentences | Sources | Text | Claim | Done
