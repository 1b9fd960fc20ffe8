"""Keeps source text inert: no control characters, and nothing that Markdown would act on."""

import re
import unicodedata

# Pages that declare Latin-1 mean Windows-1252, whose punctuation sits where Latin-1 has control codes.
_WINDOWS_PUNCTUATION = {code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)}
_INVISIBLE = re.compile(
    "\x1b\\[[0-9;]*m|[\x00-\x08\x0e-\x1f\x7f\xad\u200b\u202a-\u202e\u2066-\u2069\ufeff\ud800-\udfff]"
)
_INLINE_SYNTAX = re.compile(r"[\\`*\[\]<$~]|(?<![^\W_])_|_(?![^\W_])|&(?=#?\w+;)")
_BLOCK_SYNTAX = re.compile(r"^(?:(\d+)(?=[.)](?:\s|$))|(?=#{1,6}(?:\s|$)|>|[-+](?:\s|$)|[-=\s]+$))")


def clean(text: str) -> str:
    if not text.isascii():
        text = unicodedata.normalize("NFC", text.translate(_WINDOWS_PUNCTUATION))
    return _INVISIBLE.sub("", text).replace("\r\n", "\n").replace("\r", "\n")


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def escape_inline(text: str) -> str:
    return _INLINE_SYNTAX.sub(r"\\\g<0>", text)


def escape_line_start(markdown: str) -> str:
    return _BLOCK_SYNTAX.sub(r"\1\\", markdown, count=1)


def escape(text: str) -> str:
    return escape_line_start(escape_inline(text))
