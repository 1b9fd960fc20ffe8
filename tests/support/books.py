"""EPUB books made up for the tests."""

import io
import zipfile
from urllib.parse import quote


def epub(chapters, title="Book", spine=None, encoding="utf-8", stored_as=lambda name: name):
    items = "".join(f'<item id="{quote(name)}" href="{quote(name)}"/>' for name in chapters)
    order = "".join(f'<itemref idref="{quote(name)}"/>' for name in spine or chapters)
    files = {
        "META-INF/container.xml": '<container><rootfile full-path="book.opf"/></container>',
        "book.opf": f"<package><title>{title}</title>{items}{order}</package>",
    }
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as book:
        for name, text in (files | chapters).items():
            book.writestr(stored_as(name), f'<?xml version="1.0" encoding="{encoding}"?>\r\n{text}'.encode(encoding))
    return file.getvalue()
