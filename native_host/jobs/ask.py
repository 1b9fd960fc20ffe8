"""Answers a question about a document, or about a selection in it."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing

from native_host.errors import BadRequestError
from native_host.jobs.answer import answer
from native_host.jobs.events import AnswerEvent
from native_host.jobs.subject import Subject
from native_host.llm.model import Model
from native_host.llm.prompts import Turn, question_messages
from native_host.retrieval.pack import question_pack
from native_host.retrieval.selection import Selection
from native_host.settings import Settings
from ocr.text import clean, one_line


async def ask(
    subject: Subject,
    model: Model | None,
    settings: Settings,
    question: str,
    earlier: Sequence[Turn] = (),
    selection: Selection | None = None,
) -> AsyncGenerator[AnswerEvent]:
    if not (question := clean(question).strip()):
        raise BadRequestError("The question is empty.")
    with subject.reader.workers.paused():
        selection = await subject.resolve(selection)
        last_turn = f"{earlier[-1].question or ''} {earlier[-1].answer[:300]}" if earlier else ""
        selected = one_line(selection.text) if selection else ""
        events = answer(
            subject,
            model,
            settings,
            lambda index, budget: question_pack(index, budget, question, last_turn, selection),
            lambda title, passages: question_messages(title, passages, question, earlier, selected),
            question,
        )
        async with aclosing(events):
            async for event in events:
                yield event
