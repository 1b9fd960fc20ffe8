"""Times what the user waits for, through the host, the panel and the command line.

Usage: python -m benchmarks.responsiveness [FILE.html|FILE.pdf ...]
"""

import sys
import time
from pathlib import Path

import manifest_installer
from benchmarks.common import row, scratch_home
from benchmarks.panel_timing import timed_panel
from native_host import paths, settings
from native_host.jobs import installation
from tests.support.documents import FACT, QUESTION, filler_paragraphs, long_page, pdf
from tests.support.programs import Host, is_gone, is_idle, sidelight, wait_for

RUNS = 5


def ms_since(start):
    return (time.time() - start) * 1000


def host_rows():
    handshakes, fresh, used = [], [], []
    settings.store("model.idle_seconds", "0.1")
    for _ in range(RUNS):
        start = time.time()
        host = Host([manifest_installer.launcher_path()])
        handshakes.append(ms_since(start))
        host.call(type="status")
        fresh.append(host.process.memory_info().rss / 1e6)
        host.call(type="ask", document=host.read(long_page().encode())["key"], question=QUESTION)
        wait_for(lambda host=host: not host.model_servers())
        used.append(host.process.memory_info().rss / 1e6)
        host.close()
    settings.store("model.idle_seconds", None)
    row("Host start to handshake", handshakes)
    row("Idle host, fresh", fresh, "MB")
    row("Idle host, after an answer and the model's unloading", used, "MB")


def stop_row():
    settings.store("pack.max_chars", "11000")
    host, delays = Host(), []
    for run in range(RUNS):
        page = "\n".join(f"<p>{each}</p>" for each in filler_paragraphs(10_000, seed=run))
        request = host.start(type="ask", document=host.read(page.encode())["key"], question="Who inspected the pier?")
        next(reply for reply in host.replies(request) if reply.get("stage") == "prompt")
        (server,) = host.model_servers()
        time.sleep(1 + run * 1.3)
        start = time.time()
        host.send(id=request, type="cancel")
        wait_for(lambda server=server: is_idle(server))
        delays.append(ms_since(start))
    host.close()
    settings.store("pack.max_chars", None)
    row("Stop to idle CPU, while the model reads", delays)


def kill_row():
    delays = []
    for _ in range(RUNS):
        host = Host()
        key = host.read(pdf([*filler_paragraphs(20_000), FACT]), "application/pdf")["key"]
        next(each for each in host.replies(host.start(type="ask", document=key, question=QUESTION)) if "html" in each)
        family, start = host.process.children(recursive=True), time.time()
        host.process.kill()
        wait_for(lambda family=family: all(map(is_gone, family)))
        delays.append(ms_since(start))
        host.close()
    row("Host killed in mid-answer, to its last child gone", delays)


def panel_rows(documents, profile):
    with timed_panel(profile) as panel:

        def click_to_key_sentences(data, cold):
            panel.open(data)
            for host in panel.browser.hosts() if cold else ():
                host.kill()
            time.sleep(1.5)
            return panel.click_toolbar(until="passage")["passage"] * 1000

        for name, data in documents.items():
            for cold in (False, True):
                times = [click_to_key_sentences(data, cold) for _ in range(RUNS)]
                row(f"Click to key sentences, {name}, host {'not yet ' * cold}running", times)


def command_rows(documents, folder):
    commands = {"`--help`": ["--help"], "`ask` on the sample, model load included": ["ask", paths.SAMPLE, "Why two?"]}
    for nth, (name, data) in enumerate(documents.items()):
        (folder / str(nth)).write_bytes(data)
        commands[f"`read`, {name}"] = ["read", folder / str(nth)]
    for name, arguments in commands.items():
        times = []
        for _ in range(RUNS):
            start = time.time()
            sidelight(*arguments)
            times.append(ms_since(start))
        row(name, times)


def main():
    text = filler_paragraphs(300_000)
    documents = {Path(name).name: Path(name).read_bytes() for name in sys.argv[1:]} or {
        "40,000-character page": long_page().encode(),
        "400,000-character page": long_page(400_000).encode(),
        "10-page PDF": pdf(["<p>".join(text[n * 7 : n * 7 + 7]) for n in range(10)]),
        "100-page PDF": pdf(["<p>".join(text[n * 7 : n * 7 + 7]) for n in range(100)]),
    }
    with scratch_home() as folder:
        installation.install(folder / "profile")
        print("| Measure | Median | Worst |\n|---|---|---|")
        host_rows()
        stop_row()
        kill_row()
        panel_rows(documents, folder / "profile")
        command_rows(documents, folder)


if __name__ == "__main__":
    main()
