"""Translates questions, selection actions and what prepares for them. A first summary need not load this."""

from collections.abc import AsyncGenerator, Callable
from functools import partial

from native_host import settings
from native_host.jobs.answering.answer import Answering
from native_host.jobs.answering.ask import ask
from native_host.jobs.answering.chat import chat
from native_host.jobs.answering.prepare import load_models, prepare
from native_host.jobs.answering.question import Question
from native_host.jobs.answering.selection_actions import act
from native_host.jobs.events import AnswerEvent
from native_host.jobs.keeping.library import ask_library
from native_host.jobs.read import Shelf
from native_host.jobs.subject import Subject
from native_host.llm.model import Model
from native_host.messaging import requests
from native_host.messaging.history_handlers import recorded
from native_host.messaging.history_requests import AskLibrary
from native_host.messaging.history_views import sourced_replies
from native_host.messaging.views import Reply, answer_replies
from native_host.store.records import Scope


def asked(
    request: requests.Ask, job: Answering, show: Callable[[AsyncGenerator[AnswerEvent]], AsyncGenerator[Reply]]
) -> AsyncGenerator[Reply]:
    events = ask(job, Question(request.question, request.earlier, request.selection, request.mode))
    selected = request.selection.text if request.selection else ""
    return recorded(request, events, show, request.question, "page", job.subject, selected)


def replies(
    request: requests.Prepare | requests.Chat | requests.Act | AskLibrary, shelf: Shelf, model: Model
) -> AsyncGenerator[Reply]:
    match request:
        case requests.Prepare():
            return _prepare(request, shelf, model)
        case requests.Chat():
            events = chat(model, settings.load(), request.question, request.earlier, reader=shelf.reader)
            return recorded(request, events, partial(answer_replies, None), request.question, "none")
        case requests.Act():
            return _act(request, shelf, model)
        case AskLibrary():
            events = ask_library(model, shelf.reader, settings.load(), request.question, request.earlier)
            return recorded(request, events, sourced_replies, request.question, "library")


def _act(request: requests.Act, shelf: Shelf, model: Model) -> AsyncGenerator[Reply]:
    page = shelf.get(request.document).subject if request.document else None
    job = Answering(page or Subject((), shelf.reader, patient=False), model, settings.load())
    question = Question(request.question, request.earlier, request.selection)
    events = act(job, request.action, question, request.language, request.address)
    # Without its page, a selection must not take that page's place in the library.
    scope: Scope = "page" if page else "none"
    show = partial(answer_replies, None)
    return recorded(request, events, show, request.question, scope, page, request.selection.text, request.action)


async def _prepare(request: requests.Prepare, shelf: Shelf, model: Model) -> AsyncGenerator[Reply]:
    if request.document:
        subject = shelf.together([request.document, *request.also])
        await prepare(Answering(subject, model, settings.load()), request.earlier)
    else:
        await load_models(model, settings.load())
    yield {"type": "done"}
