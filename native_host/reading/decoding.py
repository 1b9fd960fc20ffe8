"""Bytes to text, as a browser would decode them."""

from native_host.errors import UnsupportedSourceError


def decode(data: bytes, charset: str | None = None) -> str:
    from w3lib.encoding import html_to_unicode  # slow to load, and a captured page never needs it

    _, text = html_to_unicode(f"text/plain; charset={charset}" if charset else None, data)
    if "\x00" in text[:4096].rstrip("\x00"):
        raise UnsupportedSourceError(
            "Sidelight reads HTML, PDF, EPUB, Markdown, text and pictures; this is none of them."
        )
    return text
