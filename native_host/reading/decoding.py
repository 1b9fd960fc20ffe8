"""Bytes to text."""

from native_host.errors import UnsupportedSourceError


def decode(data: bytes, charset: str | None = None) -> str:
    from bs4.dammit import UnicodeDammit  # slow to load, and a captured page never needs it

    text = UnicodeDammit(data, user_encodings=[charset or "utf-8"], is_html=True).unicode_markup
    if text is None or "\x00" in text[:4096]:
        raise UnsupportedSourceError("Sidelight reads HTML, PDF, EPUB, Markdown and text, and this is none of them.")
    return text
