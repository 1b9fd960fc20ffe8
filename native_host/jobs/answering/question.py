"""A question, with all that bears on its answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from native_host.jobs.answering.answer import Answering
from native_host.languages import language_name
from native_host.llm.prompts import Prompt, Turn, question_request
from native_host.retrieval.index import Index
from native_host.retrieval.query import Query
from native_host.retrieval.selection import Selection
from ocr.text import one_line

Mode = Literal["auto", "everything", "anyway"]


@dataclass(frozen=True, slots=True)
class Question:
    text: str
    earlier: Sequence[Turn] = ()
    selection: Selection | None = None
    mode: Mode | Literal["found"] = "auto"
    """`everything` has the model read the whole source; `anyway` lets it use its own knowledge; `found` is for
    sources that were fetched for this very question."""
    note: str = ""
    """For the model alone."""
    searched_as: str = ""
    """More words to rank by."""
    may_be_unrelated: bool = False
    """The sources were found by a word that they share with it, and may be about something else."""

    def query(self, index: Index) -> Query:
        earlier = [(turn.question or "", turn.answer) for turn in self.earlier]
        return Query.of(index, f"{self.text} {self.searched_as}".strip(), earlier)

    def prompt(self, job: Answering, index: Index, task: str) -> Prompt:
        query, language = self.query(index), language_name(job.settings.answer.language)
        # A small model drifts into the language of the text unless it is told again.
        language = language or ("the language of the question" if query.known_share < 0.5 else "")
        selected = one_line(self.selection.text) if self.selection else ""
        request = question_request(f"{self.text}\n{self.note}".strip(), task, selected, language)
        return job.fitted(index.title, Prompt(request, turns_for_model(job, self.earlier, query.follows_on)))


def turns_for_model(job: Answering, earlier: Sequence[Turn], follows_on: bool) -> Sequence[Turn]:
    """A weak model repeats its earlier answers, so it sees them only when the question needs them."""
    return earlier if follows_on or not job.model_is_weak else ()
