"""What is too much to read. Each is checked before the work that it would cost; docs/limits.md states them."""

import re
from collections import Counter

from native_host.errors import TooLargeError

MOST_CHARS = 64_000_000
MOST_TAGS = 2_000_000
MOST_CELLS = 5_000_000
DEEPEST_HTML = 10_000
DEEPEST_MARKDOWN = 100
_EMBEDDED_FILE = re.compile(r";base64,[A-Za-z0-9+/=]+")
_TAG = re.compile(r"<(/?)([a-zA-Z][a-zA-Z0-9]*+)")
# These never close each other, and the parser looks through all the open ones for each new one.
_CONTAINERS = frozenset("div section article aside main nav blockquote center figure ul ol dl table".split())


def check_length(chars: int) -> None:
    if chars > MOST_CHARS:
        raise TooLargeError(f"The source has over {MOST_CHARS // 10**6} million characters. Split it.")


def check_text(text: str) -> None:
    """Pictures and fonts that are saved inside a page cost next to nothing, and do not count."""
    if len(text) > MOST_CHARS:
        check_length(len(text) - sum(file.end() - file.start() for file in _EMBEDDED_FILE.finditer(text)))


def check_tags(count: int) -> None:
    if count > MOST_TAGS:
        raise TooLargeError(f"The source has over {MOST_TAGS // 10**6} million tags. Split it.")


def check_html(html: str) -> None:
    check_text(html)
    check_tags(tags := html.count("<"))
    if tags > DEEPEST_HTML and _is_too_deep(html):
        raise TooLargeError(f"The page's elements are nested over {DEEPEST_HTML:,} deep. Save it as text.")


def check_cells(count: int) -> None:
    if count > MOST_CELLS:
        raise TooLargeError(f"The source's tables spread over more than {MOST_CELLS // 10**6} million cells. Split it.")


def check_markdown_depth(depth: int) -> None:
    if depth > DEEPEST_MARKDOWN:
        raise TooLargeError(
            f"Lists are nested over {DEEPEST_MARKDOWN // 2} deep, or quotations over {DEEPEST_MARKDOWN}. "
            "Flatten them, or name the file .txt."
        )


def _is_too_deep(html: str) -> bool:
    """An end tag also closes whatever was left open inside its element."""
    stack: list[str] = []
    unclosed: Counter[str] = Counter()
    depth = 0
    for tag in _TAG.finditer(html):
        name = tag[2].lower()
        if not tag[1]:
            stack.append(name)
            unclosed[name] += 1
            if (depth := depth + (name in _CONTAINERS)) > DEEPEST_HTML:
                return True
        elif unclosed[name]:
            closed = ""
            while closed != name:
                unclosed[closed := stack.pop()] -= 1
                depth -= closed in _CONTAINERS
    return False
