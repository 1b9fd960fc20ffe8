"""Child process: opens, reads and draws the pages of PDFs and pictures, one request at a time."""

import base64
from dataclasses import replace
from typing import Any

import msgspec

from native_host.system.stdio import Parent
from ocr.blocks import Page
from ocr.errors import OversizeError, PdfError
from ocr.geometry import Box


class Tasks:
    """Each imports what it needs, so that opening a PDF does not wait for OCR."""

    def __init__(self, data: bytes, password: str | None, is_picture: bool) -> None:
        from ocr.pdf.file import Pdf

        if is_picture:
            from ocr.pdf.images import as_pdf

            data = as_pdf(data)
        self._pdf = Pdf(data, password)
        self._has_ending = b"%%EOF" in data.rstrip(b"\0")[-2048:]

    def describe(self) -> object:
        pdf = self._pdf
        damaged = pdf.repaired and not self._has_ending
        return {"title": pdf.title, "page_count": pdf.page_count, "damaged": damaged, "locked": pdf.locked}

    def draft(self, numbers: list[int]) -> object:
        from ocr.pdf.draft import draft_page

        drafts = (draft_page(self._pdf.page(number), number) for number in numbers)
        return [replace(draft, label=self._pdf.label(draft.number)) for draft in drafts if draft]

    def read(self, number: int, **how: Any) -> object:
        from ocr.reader import read_page

        self._pdf.has_complained()
        try:
            page = read_page(self._pdf, number, **how)
        except OversizeError as error:
            page = Page(number, "unread", notice=str(error))
        if self._pdf.has_complained() and page.method == "text" and not page.blocks:
            page = replace(page, method="unread", notice="Nothing could be read: this part of the file is damaged.")
        return replace(page, label=self._pdf.label(number))

    def draw(self, number: int, turn: float, scale: float, box: list[float] | None, image_format: str) -> object:
        from ocr.pdf.file import render

        pixmap = render(self._pdf.page(number), turn, scale, Box(*box) if box else None)
        return base64.b64encode(pixmap.tobytes(image_format, jpg_quality=85)).decode()

    def locate(self, text: str) -> object:
        from ocr.pdf.locating import locate

        return locate(self._pdf, text)


def main() -> None:
    parent = Parent()
    while True:
        request = parent.request
        try:
            if parent.payload:
                tasks = Tasks(parent.payload, **request["file"])
            result = getattr(tasks, request["task"])(**request["arguments"])
            parent.reply({"result": msgspec.to_builtins(result, enc_hook=float)})
        except PdfError as error:
            parent.reply({"error": str(error), "code": error.code})
        parent.await_request()


if __name__ == "__main__":
    main()
