"""Sidelight beside a re-creation of the usual method: the page's first 4,028 characters, on the same model.

Usage: python -m benchmarks.answers FOLDER [COUNT]
FOLDER holds docs/NAME.txt and questions.jsonl, whose lines have "doc", "question", "answers" and "lang".
"""

import asyncio
import json
import random
import re
import sys
import time
from contextlib import aclosing
from pathlib import Path
from statistics import median

from benchmarks.common import scratch_home
from native_host import settings
from native_host.jobs.ask import ask
from native_host.jobs.events import Claim, Text
from native_host.jobs.read import Shelf, load_source
from native_host.llm.model import Model
from native_host.llm.prompts import question_messages
from native_host.source import ReadOptions

HEAD_CHARS = 4028


async def head_of_page(model, path, question):
    messages = question_messages(path.stem, [path.read_text("utf-8")[:HEAD_CHARS]], question, [], "")
    async for event in model.generate(settings.load().model, messages):
        yield Text(event) if isinstance(event, str) else event


async def whole_page(model, path, question):
    opened = await Shelf().open(await load_source(str(path)), ReadOptions(), settings.load())
    async for event in ask(opened.subject, model, settings.load(), question):
        yield event


def spaced(text):
    return " ".join(["", *re.findall(r"\w+", text.lower()), ""])


async def measure(name, method, folder, questions):
    waits, outcomes = [], []
    async with aclosing(Model()) as model:
        async for _ in model.generate(settings.load().model, [{"role": "user", "content": "Hi"}]):
            pass
        for question in questions:
            start, text, cited = time.perf_counter(), "", False
            async for event in method(model, folder / "docs" / f"{question['doc']}.txt", question["question"]):
                if isinstance(event, Text):
                    waits += [time.perf_counter() - start] * (not text)
                    text += event.text
                cited |= isinstance(event, Claim) and bool(event.citations)
            outcomes.append((any(spaced(each) in spaced(text) for each in question["answers"] if each != "."), cited))
    right = sum(is_right for is_right, _ in outcomes)
    print(
        f"| {name} | {median(waits):.1f} s | {right} of {len(questions)} | {outcomes.count((True, True))} |", flush=True
    )


def main():
    folder, count = Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 100
    lines = map(json.loads, (folder / "questions.jsonl").read_text("utf-8").splitlines())
    questions = [each for each in lines if each["answers"] and each["lang"] == "en"]
    questions = random.Random(2).sample(questions, count)
    print("| Method | First word, median | Right | Right and cited |\n|---|---|---|---|")
    with scratch_home():
        for name, method in (("Head of the page", head_of_page), ("Sidelight", whole_page)):
            asyncio.run(measure(name, method, folder, questions))


if __name__ == "__main__":
    main()
