import pymupdf

from ocr.pdf.file import Pdf
from ocr.reader import read_page


def read_form(boxes):
    document = pymupdf.open()
    page = document.new_page()
    page.insert_text((72, 300), "Do you keep bees?")
    for nth, (label, mark) in enumerate(boxes):
        square = pymupdf.Rect(180 + nth * 45, 291, 190 + nth * 45, 301)
        page.draw_rect(square, fill=(0.2, 0.2, 0.6) if mark == "fill" else None)
        if mark == "cross":
            page.draw_line(square.tl, square.br)
            page.draw_line(square.bl, square.tr)
        page.insert_text((square.x1 + 4, 300), label)
    return " ".join(block.text for block in read_page(Pdf(document.tobytes()), 1, "text").blocks)


def test_drawn_boxes_say_which_answer_is_ticked():
    assert read_form([("Yes", "cross"), ("No", ""), ("Once", "fill")]) == "Do you keep bees? ☒ Yes ☐ No ☒ Once"


def test_the_key_of_a_chart_is_no_form():
    assert read_form([("Yes", "fill"), ("No", "fill"), ("Once", "")]) == "Do you keep bees? Yes No Once"
