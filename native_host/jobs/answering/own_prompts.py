"""What the user has set up for selections: their own prompts, and the language of translations."""

from native_host.errors import SettingsError
from native_host.languages import language_name, system_language
from native_host.settings import Settings

_PLACE = "{selection}"


def prompt_text(settings: Settings, name: str) -> str:
    for prompt in settings.prompts.own:
        if prompt.name == name:
            return prompt.text
    raise SettingsError(f"There is no prompt named {name}. `sidelight config get prompts.own` lists them.")


def with_selection(text: str, selection: str) -> str:
    return text.replace(_PLACE, selection) if _PLACE in text else f"{text}\n\n{selection}"


def translation_language(settings: Settings, browser_language: str = "") -> str:
    return language_name(settings.prompts.translate_into or browser_language or system_language() or "en")
