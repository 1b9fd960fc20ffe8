"""Mixed jobs with random cancels, in several conversations at once, through the real host. It exits 1 on a fault.

Each conversation has a marker, a made-up name, in all its sources and questions. No other may show it.
"""

import argparse
import contextlib
import json
import math
import random
import sys
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from queue import Empty, SimpleQueue
from statistics import median

import psutil

from benchmarks.common import scratch_home
from benchmarks.soak_world import MARKER, EchoingModel, Harbours, fact, marked_page, marked_pdf, marker_for
from native_host import settings
from tests.support.documents import bees_page
from tests.support.programs import Host, is_gone, wait_for

_JOBS_A_CONVERSATION, _CANCELLED_SHARE = 10, 0.4
_SILENT_SECONDS_OF_A_HANG = 300
_MOST_GROWTH = 1.15
_WORKER, _ALL = "Largest PDF worker, MB", "Host and children, MB"
_WORKER_WITH_OCR_MB = 500
_WARM_UP = {"type": "read", "url": "https://bees.test/", "media_type": "text/html", "upload": bees_page().encode()}
_WEIGHTS = {"ask": 5, "summarize": 2, "act": 3, "read_pdf": 3, "search": 3, "ask_library": 2, "history": 2}


class SharedHost(Host):
    """Takes requests from several threads, and notes what goes wrong."""

    def __init__(self):
        self._sending = threading.RLock()
        self._inboxes = defaultdict(SimpleQueue)
        self._ended = {}
        self.faults = []
        super().__init__()
        threading.Thread(target=self._sort_replies, daemon=True).start()

    def send(self, **message):
        with self._sending:
            super().send(**message)

    def run(self, cancel=None, **request):
        """The replies. `cancel` is a count of replies to wait for, and then a number of seconds."""
        with self._sending:
            request_id = self.start(**request)
        inbox, replies = self._inboxes[request_id], []
        while not has_ended(replies):
            if cancel and len(replies) >= cancel[0]:
                time.sleep(cancel[1])
                self.send(id=request_id, type="cancel")
                self.run(type="status")  # by its reply the host has seen the cancel
                replies += [inbox.get() for _ in range(inbox.qsize())]
                break
            try:
                replies.append(inbox.get(timeout=_SILENT_SECONDS_OF_A_HANG))
            except Empty:
                raise TimeoutError(f"{request['type']} hangs after {replies[-1:]}") from None
        self._ended[request_id] = request["type"]
        return replies

    def done(self, **request):
        last = self.run(**request)[-1]
        assert last["type"] == "done", last
        return last

    def _sort_replies(self):
        with contextlib.suppress(TypeError, ValueError):  # the stream has ended
            while reply := self.receive():
                if reply["id"] in self._ended:
                    self.faults.append(f"{self._ended[reply['id']]} sent {reply['type']} after its end")
                self._inboxes[reply["id"]].put(reply)


def has_ended(replies):
    return bool(replies) and replies[-1]["type"] in ("done", "error")


class Conversation:
    def __init__(self, host, number, seed, is_scripted):
        self._host, self._is_scripted = host, is_scripted
        self._chance, self._marker = random.Random(f"{seed} {number}"), marker_for(number)
        self._question = f"Where is the key to {self._marker} kept?"
        self._source = (marked_page(self._marker, self._chance).encode(), "text/html")
        self._earlier, self._asked, self._answers, self._cancel = [], [], {}, None

    def take_job(self):
        """Its kind, and how it ended."""
        chance = self._chance
        (kind,) = chance.choices(list(_WEIGHTS), list(_WEIGHTS.values()))
        cancel = (chance.choice([0, 0, 0, 1, 2, 3, 5]), chance.choice([0, chance.expovariate(20), chance.random()]))
        self._cancel = cancel if chance.random() < _CANCELLED_SHARE else None
        replies = getattr(self, f"_{kind}")()
        if kind not in ("ask_library", "history"):  # the library draws on every conversation's sources
            self._require_own(kind, replies)
        if not has_ended(replies):
            return kind, "cancelled"
        if replies[-1]["type"] == "error" and replies[-1]["code"] != "nothing_found":
            self._host.faults.append(f"{kind} failed: {replies[-1]}")
        return kind, replies[-1]["type"]

    def check_history(self):
        """Returns how many turns are kept."""
        if not (kept := self._host.done(type="kept_turns", conversation=self._marker)["turns"]):
            turns = []
        else:
            turns = self._host.done(type="load_conversation", conversation=self._marker)["conversation"]["turns"]
        self._require_own("the history", [turn for turn in turns if turn["scope"] != "library"])
        stored = {turn["id"]: _answer_in(turn["replies"]) for turn in turns}
        if kept != [turn for turn in self._asked if turn in kept] or not self._answers.items() <= stored.items():
            self._host.faults.append(f"{self._marker} answered {self._answers} but kept {stored}")
        return len(kept)

    def _ask(self):
        self._on_source((0, self._chance.expovariate(10)), type="prepare")  # as the user starts to type
        return self._turn(self._on_source, type="ask", question=self._question)

    def _summarize(self):
        return self._turn(self._on_source, type="summarize")

    def _act(self):
        action = self._chance.choice(["explain", "summarize", "translate"])
        selection = {"text": fact(self._marker), "before": ""}
        return self._turn(self._on_source, type="act", action=action, question=action, selection=selection)

    def _read_pdf(self):
        self._source = (marked_pdf(self._marker, self._chance), "application/pdf")
        replies = self._on_source(self._cancel, type="read_pages")
        self._require_own("export", self._on_source(None, type="export")[-1]["markdown"])
        if has_ended(replies) and (notice := replies[-1].get("document", {}).get("notice")):
            self._host.faults.append(f"a PDF was not read whole: {notice}")
        return replies

    def _search(self):
        query = {"text": f"{self._marker} {len(self._asked)}"}
        return self._turn(self._host.run, type="search", question=self._question, query=query)

    def _ask_library(self):
        return self._turn(self._host.run, type="ask_library", question=self._question)

    def _history(self):
        self.check_history()
        return self._host.run(self._cancel, type=self._chance.choice(["list_conversations", "list_library"]))

    def _on_source(self, cancel, **request):
        """As the extension does, it sends the source again if the host has let go of it."""
        data, media_type = self._source
        url = f"https://harbour.test/{self._marker}-{len(data)}"  # it gives a PDF its title, which is in every prompt
        while True:
            key = self._host.done(type="read", url=url, media_type=media_type, upload=data)["document"]["key"]
            replies = self._host.run(cancel, document=key, **request)
            if not replies or replies[-1].get("code") != "unknown_document":
                return replies

    def _turn(self, run, **request):
        self._asked.append(turn := f"{self._marker}-{len(self._asked)}")
        replies = run(self._cancel, conversation=self._marker, turn=turn, earlier=self._earlier, **request)
        if replies and replies[-1]["type"] == "done":
            self._answers[turn] = answer = _answer_in(replies)
            if self._is_scripted and set(MARKER.findall(answer)) != {self._marker}:
                self._host.faults.append(f"{request['type']} in {self._marker} answered {answer!r}")
            if request["type"] != "ask_library":
                self._earlier = [*self._earlier[-1:], {"question": request.get("question"), "answer": answer}]
        return replies

    def _require_own(self, what, content):
        if others := {each.lower() for each in MARKER.findall(json.dumps(content))} - {self._marker.lower()}:
            self._host.faults.append(f"{what} in {self._marker} shows {others}")


