"""Where a page's links lead."""

from urllib.parse import urljoin


def absolute_url(reference: str | None, base_url: str) -> str:
    """The web address that a reference leads to; empty for a script, a mail link or a place in the same page."""
    reference = (reference or "#").strip()
    try:
        url = "" if reference.startswith("#") else urljoin(base_url, reference)
    except ValueError:
        return ""
    return url if url.lower().startswith(("http://", "https://", "file://")) else ""
