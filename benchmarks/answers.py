"""Sidelight beside re-creations of the usual methods, on the same model. Writes the table and chart in docs/.

Usage: python -m benchmarks.answers FOLDER [COUNT] [--no-write]
FOLDER holds docs/NAME.txt or .html, and questions.jsonl, whose lines have "doc", "question", "answers", "set", "lang".
"""

import asyncio
import random
import re
import sys
from contextlib import aclosing
from pathlib import Path
from statistics import mean, median

from benchmarks import baselines
from benchmarks.baselines import Outcome
from benchmarks.chart import bar_chart
from benchmarks.common import is_right, questions_in, scratch_home
from benchmarks.panel_timing import panel_waits
from native_host import settings
from native_host.document import to_markdown
from native_host.jobs.answering.answer import Answering
from native_host.jobs.answering.ask import ask
from native_host.jobs.answering.prepare import load_models, prepare
from native_host.jobs.answering.question import Question
from native_host.jobs.answering.summarize import summarize
from native_host.jobs.events import Claim, Done, NotFound, Text
from native_host.jobs.read import Shelf
from native_host.llm.model import Model
from native_host.retrieval.parts.outline import sections
from native_host.source import ReadOptions, Source

DOCS = Path(__file__).parents[1] / "docs"
SEED, PANEL_QUESTIONS, SUMMARY_WORDS = 11, 20, 10_000


async def job_for(model, path):
    opened = await Shelf().open(Source(path.name, path.read_bytes()), ReadOptions(), settings.load())
    return Answering(opened.subject, model, settings.load())


async def outcome_of(events, cited=None):
    outcome = Outcome()
    async for event in events:
        outcome.text += event.text if isinstance(event, Text) else ""
        outcome.refused |= isinstance(event, NotFound)
        if isinstance(event, Claim) and event.citations:
            outcome.cited = True
            if cited is not None:
                cited.update(each.sentence for each in event.citations)
        if isinstance(event, Done):
            outcome.first_word_s, outcome.total_s = event.first_token_s, event.total_s
    return outcome


async def compare_answers(model, questions, everything):
    """Each method takes a document's questions in a row. Every second one is followed by another set's question."""
    results = {name: [] for name in ("none", "head", "first head", "ours", "off topic")}
    chance = random.Random(SEED)
    for path in dict.fromkeys(each["path"] for each in questions):
        own, job = [each for each in questions if each["path"] == path], await job_for(model, path)
        document = job.subject.documents[0]
        text = to_markdown(document.blocks)
        heads = [await baselines.head_of_page(model, document.title, text, each["question"]) for each in own]
        results["head"] += heads
        results["first head"].append(heads[0])
        results["none"] += [await baselines.no_document(model, each["question"]) for each in own]
        await prepare(job)
        for each in own:
            results["ours"].append(await outcome_of(ask(job, Question(each["question"]))))
            if len(results["ours"]) % 2:
                foreign = chance.choice([other for other in everything if other["set"] != each["set"]])
                results["off topic"].append(await outcome_of(ask(job, Question(foreign["question"]))))
        print(f"{len(results['ours'])} of {len(questions)}", file=sys.stderr)
    return results


async def compare_summaries(model, paths):
    """On the document nearest to 10,000 words among those with several sections."""
    jobs = [await job_for(model, path) for path in paths]
    jobs = [job for job in jobs if len(sections(await job.subject.index())) >= 5] or jobs
    texts = {to_markdown(job.subject.documents[0].blocks): job for job in jobs}
    text = min(texts, key=lambda each: abs(len(each.split()) - SUMMARY_WORDS))
    cited, index = set(), await texts[text].subject.index()
    ours = await outcome_of(summarize(texts[text]), cited)
    titled = [each for each in sections(index) if each.title]
    covered = sum(any(cited.intersection(passage.sentences) for passage in each.passages) for each in titled)
    theirs = await baselines.summary_of_all(model, index.title, text)
    return len(text.split()), theirs.total_s, ours.total_s, f"{covered} of {len(titled)}"