def _answer_in(replies):
    return next((reply["text"] for reply in reversed(replies) if reply["type"] == "text"), "")


def _usage(host):
    process, family = host.process, host.process.children(recursive=True)
    return {
        "Host, MB": _megabytes([process]),
        "Models, MB": _megabytes(host.model_servers() + host.children("encoder_worker")),
        _WORKER: max((_megabytes([worker]) for worker in host.workers()), default=0),
        _ALL: _megabytes([process, *family]),
        "Host's open files": process.num_handles() if sys.platform == "win32" else process.num_fds(),
        "Processes": 1 + len(family),
    }


def _megabytes(processes):
    resident = 0
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            resident += process.memory_info().rss
    return resident / 1e6


def soak(host, jobs, at_once, seed, is_scripted):
    outcomes, samples = [], []

    def converse(number):
        conversation = Conversation(host, number, seed, is_scripted)
        for _ in range(min(_JOBS_A_CONVERSATION, jobs - number * _JOBS_A_CONVERSATION)):
            outcomes.append(conversation.take_job())
            samples.append(_usage(host))
        return conversation

    host.done(type="prepare", document=host.done(**_WARM_UP)["document"]["key"])  # loads the models
    with ThreadPoolExecutor(at_once) as threads:
        conversations = list(threads.map(converse, range(math.ceil(jobs / _JOBS_A_CONVERSATION))))
    kept = sum(conversation.check_history() for conversation in conversations)
    print(f"{len(outcomes)} jobs in {len(conversations)} conversations, {at_once} at once; {kept} turns kept\n")
    _report_outcomes(Counter(outcomes))
    _report_usage(host, samples)


def _report_outcomes(counts):
    ends = ("done", "cancelled", "error")
    print("| Job | Done | Cancelled | Error |\n|---|---|---|---|")
    for kind in _WEIGHTS:
        print(f"| {kind} | {' | '.join(str(counts[kind, end]) for end in ends)} |")
    print(f"| all | {' | '.join(str(sum(counts[kind, end] for kind in _WEIGHTS)) for end in ends)} |\n")


def _report_usage(host, samples):
    print("| Median in each fifth | 1 | 2 | 3 | 4 | 5 |\n|---|---|---|---|---|---|")
    for name in samples[0]:
        values = [sample[name] for sample in samples]
        fifths = [median(values[len(values) * n // 5 : len(values) * (n + 1) // 5]) for n in range(5)]
        print(f"| {name} | {' | '.join(f'{each:,.0f}' for each in fifths)} |")
        # Caches fill at first. A worker, and so the sum, jumps with each scan and drops with each cancel.
        ceiling = _WORKER_WITH_OCR_MB if name == _WORKER else max(values[: len(values) * 2 // 5]) * _MOST_GROWTH
        if name != _ALL and fifths[-1] > ceiling:
            host.faults.append(f"{name} grew")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, default=500)
    parser.add_argument("--at-once", type=int, default=4)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--real-model", action="store_true", help="the model in use, in place of a scripted one")
    options = parser.parse_args()
    with scratch_home(), Harbours() as web, EchoingModel() as model:
        settings.store("search.searxng_url", web.url)
        settings.store("search.duckduckgo_url", f"{web.url}/unused")
        settings.store("fetch.allow_private", "true")
        if options.real_model:
            settings.store("model.max_tokens", "48")
        else:
            settings.store("model.url", model.url)
        host = SharedHost()
        try:
            soak(host, options.jobs, options.at_once, options.seed, not options.real_model)
        finally:
            children = host.process.children(recursive=True)
            host.close()  # it waits for its jobs, so a cancelled one that hangs shows here
            print("", *host.faults, sep="\n")
        wait_for(lambda: all(map(is_gone, children)), 3)
    print(f"{len(host.faults)} faults; the host's exit status was {host.process.returncode}")
    sys.exit(bool(host.faults or host.process.returncode))


if __name__ == "__main__":
    main()
