"""Plans a summary: what the model reads, in how many calls, and which parts each call must cover."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from native_host.jobs.answering.answer import Answering
from native_host.llm.prompts import Prompt, summary_request
from native_host.retrieval.index import Index
from native_host.retrieval.pack import Pack
from native_host.retrieval.parts.outline import Section
from native_host.retrieval.summary_pack import TYPICAL_SENTENCE, sentences_by_part, summary_pack, summary_parts

Length = Literal["line", "points", "sections", "everything"]

_FEWEST_POINTS, _MOST_POINTS = 3, 16
_MOST_SECTIONS = 30
_SENTENCES_READ_OF_A_SECTION, _POINTS_ON_A_SECTION = 5, 2
# A weak model retells its input from the top and stops, so the choosing is done for it.
_SENTENCES_FOR_WEAK_MODEL = 6


@dataclass(frozen=True, slots=True)
class Plan:
    index: Index
    prompt: Prompt
    pack: Pack
    calls: Sequence[tuple[Pack, Sequence[Section]]]
    is_one_line: bool = False


def plan_summary(job: Answering, index: Index, length: Length, language: str) -> Plan:
    sections = summary_parts(index, _MOST_SECTIONS)
    if length in ("sections", "everything"):
        prompt = Prompt(summary_request(_POINTS_ON_A_SECTION, language))
        return _by_section(job, index, prompt, sections, reads_all=length == "everything")
    parts = summary_parts(index, 1 if length == "line" else _MOST_POINTS)
    prompt = Prompt(summary_request(1 if length == "line" else max(len(parts), _FEWEST_POINTS), language))
    budget = job.budget(index.title, prompt)
    if not job.settings.pack.max_chars:  # no section is left out to save a second
        budget = replace(budget, chars=max(budget.chars, len(sections) * TYPICAL_SENTENCE * 3 // 2))
    most = max(len(sections), _SENTENCES_FOR_WEAK_MODEL) if job.model_is_weak else budget.chars
    pack = summary_pack(index, budget, most)
    return Plan(index, prompt, pack, [(pack, parts)], length == "line")


def _by_section(job: Answering, index: Index, prompt: Prompt, parts: list[Section], *, reads_all: bool) -> Plan:
    if reads_all:
        runs = [(each, run) for each in parts for run in job.runs(index, prompt, each.passages)]
        parts = [Section(each.title * (run[0].position == each.passages[0].position), tuple(run)) for each, run in runs]
        chosen = [run for _, run in runs]
    else:
        most = _POINTS_ON_A_SECTION if job.model_is_weak else _SENTENCES_READ_OF_A_SECTION
        chosen = sentences_by_part(index, parts, job.budget(index.title, prompt), most)
    whole, packs = Pack.in_runs(index, chosen)
    return Plan(index, prompt, whole, [(pack, [part]) for pack, part in zip(packs, parts, strict=True)])
