"""`sidelight models`."""

from collections.abc import AsyncGenerator

from native_host import settings
from native_host.cli.progress import showing_progress
from native_host.cli.running import note
from native_host.jobs.models import ModelEvent, Skipped, remove_model, use_best_model, use_model
from native_host.llm import files
from native_host.llm.catalogue import NAMED, TINY
from native_host.llm.obtain import obtain
from ocr.text import clean


async def show() -> None:
    model = settings.load().model
    described = {each.name: f"{each.download_gb} GB  {each.use}" for each in NAMED}
    names = [name for name in dict.fromkeys([*described, *files.downloaded(), model.name]) if name]
    width = max(map(len, names))
    for name in names:
        state = "" if not files.find(name) else "in use" if name == model.name and not model.url else "downloaded"
        print(f"{name:{width}}  {state:10}  {described.get(name, '')}".rstrip())
    _mention_url()


async def get(given: str) -> None:
    name = files.canonical_name(given)
    async for _ in showing_progress(obtain(name)):
        pass
    print(files.require(name))


async def use(given: str) -> None:
    await tell_choice(use_model(files.canonical_name(given)))
    _mention_url()


async def upgrade() -> None:
    await tell_choice(use_best_model(upgrade=True))
    _mention_url()


async def remove(given: str) -> None:
    if remove_model(files.canonical_name(given)):
        note("That was the model in use. Choose another with `sidelight models use NAME`.")


async def tell_choice(events: AsyncGenerator[ModelEvent]) -> None:
    async for event in showing_progress(events):
        if isinstance(event, Skipped):
            print(clean(f"Passing over {event.name}. {event.reason}"), flush=True)
        else:
            print(f"Model: {event.name}", flush=True)
            if event.name == TINY.name:
                print("This is a weak model. `sidelight models upgrade` gets a better one.")


def _mention_url() -> None:
    if url := settings.load().model.url:
        note(f"Answers come from {url}. To use the local model, run `sidelight config set model.url`.")
