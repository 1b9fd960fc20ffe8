"""The child process behind `pdf.read_pdf`: replies with what it opened, then with one page at a time."""

from dataclasses import asdict

from native_host.system.stdio import Parent
from ocr.errors import PdfError


def main() -> None:
    parent = Parent()
    from ocr.pdf.draft import TextLayer

    try:
        pdf = TextLayer(parent.payload, parent.request["password"])
        numbers = pdf.numbers(parent.request["ranges"])
    except PdfError as error:
        parent.reply({"error": str(error), "code": error.code})
        return
    parent.reply({"title": pdf.title, "numbers": numbers, "repaired": pdf.repaired})
    for page in pdf.pages(numbers[parent.request["skip"] :]):
        parent.reply(asdict(page))


if __name__ == "__main__":
    main()
