"""Times each feature through the panel, the command line and the service.

Usage: python -m benchmarks.interfaces [--runs N] [--web FOLDER QUESTION] FILE QUESTION [FILE QUESTION ...]
Each FILE is HTML or a PDF. FOLDER holds NAME.txt files, which are served as a small web.
"""

import argparse
import contextlib
import json
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from statistics import median

from benchmarks.common import scratch_home
from benchmarks.panel_timing import timed_panel
from benchmarks.web_world import small_web
from native_host import paths, settings
from native_host.jobs.read import clear_caches
from tests.service.running import FORM, Service, form


class Panel:
    """Like the others, it gives the seconds to the first output and to the end, or None for what it does not offer."""

    def __init__(self, stack, home):
        self.panel = stack.enter_context(timed_panel(Path(tempfile.mkdtemp(dir=home))))

    def ask(self, file, question):
        self.panel.open(file.read_bytes())
        self.panel.click_toolbar(until="passage")
        self.panel.stop()
        return self._answered(self.panel.ask(question))

    def summarize(self, file):
        self.panel.open(file.read_bytes())
        return self._answered(self.panel.click_toolbar(until="end"))

    def read(self, file):
        if file.suffix != ".pdf":
            return None
        times = self.panel.drop(file.read_bytes())
        return times["page"], times["pages"]

    def library(self, question):
        return self._answered(self.panel.ask(question, "Library"))

    def search(self, question, engine):
        times = self.panel.ask(question, "Web")
        lag = times["start"] + times["results"] - (time.time() - time.perf_counter() + engine.replies_at[0])
        print(f"Results were on screen {lag * 1000:.0f} ms after the engine's reply.", file=sys.stderr)
        return self._answered(times)

    def _answered(self, times):
        return times["word"], times["end"]


class CommandLine:
    def __init__(self, stack, home):
        pass

    def ask(self, file, question):
        return self._run("ask", file, question)

    def summarize(self, file):
        return self._run("summarize", file)

    def read(self, file):
        return self._run("read", file)

    def library(self, question):
        return self._run("search", "--library", question)

    def search(self, question, engine):
        return self._run("search", question)

    def _run(self, *arguments):
        start, command = time.perf_counter(), [sys.executable, "-I", "-m", "native_host.cli", *arguments]
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
            process.stdout.read(1)
            first = time.perf_counter() - start
            process.stdout.read()
        assert process.returncode == 0, arguments
        return first, time.perf_counter() - start


class Http:
    def __init__(self, stack, home):
        self.service, self.uploads = stack.enter_context(Service(home)), 0

    def ask(self, file, question):
        return self._upload("/ask", file, question=question)

    def summarize(self, file):
        return self._upload("/summarize", file)

    def read(self, file):
        return self._upload("/read", file)

    def library(self, question):
        return None

    def search(self, question, engine):
        return self._stream("/search", {"question": question, "stream": True})

    def _upload(self, path, file, **fields):
        self.uploads += 1  # under a new name, the service does not find it open already
        body = form(file.read_bytes(), f"{self.uploads}{file.suffix}", stream="true", **fields)
        return self._stream(path, body, headers={"Content-Type": FORM})

    def _stream(self, path, body, **options):
        start, arrivals = time.perf_counter(), {}
        with contextlib.closing(self.service.start(path, body, **options)) as connection:
            for line in connection.getresponse():
                if line.startswith(b"data: "):
                    arrivals.setdefault(json.loads(line[6:])["type"], time.perf_counter() - start)
        return arrivals.get("text", arrivals["done"]), arrivals["done"]


INTERFACES = {"Panel": Panel, "Command line": CommandLine, "Service": Http}


def one_run(interface, sources, search):
    interface.ask(paths.SAMPLE, "Why are there two tides a day?")  # loads the models where they stay loaded
    for file, question in sources:
        clear_caches()
        yield f"Ask, {file.name}", interface.ask(file, question)
        clear_caches()
        yield f"Summarise, {file.name}", interface.summarize(file)
    yield "Ask the library", interface.library(sources[0][1])
    if search:
        yield "Search the web", interface.search(*search)
    for file, _ in sources:
        clear_caches()
        yield f"Read, {file.name}", interface.read(file)
        if file.suffix == ".pdf":
            yield f"Read from the cache, {file.name}", interface.read(file)


def cell(runs):
    if not all(runs):
        return ""
    first, end = (f"{median(each):.{1 + (median(each) < 1)}f}" for each in zip(*runs, strict=True))
    return end if first == end else f"{first}, {end}"


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("pairs", nargs="+")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--web", nargs=2)
    parser.add_argument("--only", choices=INTERFACES)
    arguments = parser.parse_args()
    sources = list(zip(map(Path, arguments.pairs[::2]), arguments.pairs[1::2], strict=True))
    names, table = [arguments.only] if arguments.only else list(INTERFACES), defaultdict(lambda: defaultdict(list))
    with scratch_home() as home:
        settings.store("fetch.allow_private", "true")
        for name in names * arguments.runs:
            with contextlib.ExitStack() as stack:
                engine = arguments.web and stack.enter_context(small_web(Path(arguments.web[0])))
                settings.store(*("search.searxng_url", engine.url) if engine else ("search.enabled", "false"))
                search = engine and (arguments.web[1], engine)
                for feature, times in one_run(INTERFACES[name](stack, home), sources, search):
                    print(f"{name}: {feature}: {cell([times])}", file=sys.stderr, flush=True)
                    table[feature][name].append(times)
    print(f"| Seconds to the first output, and to the end | {' | '.join(names)} |\n|---|{'---|' * len(names)}")
    for feature, runs in table.items():
        print(f"| {feature} | {' | '.join(cell(runs[name]) for name in names)} |")


if __name__ == "__main__":
    main()
