"""Plain chat: the model answers from its own knowledge, with no sources and so with no citations."""

from collections.abc import AsyncGenerator, Sequence
from contextlib import aclosing
from dataclasses import dataclass, replace
from functools import partial

from native_host.errors import BadRequestError, ContextError
from native_host.jobs.answering.answer import Answering
from native_host.jobs.events import AnswerEvent, Background, Claim, Restart, Step, Text
from native_host.jobs.pages import PageReader
from native_host.jobs.subject import Subject
from native_host.languages import language_name
from native_host.llm.messages import Message
from native_host.llm.model import Model
from native_host.llm.prompts import Prompt, Turn, inert
from native_host.retrieval.pack import Pack
from native_host.settings import Settings
from ocr.text import clean

_SYSTEM = "You are a helpful assistant. Answer from your own knowledge, and say so if you do not know. Reply in {}."
_TOO_LONG = (
    "The message does not fit the model's context. Shorten it, raise model.context_size, or lower model.max_tokens."
)


@dataclass(frozen=True, slots=True)
class _ChatPrompt(Prompt):
    language: str = ""

    def messages(self, title: str, opening: Sequence[str] = (), passages: Sequence[str] = ()) -> list[Message]:
        messages = [Message(role="system", content=_SYSTEM.format(self.language or "the user's language"))]
        for turn in self.earlier:
            messages.append(Message(role="user", content=inert(turn.question or "Summarize the text.")))
            messages.append(Message(role="assistant", content=inert(turn.answer)))
        return [*messages, Message(role="user", content=inert(self.request))]


def chat(
    model: Model, settings: Settings, text: str, earlier: Sequence[Turn] = (), *, reader: PageReader | None = None
) -> AsyncGenerator[AnswerEvent]:
    """Background precedes the text, and a Restart takes both back. `reader` pauses its background reading meanwhile."""
    if not (text := clean(text).strip()):
        raise BadRequestError("The message is empty.")
    prompt = _ChatPrompt(text, earlier, language_name(settings.answer.language))
    return Answering(Subject((), reader or PageReader(), patient=False), model, settings).run(partial(_steps, prompt))


async def _steps(prompt: Prompt, job: Answering) -> AsyncGenerator[Step]:
    while job.budget("", prompt).tokens < 0:
        if not prompt.earlier:
            raise ContextError(_TOO_LONG)
        prompt = replace(prompt, earlier=prompt.earlier[1:])
    is_labelled = False
    async with aclosing(job.write(Pack("", (), 0), prompt)) as steps:
        async for step in steps:
            is_labelled &= not isinstance(step, Restart)
            if isinstance(step, Text) and not is_labelled:
                is_labelled = True
                yield Background()
            if not isinstance(step, Claim):
                yield step
