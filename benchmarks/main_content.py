"""Word F1 of the main content: Sidelight beside trafilatura and resiliparse, which you install first.

Usage: python -m benchmarks.main_content FOLDER
FOLDER holds truth.jsonl, whose lines have "file" (gzipped HTML) and "text".
"""

import gzip
import json
import re
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import mean, median

import trafilatura
from resiliparse.extract.html2text import extract_plain_text

from native_host.reading.decoding import decode
from native_host.reading.html import read_html

EXTRACTORS = {
    "Sidelight": lambda html: " ".join(block.text for block in read_html(html, "").blocks if block.main),
    "trafilatura, `favor_recall`": lambda html: trafilatura.extract(html, favor_recall=True) or "",
    "resiliparse": lambda html: extract_plain_text(html, main_content=True),
}


def f1(found, truth):
    found, truth = (Counter(re.findall(r"\w+", text.lower())) for text in (found, truth))
    return 2 * (found & truth).total() / (found.total() + truth.total())


def main():
    folder = Path(sys.argv[1])
    rows = [json.loads(line) for line in (folder / "truth.jsonl").read_bytes().splitlines()]
    pages = [(decode(gzip.decompress((folder / row["file"]).read_bytes())), row["text"]) for row in rows]
    print("| Extractor | F1 | Median time |\n|---|---|---|")
    for name, extract in EXTRACTORS.items():
        scores, times = [], []
        for html, truth in pages:
            start = time.perf_counter()
            found = extract(html)
            times.append(time.perf_counter() - start)
            scores.append(f1(found, truth))
        print(f"| {name} | {mean(scores):.3f} | {median(times) * 1000:.0f} ms |")


if __name__ == "__main__":
    main()
