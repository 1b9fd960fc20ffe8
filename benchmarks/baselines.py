"""Re-creations of the usual ways to put a page before a model."""

import textwrap
import time
from dataclasses import dataclass

from native_host import settings
from native_host.llm.prompts import Prompt, question_request, summary_request

HEAD_CHARS = 4028
_PART_CHARS, _NOTE_TOKENS = 7000, 100


@dataclass
class Outcome:
    text: str = ""
    first_word_s: float = 0
    total_s: float = 0
    cited: bool = False
    refused: bool = False


async def _reply(model, messages, **changed):
    outcome, start = Outcome(), time.perf_counter()
    async for event in model.generate(settings.load().model.model_copy(update=changed), messages):
        if isinstance(event, str):
            outcome.first_word_s = outcome.first_word_s or time.perf_counter() - start
            outcome.text += event
    return outcome


async def no_document(model, question):
    return await _reply(model, [{"role": "user", "content": f"Answer briefly.\nQuestion: {question}"}])


async def head_of_page(model, title, text, question):
    return await _reply(model, Prompt(question_request(question)).messages(title, [text[:HEAD_CHARS]]))


async def summary_of_all(model, title, text):
    """The text is longer than the model's context, so each part is summarised, and then the summaries."""
    prompt, start = Prompt(summary_request(5, "")), time.perf_counter()
    parts = textwrap.wrap(text, _PART_CHARS, replace_whitespace=False)
    notes = [(await _reply(model, prompt.messages(title, [part]), max_tokens=_NOTE_TOKENS)).text for part in parts]
    outcome = await _reply(model, prompt.messages(title, notes))
    outcome.total_s = time.perf_counter() - start
    return outcome
