"""An answer as the terminal shows it."""

from collections.abc import AsyncGenerator

from native_host.cli.progress import showing_progress
from native_host.jobs.events import AnswerEvent
from native_host.jobs.results import Answer, place_of
from ocr.text import one_line


async def print_answer(
    events: AsyncGenerator[AnswerEvent], *, quiet: bool = False, prefix: str | None = "--"
) -> Answer:
    answer = Answer()
    try:
        async for event in showing_progress(events):
            added = answer.add(event)
            if not quiet:
                print(added, end="", flush=True)
    finally:
        if answer.text and not quiet:
            print()
    if not quiet and (notes := _notes(answer, prefix)):
        print(f"\n{notes}", flush=True)
    return answer


def _notes(answer: Answer, prefix: str | None) -> str:
    """`prefix` is how this front end's options begin; None where it cannot answer again in another way."""
    several = len({passage.source for passage in answer.pack.passages}) > 1
    lines = []
    for citation in sorted(answer.citations, key=lambda each: each.n):
        page = place_of(citation.sentence.block)["page_label"]
        place = ", ".join(
            filter(None, [one_line(answer.source_of(citation)) if several else "", f"page {page}" if page else ""])
        )
        lines.append(f"[{citation.n}] “{citation.sentence.text}”" + (f" ({place})" if place else ""))
    if answer.unsupported:
        lines.append("[?] No passage confirms all of this.")
    if answer.background and not answer.pack.passages:
        lines.append("No source was used: this is the model's own knowledge.")
    elif answer.background:
        lines.append("What has no citation is background, from the model's own knowledge.")
    if answer.not_found and prefix:
        lines.append(f"Try {prefix}anyway for the model's own knowledge, or {prefix}everything to have it read all.")
    if answer.done.cut_short:
        lines.append("The answer was cut short: it reached model.max_tokens, or began to repeat itself.")
    share = "all" if answer.pack.coverage >= 1 else f"{min(max(answer.pack.coverage, 0.01), 0.99):.0%}"
    return "\n".join(
        lines + [f"The model saw {share} of the text."] * (answer.seen_by_model and bool(answer.pack.passages))
    )
