"""Checks each link from browser to model by using it, and names the fix for one that fails."""

import asyncio
import contextlib
import io
import shutil
import subprocess
import tempfile
from collections.abc import AsyncGenerator, Awaitable, Callable
from dataclasses import dataclass
from functools import partial

import manifest_installer
from native_host import framing, paths, settings
from native_host.errors import SidelightError, as_reported
from native_host.jobs import extension
from native_host.jobs.advice import gather_advice
from native_host.jobs.models import without
from native_host.jobs.read import Shelf
from native_host.jobs.status import model_status
from native_host.llm import files
from native_host.llm.catalogue import CHECKER, EMBEDDER, RERANKER
from native_host.llm.model import Model
from native_host.settings import Settings
from native_host.source import ReadOptions, Source
from native_host.store import database
from native_host.system.hardware import GB
from ocr.blocks import Engine

_SETUP = "Run `sidelight setup`."
_BYTES_OF_TRIAL = 10**6
_ONE_PAGE_PDF = b"""%PDF-1.4
1 0 obj <</Type/Catalog /Pages 2 0 R>> endobj
2 0 obj <</Type/Pages /Count 1 /Kids[3 0 R]>> endobj
3 0 obj <</Type/Page /Parent 2 0 R /MediaBox[0 0 99 99] /Contents 4 0 R>> endobj
4 0 obj <</Length 35>> stream
BT /Helv 9 Tf 9 50 Td (Check) Tj ET
endstream endobj
trailer <</Root 1 0 R>>
%%EOF
"""


@dataclass(frozen=True, slots=True)
class Check:
    name: str
    ok: bool
    detail: str


async def diagnose() -> AsyncGenerator[Check]:
    for name in _links():
        yield await check(name)
    with contextlib.suppress(SidelightError):  # broken settings are reported above
        for advice in await gather_advice(settings.load()):
            yield Check(advice.topic, True, advice.text)


async def check(name: str) -> Check:
    try:
        return Check(name, True, await _links()[name]())
    except Exception as error:
        return Check(name, False, str(as_reported(error)))


def _links() -> dict[str, Callable[[], Awaitable[str]]]:
    return {
        "settings": _settings,
        "storage": _storage,
        "extension": _extension,
        "manifests": _manifests,
        "host": _host,
        "pdf": _pdf,
        "ocr": _ocr,
        "model": _model,
        "model files": _model_files,
        "citation checker": partial(_helper, CHECKER.name, _confirms_paraphrase),
        "reranker": partial(_helper, RERANKER.name, _knows_an_answer),
        "embedder": partial(_helper, EMBEDDER.name, lambda model: model.rankers.embed(["A man eats."])),
    }


async def _settings() -> str:
    settings.load()
    return str(paths.settings_file())


async def _storage() -> str:
    paths.make_home()
    with paths.naming(paths.home()), tempfile.TemporaryFile(dir=paths.home()) as trial:
        trial.write(bytes(_BYTES_OF_TRIAL))
    await database.in_background(database.check)
    aside = "".join(f" A damaged history is kept as {file}." for file in database.set_aside_files())
    return f"{paths.home()} is writable, with {shutil.disk_usage(paths.home()).free / GB:.1f} GB free.{aside}"


async def _extension() -> str:
    if not extension.is_current():
        raise SidelightError(f"{paths.extension_dir()} is missing or out of date. {_SETUP}")
    return str(paths.extension_dir())


def _launchers() -> dict[str, str]:
    """The program that each registered browser would start."""
    launchers = {}
    for registration in manifest_installer.registrations():
        manifest = manifest_installer.find_manifest(registration) or {}
        if manifest_installer.extension_origin() in manifest.get("allowed_origins", ()) and manifest.get("path"):
            launchers[registration.browser] = str(manifest["path"])
        elif registration.manifest.parent.parent.exists():  # a profile that was deleted needs nothing
            option = f" --user-data-dir {registration.browser}" if registration.is_custom_profile else ""
            raise SidelightError(
                f"The manifest for {registration.browser} is missing or wrong. Run `sidelight setup{option}`."
            )
    if not launchers:
        raise SidelightError(f"The host is not registered with any browser. {_SETUP}")
    return launchers


async def _manifests() -> str:
    return "Registered with " + ", ".join(_launchers())


async def _host() -> str:
    for launcher in set(_launchers().values()):
        await asyncio.to_thread(_shake_hands, launcher)
    return "Started through its manifest, and shook hands"


def _shake_hands(launcher: str) -> None:
    hello = framing.frame({"type": "hello", "protocol": framing.PROTOCOL})
    try:
        host = subprocess.run(
            [launcher, manifest_installer.extension_origin()], input=hello, capture_output=True, timeout=20
        )
        reply = framing.read_message(io.BytesIO(host.stdout)) or {}
    except (OSError, subprocess.TimeoutExpired, SidelightError) as error:
        raise SidelightError(f"The host {launcher} does not start: {error}. {_SETUP}") from error
    if reply.get("protocol") != framing.PROTOCOL:
        cause = host.stderr.decode(errors="replace").strip().rpartition("\n")[2] or "it is another version"
        raise SidelightError(f"The host {launcher} did not shake hands: {cause}. {_SETUP}")


async def _pdf() -> str:
    await _read_test_page("text", "The PDF reader")
    return "Read a page"


async def _ocr() -> str:
    await _read_test_page("scan", "OCR")
    return "Read a picture of a page"


async def _read_test_page(engine: Engine, part: str) -> None:
    source, options = Source("check.pdf", _ONE_PAGE_PDF), ReadOptions(use_cache=False, engine=engine)
    async with contextlib.aclosing(Shelf()) as shelf:
        with contextlib.suppress(SidelightError):
            opened = await shelf.open(source, options, Settings())
            async for _ in opened.subject.read_all(Settings()):
                pass
            if not opened.document.notice:
                return
    raise SidelightError(f"{part} does not work. Install Sidelight again.")


async def _model() -> str:
    chosen = settings.load().model
    async with contextlib.aclosing(Model()) as model:
        async for _ in model.generate(chosen.model_copy(update={"max_tokens": 1}), [{"role": "user", "content": "Hi"}]):
            pass
    status = model_status(chosen)
    return f"{status.name} answered" + (
        ". It is a weak model: try `sidelight models upgrade`" * (status.state == "weak")
    )


async def _model_files() -> str:
    if damaged := [name for name in files.downloaded() if await asyncio.to_thread(files.is_damaged, name)]:
        raise SidelightError(" ".join(f"{name} is damaged. Run `sidelight models get {name}`." for name in damaged))
    return "No damage found"


async def _helper(name: str, works: Callable[[Model], Awaitable[bool]]) -> str:
    if not (file := files.find(name)):
        return f"Not downloaded. {without(name)}"
    async with contextlib.aclosing(Model()) as model:
        with contextlib.suppress(SidelightError):
            if await works(model):
                return "Works"
    raise SidelightError(f"It does not work. {files.how_to_mend(file)}")


async def _confirms_paraphrase(model: Model) -> bool:
    return (await model.entailment(settings.ModelSettings(), "A man eats a pizza.", "A man eats.") or 0) > 0


async def _knows_an_answer(model: Model) -> bool:
    return (await model.rankers.relevance("What does the man eat?", ["The man eats a pizza."]) or [0])[0] > 0
