"""Word F1 of the main content: Sidelight beside trafilatura and resiliparse, which you install first.

Usage: python -m benchmarks.main_content FOLDER
FOLDER holds truth.jsonl, whose lines have "file" (gzipped HTML), "type" and "text". The halves are set by a hash of
"file": look only at pages of the first when you change a rule.
"""

import gzip
import hashlib
import json
import re
import sys
import time
from collections import Counter
from itertools import compress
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
    halves = [hashlib.sha256(row["file"].encode()).digest()[0] % 2 for row in rows]
    groups = {"All": [True] * len(rows), "First half": [not half for half in halves], "Second half": halves}
    groups |= {kind: [row["type"] == kind for row in rows] for kind in sorted({row["type"] for row in rows})}
    groups = {name: members for name, members in groups.items() if any(members)}
    print(f"| Extractor | {' | '.join(groups)} | Median time |\n|{'---|' * (len(groups) + 2)}")
    for name, extract in EXTRACTORS.items():
        scores, times = [], []
        for html, truth in pages:
            start = time.perf_counter()
            found = extract(html)
            times.append(time.perf_counter() - start)
            scores.append(f1(found, truth))
        means = " | ".join(f"{mean(compress(scores, members)):.3f}" for members in groups.values())
        print(f"| {name} | {means} | {median(times) * 1000:.0f} ms |")


if __name__ == "__main__":
    main()
