"""Sidelight's web search beside re-creations of Web-LLM-Assistant and WebSearcher, on one model and one small web.

Usage: python -m benchmarks.web FOLDER [COUNT] [--pack]
FOLDER holds docs/NAME.txt and questions.jsonl, whose lines have "question", "answers" and "lang".
With --pack, Sidelight runs alone and calls no chat model: it shows how often the answer reaches the pack.
"""

import argparse
import asyncio
import random
import sys
import time
from contextlib import aclosing, suppress
from dataclasses import dataclass
from functools import partial
from math import inf
from pathlib import Path
from statistics import median

from benchmarks.common import is_right, questions_in, scratch_home
from benchmarks.web_baselines import Shown, web_llm_assistant, web_searcher
from benchmarks.web_world import small_web
from native_host import settings
from native_host.errors import NothingFoundError
from native_host.jobs.answering.prepare import load_models
from native_host.jobs.events import Sources, Text
from native_host.jobs.read import Shelf
from native_host.jobs.searching.search import SearchRequest, search
from native_host.jobs.searching.search_events import Results
from native_host.jobs.searching.web import Web
from native_host.llm.model import Model

ANSWER_TOKENS = 80


class CountingModel(Model):
    calls = 0

    def generate(self, settings, messages, **options):
        self.calls += bool(messages)
        return super().generate(settings, messages, **options)


@dataclass
class Outcome:
    first_word: float = inf
    is_right: bool = False
    was_shown: bool = False
    calls: int = 0
    rounds: int = 0
    results_lag: float | None = None


def sidelight(web, now, question, pack_only=False):
    return search(web, now, SearchRequest(question, private=True, pack_only=pack_only))


async def attempt(method, model, engine, question):
    """The models are loaded, and no page or result is remembered from the question before."""
    outcome, text, searches, model.calls = Outcome(), "", len(engine.requests), 0
    async with aclosing(Shelf()) as shelf, aclosing(Web(shelf, model)) as web:
        now, start, pack_at = settings.load(), time.perf_counter(), inf
        with suppress(NothingFoundError):
            async for event in method(web, now, question["question"]):
                match event:
                    case Results() if outcome.results_lag is None:
                        outcome.results_lag = time.perf_counter() - engine.replies_at[-1]
                    case Sources():
                        pack_at = time.perf_counter() - start
                        outcome.was_shown = is_right(" ".join(each.text for each in event.pack.passages), question)
                    case Shown():
                        outcome.was_shown = is_right(event.text, question)
                    case Text() if (text := text + event.text).strip():
                        outcome.first_word = min(outcome.first_word, time.perf_counter() - start)
    # The page's own sentence, which Sidelight adds to an uncited answer, is not the model's answer.
    outcome.is_right = is_right(text.partition("\n\nThe page says:")[0], question)
    outcome.calls, outcome.rounds = model.calls, len(engine.requests) - searches
    outcome.first_word = outcome.first_word if text else pack_at
    return outcome


async def measure(methods, engine, questions, pack_only):
    """Methods take turns on each question, so that a change in the machine's speed meets them all."""
    outcomes = {name: [] for name in methods}
    async with aclosing(CountingModel()) as model:
        await (model.rankers.relevance("", []) if pack_only else load_models(model, settings.load()))
        async with aclosing(Shelf()) as shelf, aclosing(Web(shelf, model)) as web:
            async for _ in sidelight(
                web, settings.load(), engine.listings[0].page.title, pack_only=True
            ):  # loads the readers
                pass
        for n, question in enumerate(questions, start=1):
            for name, method in methods.items():
                outcomes[name].append(each := await attempt(method, model, engine, question))
                told = f"{each.first_word:.1f} s, {each.calls} calls, {each.rounds} rounds"
                told += ", answer shown" * each.was_shown + ", right" * each.is_right
                print(f"{n}/{len(questions)} {name}: {told}", file=sys.stderr, flush=True)
    return outcomes


def report(outcomes, pack_only):
    waited_for = "Pack" if pack_only else "First word"
    print(f"| Method | {waited_for}, median | Right | Answer shown to the model | Model calls, median and most |")
    print("|---|---|---|---|---|")
    for name, runs in outcomes.items():
        right = "not run" if pack_only else f"{sum(each.is_right for each in runs)} of {len(runs)}"
        wait, calls = median(each.first_word for each in runs), [each.calls for each in runs]
        shown = f"{sum(each.was_shown for each in runs)} of {len(runs)}"
        print(f"| {name} | {wait:.1f} s | {right} | {shown} | {median(calls):g}, {max(calls)} |")
    ours = outcomes["Sidelight"]
    lags = [each.results_lag * 1000 for each in ours if each.results_lag is not None]
    print(f"\nFrom the back end's reply to the results: median {median(lags):.0f} ms, longest {max(lags):.0f} ms.")
    calls = [each.calls for each in ours if each.rounds == 1]
    print(f"One round settled {len(calls)} of {len(ours)} questions, with at most {max(calls, default=0)} model calls.")


def main():
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("count", type=int, nargs="?", default=12)
    parser.add_argument("--pack", action="store_true")
    arguments = parser.parse_args()
    questions = questions_in(arguments.folder)
    random.Random(2).shuffle(questions)
    methods = {"Sidelight": partial(sidelight, pack_only=arguments.pack)}
    if not arguments.pack:
        methods |= {"WebSearcher": web_searcher, "Web-LLM-Assistant": web_llm_assistant}
    with scratch_home(), small_web(arguments.folder / "docs") as engine:
        settings.store("search.searxng_url", engine.url)
        settings.store("fetch.allow_private", "true")
        settings.store("model.max_tokens", str(ANSWER_TOKENS))
        report(asyncio.run(measure(methods, engine, questions[: arguments.count], arguments.pack)), arguments.pack)


if __name__ == "__main__":
    main()
