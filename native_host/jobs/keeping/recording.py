"""Keeps a turn in the history, and its sources in the library, once the answer has ended."""

import asyncio
import secrets
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from native_host import paths
from native_host.document import Document
from native_host.errors import DamagedStoreError, as_reported
from native_host.jobs.keeping.shelving import shelve
from native_host.jobs.keeping.transcript import Transcript
from native_host.jobs.subject import Subject
from native_host.settings import Settings
from native_host.source_names import address_of, is_on
from native_host.store import conversations, database, redirects
from native_host.store.records import Scope, TurnRecord, TurnSource
from ocr.text import clean, one_line

Event = TypeVar("Event")
_under_way: set["Recording"] = set()
_secret_conversations: set[str] = set()
"""Those that asked about a private source: any later turn may repeat its words."""


def new_id() -> str:
    return secrets.token_hex(6)


@dataclass(eq=False)
class Recording:
    settings: Settings
    question: str | None
    """None for a summary."""
    scope: Scope = "page"
    """The sources of `page`, which the user chose, go into the library."""
    subject: Subject | None = None
    """Without one, the sources are those that the pack draws on."""
    selection: str = ""
    conversation: str = field(default_factory=new_id)
    turn: str = field(default_factory=new_id)
    address: str = ""
    """The page that a new conversation belongs to. By default, the subject's first source."""
    title: str = ""
    private: bool = False
    action: str = ""
    kept: bool = field(default=False, init=False)
    """Whether the turn is in the history, once `watch` has ended."""
    trouble: str = field(default="", init=False)
    """What the user should be told beside the answer, such as a failure to store it, once `watch` has ended."""
    _transcript: Transcript = field(default_factory=Transcript, init=False)

    async def watch(self, events: AsyncGenerator[Event]) -> AsyncGenerator[Event]:
        """Passes on any job's events as they are. Keeps a finished or stopped turn, but not one that failed."""
        _under_way.add(self)
        try:
            async with aclosing(events):
                async for event in events:
                    self._transcript.add(event)
                    yield event
        except (asyncio.CancelledError, GeneratorExit):
            await self._keep()
            raise
        else:
            if self._transcript.done:
                await self._keep()
                self.trouble = f"{self._transcript.done.notice} {self.trouble}".strip()
        finally:
            _under_way.discard(self)

    @property
    def addresses(self) -> set[str]:
        names = [name for each in self._documents() for name in (each.source, each.final_url)]
        return {address_of(name) for name in [self.address, *names] if name}

    def _documents(self) -> list[Document]:
        if self.subject:
            return self.subject.documents
        if not (sources := self._transcript.sources):
            return []
        shown = {passage.source for passage in sources.pack.passages}
        return [document for document in sources.documents if document.source in shown]

    async def _keep(self) -> None:
        is_unvetted = self.scope == "page" and not self._documents()  # stopped before its sources were known
        is_secret = self.private or is_on(self.address, self.settings.privacy.never_keep)
        if self in _under_way and not is_secret and not is_unvetted:
            await database.in_background(partial(self._store, self._documents()))

    def _store(self, documents: list[Document]) -> None:
        never = self.settings.privacy.never_keep
        allowed = [each for each in documents if not each.private and not is_on(each.source, never)]
        is_secret = len(allowed) < len(documents)
        if is_secret and self.scope == "page":
            _secret_conversations.add(self.conversation)
        if self.settings.history.enabled and not is_secret and self.conversation not in _secret_conversations:
            self.kept = self._attempt("This turn was not saved.", partial(self._add_turn, documents))
        for document in allowed if self.scope == "page" and self.settings.library.enabled else ():
            self._attempt("The library was not updated.", partial(shelve, document, self.settings.library))

    def _attempt(self, loss: str, work: Callable[[], None]) -> bool:
        try:
            try:
                work()
            except DamagedStoreError as error:
                self.trouble = str(error)
                work()
        except Exception as error:  # nothing here may cost the answer
            cause = str(as_reported(error))
            self.trouble = f"{self.trouble} {loss} {'' if cause in self.trouble else cause}".strip()
            return False
        return True

    def _add_turn(self, documents: list[Document]) -> None:
        question = self.question and clean(self.question)
        turn = TurnRecord(self.turn, time.time(), self.scope, question, clean(self.selection), action=self.action)
        turn.sources = [
            TurnSource(address_of(each.source), each.title, each.published, each.fingerprint) for each in documents
        ]
        self._transcript.fill(turn, documents)
        address, title = address_of(self.address), one_line(self.title)
        if self.scope == "page" and documents and address in ("", turn.sources[0].address):
            address, title = turn.sources[0].address, turn.sources[0].title
        if not paths.database_file().exists():  # whatever met the damage may have had nobody to tell
            self.trouble = database.damage_notice()
        with database.writing() as connection:
            conversations.add_turn(connection, self.conversation, address, title, turn)
            for document in documents:
                redirects.note(connection, document)


def abandon(is_deleted: Callable[[Recording], bool]) -> None:
    """An answer that is still being written must not bring back what the user has just deleted."""
    _under_way.difference_update([each for each in _under_way if is_deleted(each)])
