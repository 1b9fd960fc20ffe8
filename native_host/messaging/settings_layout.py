"""Where the settings page puts each setting, and what it calls it.

A setting that is not named here is shown all the same, in its section's group and under its own name.
"""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Group:
    title: str
    common: dict[str, str] = field(default_factory=dict)
    rare: dict[str, str] = field(default_factory=dict)
    """These are folded away."""


GROUPS = {
    "model": Group(
        "Model",
        {"model.url": "Server address", "model.api_key": "Server key", "model.remote_name": "Model on the server"},
        {
            "model.name": "Local model",
            "model.runtime": "Runtime",
            "model.context_size": "Context size",
            "model.threads": "Threads",
            "model.gpu_layers": "GPU layers",
            "model.idle_seconds": "Unload when idle (seconds)",
            "discovery.ports": "Ports to look for servers on",
        },
    ),
    "answer": Group(
        "Answers",
        {"answer.language": "Answer language", "answer.summary": "Summary", "model.max_tokens": "Longest answer"},
        {
            "pack.max_chars": "Text shown to the model",
            "model.thinking": "Think first",
            "model.temperature": "Temperature",
            "model.top_p": "Top-p",
            "model.top_k": "Top-k",
            "model.repeat_penalty": "Repeat penalty",
        },
    ),
    "prompts": Group("Prompts", {"prompts.own": "Your prompts", "prompts.translate_into": "Translate into"}),
    "search": Group(
        "Search",
        {
            "search.enabled": "Search the web",
            "search.searxng_url": "SearXNG address",
            "search.backends": "Back ends",
            "search.safe_search": "Safe search",
            "search.language": "Language of results",
        },
        {
            "search.region": "Region",
            "search.trigger": "Search trigger",
            "search.trigger_anywhere": "Trigger anywhere in a message",
            "search.depth": "What is read",
            "search.results": "Results per search",
            "search.pages": "Pages per round",
            "search.rounds": "Rounds",
            "search.rewrite": "Rewrite the query",
            "search.ranking": "Choosing results",
            "search.query_chars": "Longest query (characters)",
            "search.page_chars": "Text per page (characters)",
            "search.timeout_seconds": "Wait for results (seconds)",
            "search.read_seconds": "Wait for pages (seconds)",
            "search.duckduckgo_url": "DuckDuckGo address",
            "search.browser_url": "Engine for blocked searches",
        },
    ),
    "fetch": Group(
        "Fetching",
        {"fetch.render": "Run pages' scripts", "fetch.obey_robots": "Obey robots.txt", "fetch.proxy": "Proxy"},
        {
            "fetch.timeout_seconds": "Wait for a page (seconds)",
            "fetch.render_seconds": "Wait for scripts (seconds)",
            "fetch.max_megabytes": "Largest page (MB)",
            "fetch.max_redirects": "Most redirects",
            "fetch.headers": "Request headers",
            "fetch.engine": "Fetch with",
            "fetch.jina_url": "Jina Reader address",
            "fetch.jina_api_key": "Jina Reader key",
            "fetch.chrome_path": "Chrome program",
            "fetch.own_chrome_url": "Your Chrome's debugging address",
            "fetch.ocr_everything": "Read web pages as PDFs",
        },
    ),
    "ocr": Group(
        "OCR",
        {"ocr.languages": "Languages of scans"},
        {
            "ocr.vision_url": "Vision server address",
            "ocr.vision_api_key": "Vision server key",
            "ocr.vision_remote_name": "Model on the vision server",
            "ocr.nougat_size": "Nougat size",
            "ocr.device": "Nougat device",
            "ocr.precision": "Nougat precision",
        },
    ),
    "privacy": Group(
        "Privacy",
        {
            "history.enabled": "Keep conversations",
            "library.enabled": "Keep a library",
            "library.max_megabytes": "Size of the library (MB)",
            "privacy.never_keep": "Sites never to keep",
            "fetch.allow_private": "Allow private addresses",
            "cache.max_megabytes": "Cache of PDF pages (MB)",
        },
        {
            "fetch.cache_megabytes": "Cache of web pages (MB)",
            "fetch.cache_minutes": "Keep web pages (minutes)",
            "search.cache_seconds": "Keep search results (seconds)",
        },
    ),
}
