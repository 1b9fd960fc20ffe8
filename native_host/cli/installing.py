"""`sidelight setup`, `doctor`, `uninstall` and `zip-extension`."""

import sys
from dataclasses import asdict
from pathlib import Path

import manifest_installer
from native_host import paths, settings
from native_host.cli.choosing_models import tell_choice, use
from native_host.cli.running import print_json
from native_host.jobs import extension, installation
from native_host.jobs.advice import gather_advice
from native_host.jobs.doctor import diagnose
from native_host.jobs.models import get_helpers, use_best_model
from ocr.text import clean

_PASTE_A_PATH = {"darwin": "press Cmd-Shift-G and paste", "win32": "paste it in the folder box"}


async def setup(model: str | None, user_data_dir: Path | None, store_id: str | None) -> None:
    registered = installation.install(user_data_dir, store_id)
    print("Registered the host with " + ", ".join(each.browser for each in registered))
    try:
        if model:
            await use(model)
        elif url := settings.load().model.url:
            print(f"Model: the server at {url}")
        else:
            await tell_choice(use_best_model())
        await tell_choice(get_helpers())
    finally:  # another server is most worth mentioning when no model could be had
        for advice in await gather_advice(settings.load()):
            print(advice.text)
    if store_id:
        print(f"\nThe host now accepts the extension {store_id}.")
        return
    print(
        f"""
One step is left, in your browser:
  1. Open chrome://extensions and turn on "Developer mode".
  2. Click "Load unpacked" and choose this folder ({_PASTE_A_PATH.get(sys.platform, "press Ctrl-L and paste")}):
       {paths.extension_dir()}
  3. Click the puzzle piece in the toolbar and pin Sidelight.
If you have done this before, restart the browser instead."""
    )


async def doctor(as_json: bool) -> bool:
    checks = []
    async for check in diagnose():
        checks.append(check)
        if not as_json:
            print(clean(f"{'ok  ' if check.ok else 'FAIL'}  {check.name}: {check.detail}"), flush=True)
    ok = all(check.ok for check in checks)
    if as_json:
        where = {"extension_dir": str(paths.extension_dir()), "extension_id": manifest_installer.extension_id()}
        print_json({"ok": ok, **where, "checks": [asdict(check) for check in checks]})
    return ok


async def zip_extension(folder: Path) -> None:
    print(extension.zip_for_store(folder))


async def uninstall() -> None:
    removed = ", ".join(each.browser for each in installation.uninstall())
    print(f"Removed the host from {removed}." if removed else "The host was not registered with any browser.")
    print("Remove the extension at chrome://extensions.")
    print(f"Your settings, models and cache are kept. To remove them and the program too, delete {paths.home()}")
