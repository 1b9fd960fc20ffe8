"""Names the language that an answer is to be written in."""

import locale
import re

_NAMES = dict(
    each.split(":")
    for each in (
        "ar:Arabic bg:Bulgarian bn:Bengali ca:Catalan cs:Czech da:Danish de:German el:Greek en:English es:Spanish "
        "et:Estonian fa:Persian fi:Finnish fr:French he:Hebrew hi:Hindi hr:Croatian hu:Hungarian id:Indonesian "
        "it:Italian ja:Japanese ko:Korean lt:Lithuanian lv:Latvian ms:Malay nb:Norwegian nl:Dutch no:Norwegian "
        "pl:Polish pt:Portuguese ro:Romanian ru:Russian sk:Slovak sl:Slovene sr:Serbian sv:Swedish sw:Swahili "
        "ta:Tamil te:Telugu th:Thai tr:Turkish uk:Ukrainian ur:Urdu vi:Vietnamese zh:Chinese"
    ).split()
)


def language_name(given: str) -> str:
    """From a tag ("pt-BR"), a locale ("de_DE", "German_Germany") or a name. An unknown tag stays as it is."""
    first = re.split(r"[-_.]", given)[0]
    return _NAMES.get(first.lower(), first)


def system_language() -> str:
    try:
        name = locale.getlocale()[0]
    except ValueError:
        return ""
    return "" if name in (None, "C") else str(name)
