"""Links and filled form fields."""

import pymupdf

from ocr.sheet import Sheet


def annotated(sheet: Sheet, page: pymupdf.Page) -> Sheet:
    return sheet
