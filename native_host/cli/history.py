"""`sidelight history` and `sidelight search --library`."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import asdict
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from native_host import settings
from native_host.cli.answers import print_answer
from native_host.cli.running import note, print_json, report
from native_host.cli.saving import save_markdown
from native_host.errors import BadRequestError, UnknownConversationError
from native_host.jobs.events import AnswerEvent, Sources
from native_host.jobs.keeping import export, history
from native_host.jobs.keeping.library import ask_library
from native_host.jobs.keeping.recording import Recording
from native_host.jobs.read import Shelf
from native_host.llm.model import Model
from ocr.text import one_line

Event = TypeVar("Event")


async def recorded(recording: Recording, events: AsyncGenerator[Event]) -> AsyncGenerator[Event]:
    async with aclosing(recording.watch(events)) as watched:
        async for event in watched:
            yield event
    if recording.trouble:
        note(f"\n{recording.trouble}")


async def search_library(question: str, *, as_json: bool, pack_only: bool) -> bool:
    now, titles = settings.load(), dict[str, str]()

    async def noting_titles(events: AsyncGenerator[AnswerEvent]) -> AsyncGenerator[AnswerEvent]:
        async with aclosing(events):
            async for event in events:
                if isinstance(event, Sources):
                    titles.update({each.source: each.title for each in event.documents})
                yield event

    async with aclosing(Model()) as model, aclosing(Shelf()) as shelf:
        events = noting_titles(ask_library(model, shelf.reader, now, question, pack_only=pack_only))
        events = events if pack_only else recorded(Recording(now, question, "library"), events)
        try:
            answer = await print_answer(events, quiet=as_json or pack_only, prefix=None)
        except Exception as error:
            report(error, as_json=as_json, question=question)
            return False
    result = answer.as_json()
    for each in (*result["evidence"], *result["citations"]):
        each["title"] = titles[each["source"]]
    if as_json:
        print_json({"question": question} | result)
        return True
    if pack_only:
        print(answer.evidence_text())
    numbers: dict[str, dict[str, None]] = {}
    for each in result["evidence"] if pack_only else result["citations"] or result["evidence"]:
        numbers.setdefault(each["source"], {})[f"[{each['n']}]"] = None
    print("\nSources:", *(one_line(f"{''.join(n)} {titles[url]}: {url}") for url, n in numbers.items()), sep="\n")
    return True


async def show_list(search: str, *, library: bool, as_json: bool) -> None:
    rows: list[tuple[dict[str, Any], list[str]]] = []
    if library:
        for entry in await history.list_documents(search):
            rows.append((history.entry_json(entry), [_when(entry.time), entry.title[:80], entry.address]))
    else:
        for each in await history.list_conversations(search):
            about = [(each.question or "Summary")[:80], each.title[:60], each.address]
            rows.append((asdict(each), [each.id, _when(each.time), *about]))
    for fields, cells in rows:
        if as_json:
            print_json(fields)
        else:
            print("  ".join(map(one_line, filter(None, cells))))
    if not rows:
        note("Nothing matches." if search else "Nothing is kept yet.")


async def show(name: str, folder: Path | None, *, as_json: bool) -> bool:
    try:
        conversation = await history.latest(name) or await history.load(name)
        markdown = export.as_markdown(conversation)
    except Exception as error:
        report(error, name, as_json=as_json)
        return False
    stem = export.file_name(conversation).removesuffix(".md")
    file = folder and save_markdown(markdown.rstrip(), stem, folder, name, as_json)
    if folder and not file:
        return False
    if as_json:
        print_json(msgspec.to_builtins(conversation) | {"markdown": markdown} | ({"file": file} if file else {}))
    else:
        print(file or markdown.rstrip())
    return True


async def delete(name: str | None, site: str | None, *, keep_library: bool, as_json: bool) -> bool:
    """With neither a name nor a site, everything."""
    try:
        if site is not None:
            deleted = await history.delete_site(site)
        elif name is not None:
            deleted = await _delete_named(name, keep_library)
        else:
            deleted = await history.delete_all(keep_library=keep_library)
    except Exception as error:
        report(error, name or site or "", as_json=as_json)
        return False
    if as_json:
        print_json(asdict(deleted))
    else:
        conversations = _counted(deleted.conversations, "conversation")
        print(f"Deleted {conversations} and {_counted(deleted.documents, 'library document')}.")
    if deleted.notice:
        note(deleted.notice)
    return True


async def _delete_named(name: str, keep_library: bool) -> history.Deleted:
    for address in (name, str(Path(name).resolve())):  # the file may be gone by now
        if await history.knows(address):
            if keep_library:
                raise BadRequestError("--keep-library goes with a conversation's id, or with --all.")
            return await history.delete_page(address)
    try:
        return await history.delete_conversation(name, keep_library=keep_library)
    except UnknownConversationError as error:
        raise UnknownConversationError(
            f"There is no conversation or kept source {name}. `sidelight history` lists them. "
            "`sidelight cache clear` deletes the pages of what was read but not kept."
        ) from error


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _when(time: float) -> str:
    return f"{datetime.fromtimestamp(time):%Y-%m-%d %H:%M}"
