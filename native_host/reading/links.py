"""Where a page's links lead."""

from urllib.parse import urljoin

from native_host.web.addresses import is_web_address


def absolute_url(reference: str | None, base_url: str) -> str:
    """Empty for a script, a mail link, a place in the same page, or a local file that a web page names."""
    reference = (reference or "#").strip()
    try:
        url = "" if reference.startswith("#") else urljoin(base_url, reference)
    except ValueError:
        return ""
    is_beside_a_file = url.lower().startswith("file://") and base_url.lower().startswith("file://")
    return url if is_beside_a_file or is_web_address(url) else ""