async def compare(questions, everything):
    async with aclosing(Model()) as model:
        await load_models(model, settings.load())
        summaries = await compare_summaries(model, dict.fromkeys(each["path"] for each in everything))
        print(f"Summaries: {summaries}", file=sys.stderr)
        return await compare_answers(model, questions, everything), summaries


def report(questions, answers, summaries, waits):
    def right(name, needs_citation=False):
        pairs = zip(answers[name], questions, strict=True)
        return sum(is_right(each.text, question) and each.cited >= needs_citation for each, question in pairs)

    def length(name):
        return f"{mean(len(each.text) for each in answers[name]):.0f}"

    def refused(name):
        return f"{sum(each.refused for each in answers[name])} of {len(answers[name])}"

    own_words = (each.text.partition("\n\nThe page says: ")[0] for each in answers["ours"])
    head = median(each.first_word_s for each in answers["first head"])
    passage, word = map(median, zip(*waits, strict=True))
    words, their_summary, our_summary, covered = summaries
    rows = [
        ("Measure", "No document", "Usual method", "Sidelight"),
        ("---",) * 4,
        (f"Right answers, of {len(questions)}", right("none"), right("head"), right("ours")),
        ("Right in the model's own words", "", "", sum(map(is_right, own_words, questions))),
        ("Right and cited", "", "", right("ours", needs_citation=True)),
        ("Characters in an answer, mean", length("none"), length("head"), length("ours")),
        ("First word, median", "", f"{head:.2f} s", f"{word:.2f} s: {head / word:.1f} times sooner"),
        ("Best passage on screen, median", "", "", f"{passage * 1000:.0f} ms"),
        ("Off-topic questions refused", "", "", refused("off topic")),
        ("Answerable questions refused", "", "", refused("ours")),
        (
            f"Summary of {words:,} words",
            "",
            f"{their_summary:.0f} s",
            f"{our_summary:.1f} s: {their_summary / our_summary:.1f} times sooner",
        ),
        ("Sections with a cited point", "", "", covered),
    ]
    names = {"none": "No document", "head": "Head of the page", "ours": "Sidelight"}
    chart = {
        f"Right answers, of {len(questions)}": [
            (label, right(name), str(right(name))) for name, label in names.items()
        ],
        "Wait for the first word": [("Head of the page", head, f"{head:.1f} s"), ("Sidelight", word, f"{word:.1f} s")],
        f"Wait for a summary of {words:,} words": [
            ("Model reads it all", their_summary, f"{their_summary:.0f} s"),
            ("Sidelight", our_summary, f"{our_summary:.0f} s"),
        ],
    }
    return "\n".join(f"| {' | '.join(map(str, row))} |" for row in rows), bar_chart(chart)


def main():
    folder, *count = (each for each in sys.argv[1:] if each != "--no-write")
    everything = questions_in(Path(folder))
    sample = random.Random(SEED).sample(everything, int(count[0]) if count else 100)
    questions = sorted(sample, key=lambda each: each["doc"])
    with scratch_home() as home:
        one_a_page = list({each["doc"]: each for each in sample}.values())[:PANEL_QUESTIONS]
        waits = panel_waits(one_a_page, home / "profile")
        print(f"Panel: {[round(median(each), 2) for each in zip(*waits, strict=True)]}", file=sys.stderr)
        table, chart = report(questions, *asyncio.run(compare(questions, everything)), waits)
    print(table)
    if "--no-write" not in sys.argv:
        (DOCS / "answers.svg").write_text(chart)
        page = (DOCS / "benchmarks.md").read_text("utf-8")
        (DOCS / "benchmarks.md").write_text(re.sub(r"\| Measure \| No document .*(\n\|.*)+", table, page), "utf-8")


if __name__ == "__main__":
    main()
