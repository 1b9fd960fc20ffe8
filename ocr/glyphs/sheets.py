"""A page's own text as a sheet."""

import pymupdf

from ocr.geometry import Box
from ocr.sheet import Line, Sheet, Word


def read_sheet(page: pymupdf.Page) -> Sheet:
    m = page.rotation_matrix
    lines = []
    for block in page.get_text("rawdict", flags=pymupdf.TEXT_MEDIABOX_CLIP)["blocks"]:
        for line in block["lines"]:
            words: list[Word] = []
            space = True
            for span in line["spans"]:
                run: list = []
                for char in [*span["chars"], None]:
                    if char and not char["c"].isspace():
                        run.append(char)
                        continue
                    if run:
                        box = Box.around(Box(*(pymupdf.Rect(c["bbox"]) * m)) for c in run)
                        f = span["flags"]
                        if words and box.left - words[-1].box.right > 1.2 * span["size"]:
                            lines.append(_line(words))
                            words = []
                        text = "".join(c["c"] for c in run)
                        words.append(Word(text, box, span["size"], "text", not space, *(bool(f & b) for b in (16, 2, 8, 1))))
                        space, run = False, []
                    space = space or bool(char)
            if words:
                lines.append(_line(words))
    rules, shades, curves = [], [], []
    for path in page.get_drawings():
        for item in path["items"]:
            box = Box(*((pymupdf.Rect(item[1]) if item[0] == "re" else pymupdf.Rect(item[1], item[-1]) if item[0] != "qu" else item[1].rect).normalize() * m))
            if item[0] in ("l", "re") and min(box.width, box.height) < 2.5:
                rules.append(box)
            elif item[0] == "re" and "s" in path["type"]:
                rules += [box._replace(right=box.left), box._replace(left=box.right), box._replace(top=box.bottom), box._replace(bottom=box.top)]
            elif item[0] == "re":
                shades += [box] if path["fill"] != (1, 1, 1) else []
            else:
                curves.append(box)
    pictures = tuple(Box(*(pymupdf.Rect(i["bbox"]) * m)) for i in page.get_image_info())
    return Sheet(Box(*page.rect), tuple(lines), tuple(rules), tuple(shades), pictures, tuple(curves))


def _line(words: list[Word]) -> Line:
    return Line(tuple(words), Box.around(w.box for w in words), max(words, key=lambda w: len(w.text)).size)
