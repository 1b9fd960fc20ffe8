"""A document's JSON and its notice, for the command line and the service alike."""

from typing import Any

from native_host import settings
from native_host.document import Document, to_markdown
from native_host.jobs import page_models


def document_json(document: Document, everything: bool) -> dict[str, Any]:
    return {
        "source": document.source,
        "title": document.title,
        "markdown": to_markdown(document.blocks, everything=everything),
        "pages": [
            {
                "number": page.number,
                "label": page.label or str(page.number),
                "method": page.method,
                "methods": sorted({block.method for block in page.blocks} | {page.method}),
                "markdown": to_markdown(page.blocks, everything=everything),
            }
            for page in document.pages
        ],
        "notice": notice_of(document),
    }


def notice_of(document: Document) -> str:
    can_be_mended = document.needs_vision and not page_models.has_vision(settings.load())
    return document.notice + " `sidelight models get vision` fetches a model that reads them." * can_be_mended
