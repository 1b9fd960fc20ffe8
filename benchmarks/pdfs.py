"""Times reading PDFs, beside the alternatives on the same files.

Usage: python -m benchmarks.pdfs digital FILE...    pages a second, beside pymupdf4llm
       python -m benchmarks.pdfs scans FILE...      pages a second, beside stock RapidOCR
       python -m benchmarks.pdfs vision FILE PAGE   one page by the vision model, which must have been fetched
       python -m benchmarks.pdfs waits FILE         what the user waits for, on that file repeated to 100 pages
       python -m benchmarks.pdfs growth FILE        time and memory on that file repeated to 100 and 1,000 pages
"""

import contextlib
import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil
import pymupdf

from benchmarks.common import row, scratch_home
from native_host import settings
from native_host.store import page_cache
from tests.support.programs import Host
from tests.support.servers import ScriptedModel

RUNS = 5
READ = [sys.executable, "-m", "native_host.cli", "read", "--no-cache", "--json"]
PYMUPDF4LLM = """
import sys, pymupdf4llm
for name in sys.argv[1:]:
    pymupdf4llm.to_markdown(name, use_ocr=False)
"""
RAPIDOCR = """
import sys, pymupdf, rapidocr
engine = rapidocr.RapidOCR()
for name in sys.argv[1:]:
    for page in pymupdf.open(name):
        engine(page.get_pixmap(dpi=150).tobytes())
"""


def seconds_of(command):
    start = time.perf_counter()
    done = subprocess.run(command, check=True, capture_output=True, text=True)
    return time.perf_counter() - start, done.stdout


def side_by_side(files, rival, script):
    """Both from the start of their process to its end."""
    pages = sum(len(pymupdf.open(name)) for name in files)
    with scratch_home():
        ours, _ = seconds_of([*READ, *files])
    theirs, _ = seconds_of([sys.executable, "-c", script, *files])
    print(
        f"{pages} pages: Sidelight {pages / ours:.2f} a second, {rival} {pages / theirs:.2f}: {theirs / ours:.2f} times"
    )


def digital(*files):
    side_by_side(files, "pymupdf4llm", PYMUPDF4LLM)


def scans(*files):
    side_by_side(files, "RapidOCR", RAPIDOCR)


def vision(file, page):
    seconds, output = seconds_of([*READ, file, "--engine", "vision", "--pages", page])
    print(f"{seconds:.1f} s, method {json.loads(output)['pages'][0]['method']}")


def repeated(file, pages):
    source, whole = pymupdf.open(file), pymupdf.open()
    while len(whole) < pages:
        whole.insert_pdf(source, to_page=min(len(source), pages - len(whole)) - 1)
    return whole.tobytes(garbage=4, deflate=True)


def waits(file):
    data = repeated(file, 100)

    def until(wanted, **request):
        """From the upload, with the host running and no worker yet."""
        host = Host()
        host.call(type="status")
        start = time.perf_counter()
        job = host.start(document=host.read(data, "application/pdf")["key"], **request)
        next(reply for reply in host.replies(job) if reply["type"] == wanted)
        waited = (time.perf_counter() - start) * 1000
        host.close()
        return waited

    def uncached(*arguments, **request):
        page_cache.clear()
        return until(*arguments, **request)

    question = {"type": "ask", "question": "How is the method evaluated, and what are the results?"}
    with scratch_home(), ScriptedModel() as model:
        settings.store("model.url", model.url)
        settings.store("pack.max_chars", "2200")
        print("| Measure | Median | Worst |\n|---|---|---|")
        row("First finished page", [uncached("pages_read", type="read_pages") for _ in range(RUNS)])
        row("Evidence for a question", [uncached("sources", **question) for _ in range(RUNS)])
        row("All pages", [uncached("done", type="read_pages") for _ in range(RUNS)])
        row("All pages, cached", [until("done", type="read_pages") for _ in range(RUNS)])
        row("Evidence for a question, cached", [until("sources", **question) for _ in range(RUNS)])


def growth(file):
    """Memory is the peak sum of the resident sizes of the command and its workers."""
    with scratch_home(), tempfile.TemporaryDirectory() as folder:
        for pages in (100, 1000):
            (path := Path(folder, "long.pdf")).write_bytes(repeated(file, pages))
            start, peak = time.perf_counter(), 0
            command = psutil.Popen([*(each for each in READ if each != "--no-cache"), path], stdout=subprocess.DEVNULL)
            while command.poll() is None:
                with contextlib.suppress(psutil.Error):
                    peak = max(peak, sum(each.memory_info().rss for each in [command, *command.children()]))
                time.sleep(0.2)
            assert command.returncode == 0
            print(f"{pages} pages: {time.perf_counter() - start:.1f} s, {peak / 1e6:.0f} MB")


if __name__ == "__main__":
    {each.__name__: each for each in (digital, scans, vision, waits, growth)}[sys.argv[1]](*sys.argv[2:])
