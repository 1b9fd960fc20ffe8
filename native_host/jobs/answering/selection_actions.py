"""What can be done with a selection: explain, summarise, translate, or one of the user's own prompts."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import replace

from native_host.document import Document
from native_host.errors import BadRequestError
from native_host.jobs.answering.answer import Answering
from native_host.jobs.answering.ask import ask
from native_host.jobs.answering.own_prompts import prompt_text, translation_language
from native_host.jobs.answering.question import Question
from native_host.jobs.answering.rewording import follow_prompt, translate
from native_host.jobs.answering.summarize import summarize
from native_host.jobs.events import AnswerEvent, KeySentences
from native_host.jobs.subject import Subject
from native_host.retrieval.selection import Selection, selected_passages
from native_host.retrieval.sentences import split_sentences
from native_host.retrieval.words import letters
from ocr.blocks import Block
from ocr.text import clean, escape

_OWN = "prompt:"


async def act(
    job: Answering, action: str, question: Question, language: str = "", address: str = ""
) -> AsyncGenerator[AnswerEvent]:
    """The job's subject has no source where the page at `address` cannot be read. `language` is the browser's."""
    if not question.selection or not clean(question.selection.text).strip():
        raise BadRequestError("Nothing is selected.")
    selection = replace(question.selection, text=clean(question.selection.text))
    if action == "explain":
        events = ask(job if job.subject.sources else await _narrowed(job, selection, address), question)
    elif action == "summarize":
        events = summarize(await _narrowed(job, selection, address), "points", language)
    elif action == "translate":
        events = translate(job, selection.text, translation_language(job.settings, language))
    elif action.startswith(_OWN):
        events = follow_prompt(job, prompt_text(job.settings, action.removeprefix(_OWN)), selection.text)
    else:
        raise BadRequestError(f"There is no action named {action}.")
    async with aclosing(events):
        async for event in events:
            if not isinstance(event, KeySentences):  # the user has just read them
                yield event


async def _narrowed(job: Answering, selection: Selection, address: str) -> Answering:
    """The job with the selection as its only source."""
    subject, around = job.subject, list[Block]()
    for reading in subject.readings:
        await reading.draft(reading.numbers)
    if subject.sources:
        address = subject.documents[0].source
        passages = selected_passages(await subject.index(), selection)
        around = list({id(line.block): line.block for each in passages for line in each.sentences}.values())
    title = subject.documents[0].title if subject.sources else "Selection"
    document = Document(address, title, _placed(selection.text, around))
    return replace(job, subject=Subject([document], subject.reader, subject.patient))


def _placed(text: str, around: Sequence[Block]) -> tuple[Block, ...]:
    """Each sentence takes the place of the block that holds it, so that its citation leads there."""
    spelled = [letters(block.text) for block in around]
    blocks, nth = [], 0
    for sentence in (each for line in text.splitlines() for each in split_sentences(line)):
        wanted = letters(sentence)
        nth = next((n for n in range(nth, len(around)) if wanted in spelled[n]), nth)
        holder = around[nth] if around else Block("paragraph", "", "")
        blocks.append(
            replace(holder, kind="paragraph", text=sentence, markdown=escape(sentence), main=True, regions=())
        )
    return tuple(blocks)
