"""What a web job's steps add up to, and their JSON."""

from dataclasses import asdict, dataclass, field
from typing import Any

from native_host.jobs import search_events as events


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

    @staticmethod
    def by_source(passages: list[dict[str, Any]]) -> dict[str, list[dict[str, Any]]]:
        """Evidence or citations from `as_json`, in the order of their numbers."""
        groups: dict[str, list[dict[str, Any]]] = {}
        for each in sorted(passages, key=lambda each: each["n"]):
            groups.setdefault(each["source"], []).append(each)
        return groups

    def as_json(self, answer: dict[str, Any]) -> dict[str, Any]:
        for each in (*answer["evidence"], *answer["citations"]):
            source = self.sources[each["source"]]
            each |= {"title": source.title, "published": source.published or None}
            each["link"] = source.link_to(each.get("quote") or each["text"], each["page"])
        fetches = [
            {key: value for key, value in asdict(each).items() if key != "key"} for each in self.fetches.values()
        ]
        return answer | {"shortfall": self.shortfall, "rounds": self.rounds, "fetches": fetches}
