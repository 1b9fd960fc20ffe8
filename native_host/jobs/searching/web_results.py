"""What a web job's steps add up to, and their JSON."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from typing import Any

from native_host.jobs.searching import search_events as events


@dataclass(kw_only=True)
class WebRecord:
    rounds: list[dict[str, Any]] = field(default_factory=list)
    fetches: dict[str, events.Fetch] = field(default_factory=dict)
    sources: dict[str, events.WebSource] = field(default_factory=dict)
    shortfall: str = ""

    def keep(self, event: events.WebEvent) -> None:
        match event:
            case events.Searching(query=query):
                self.rounds.append({"query": query.text, "time_range": query.time_range, "author": event.author})
                self.rounds[-1] |= {"backend": None, "results": []}
            case events.Results():
                results = [asdict(hit) | {"published": hit.published or None} for hit in event.hits]
                self.rounds[-1] |= {"backend": event.backend, "results": results}
            case events.Fetch():
                self.fetches[event.url] = event
            case events.Consulted():
                self.sources = {source.url: source for source in event.sources}
            case events.Shortfall():
                self.shortfall = event.message

    def listed(self, answer: dict[str, Any]) -> Iterator[tuple[str, events.WebSource, str]]:
        """Each cited source with its marks and the link to its first passage; with no citation, each one shown."""
        result, groups = self.as_json(answer), defaultdict(list)
        for each in sorted(result["citations"] or result["evidence"], key=lambda each: each["n"]):
            groups[each["source"]].append(each)
        for url, passages in groups.items():
            yield "".join(dict.fromkeys(f"[{each['n']}]" for each in passages)), self.sources[url], passages[0]["link"]

    def as_json(self, answer: dict[str, Any]) -> dict[str, Any]:
        for each in (*answer["evidence"], *answer["citations"]):
            source = self.sources[each["source"]]
            each |= {"title": source.title, "published": source.published or None}
            each["link"] = source.link_to(each.get("quote") or each["text"], each["page"])
        fetches = [
            {key: value for key, value in asdict(each).items() if key != "key"} for each in self.fetches.values()
        ]
        return answer | {"shortfall": self.shortfall, "rounds": self.rounds, "fetches": fetches}
