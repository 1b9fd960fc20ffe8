"""The one schema of settings."""

import json
import re
from typing import Annotated, Any, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator

from native_host.source_names import site_named


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, str_strip_whitespace=True)


def _api_root(url: str) -> str:
    if not url:
        return url
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.port == 0:
        raise ValueError("it must look like http://127.0.0.1:11434/v1")
    if parts.username:
        raise ValueError("put the key in model.api_key or ocr.vision_api_key, not in the address")
    return url.rstrip("/").removesuffix("/chat/completions") + ("" if parts.path.strip("/") else "/v1")


_ApiRoot = Annotated[str, AfterValidator(_api_root)]


class ModelSettings(_Section):
    name: str = Field(default="", description="The local model: a catalogue name, a hub repository or a GGUF file.")
    runtime: Literal["embedded", "llama-cpp-python"] = Field(
        default="embedded", description="`embedded` or `llama-cpp-python`."
    )
    url: _ApiRoot = Field(default="", description="An OpenAI-compatible server to use instead of the local model.")
    api_key: str = Field(default="", description="The key for `model.url`.")
    remote_name: str = Field(
        default="", description="The model to ask `model.url` for. Empty: the first that it lists."
    )
    max_tokens: int = Field(default=400, ge=1, description="The longest answer, in tokens.")
    temperature: float = Field(default=0.0, ge=0, le=2, description="Randomness; 0 always takes the likeliest word.")
    top_p: float = Field(default=0.95, gt=0, le=1, description="Sample from this share of the likeliest words.")
    top_k: int = Field(default=40, ge=0, description="Sample from this many of the likeliest words; 0 for no limit.")
    repeat_penalty: float = Field(default=1.0, gt=0, description="Above 1 discourages repeating, and quoting too.")
    thinking: bool = Field(
        default=False, description="Let a reasoning model think first, unseen. It counts towards `model.max_tokens`."
    )
    context_size: int = Field(
        default=4096, ge=512, description="Tokens that prompt and answer must fit in, on any server."
    )
    threads: int = Field(default=0, ge=0, description="CPU threads; 0 for one per physical core.")
    gpu_layers: int = Field(default=-1, ge=-1, description="Layers on the GPU; -1 for all that fit, 0 for none.")
    idle_seconds: float = Field(
        default=600, ge=0, description="Unload the local model after this long unused; 0 for never."
    )


class PackSettings(_Section):
    max_chars: int = Field(
        default=0, ge=0, description="Characters of the source shown to the model; 0 to size it by speed."
    )


class AnswerSettings(_Section):
    language: str = Field(
        default="", max_length=40, description="The language of replies. Empty: the question's; yours for summaries."
    )
    summary: Literal["line", "points", "sections"] = Field(
        default="points", description="A summary's length: `line`, `points` or `sections`."
    )


class OcrSettings(_Section):
    languages: str = Field(
        default="", description="Tesseract's languages for scans, such as `rus+eng`. Empty: chosen for each page."
    )
    vision_url: _ApiRoot = Field(
        default="", description="A server of granite-docling to use instead of the local vision model."
    )
    vision_api_key: str = Field(default="", description="The key for `ocr.vision_url`.")
    vision_remote_name: str = Field(
        default="", description="The model to ask `ocr.vision_url` for. Empty: the first that it lists."
    )
    nougat_size: Literal["small", "base"] = Field(default="small", description="Which Nougat: `small` or `base`.")
    device: Literal["auto", "cpu", "gpu"] = Field(
        default="auto", description="Where Nougat runs: `cpu`, `gpu`, or `auto` for a GPU if there is one."
    )
    precision: Literal["auto", "half", "full"] = Field(
        default="auto", description="Nougat's precision: `half`, `full`, or `auto` for half on a GPU."
    )


def _url_like(example: str, *schemes: str) -> AfterValidator:
    def check(url: str) -> str:
        parts = urlsplit(url)
        if url and (parts.scheme not in schemes or not parts.hostname or parts.port == 0):
            raise ValueError(f"it must look like {example}, with one of {', '.join(schemes)}")
        return url

    return AfterValidator(check)


_SearchAddress = Annotated[str, _url_like("https://HOST/PATH", "http", "https")]


class SearchSettings(_Section):
    enabled: bool = Field(default=True, description="False turns web search off.")
    backends: tuple[Literal["searxng", "duckduckgo"], ...] = Field(
        default=(),
        description="`searxng` and `duckduckgo`, in the order to try. Empty: SearXNG if it is set, else DuckDuckGo.",
    )
    searxng_url: _SearchAddress = Field(default="", description="Your SearXNG, such as `http://127.0.0.1:8888`.")
    duckduckgo_url: _SearchAddress = Field(
        default="https://html.duckduckgo.com/html/", min_length=1, description="DuckDuckGo's HTML results page."
    )
    browser_url: _SearchAddress = Field(
        default="https://www.google.com/search?q=%s",
        description="The engine to offer in a tab when a search is blocked; `%s` is the query.",
    )
    region: str = Field(
        default="", pattern="^([a-z]{2}-[a-z]{2,3})?$", description="DuckDuckGo's region, such as `us-en` or `de-de`."
    )
    language: str = Field(
        default="",
        pattern="^([a-z]{2,3}(-[A-Za-z]{2,4})*)?$",
        description="The language of results, such as `de`. For SearXNG it can name a region too: `de-CH`.",
    )
    safe_search: Literal["off", "moderate", "strict"] = Field(
        default="moderate", description="`off`, `moderate` or `strict`."
    )
    rewrite: Literal["auto", "always", "never"] = Field(
        default="auto", description="When the model writes the query: `always`, `never`, or `auto` where it helps."
    )
    query_chars: int = Field(default=200, ge=20, le=499, description="The longest query.")
    results: int = Field(default=10, ge=1, le=50, description="The most results taken from one search.")
    ranking: Literal["retrieval", "model"] = Field(
        default="retrieval", description="What chooses the results to read: `retrieval`, or the `model`."
    )
    depth: Literal["pages", "snippets"] = Field(
        default="pages", description="Answer from whole `pages`, or from the results' `snippets` alone."
    )
    pages: int = Field(default=4, ge=1, le=20, description="Pages read in a round, and links picked at a time.")
    page_chars: int = Field(
        default=300_000, ge=100, description="Characters of each found page that are searched for the answer."
    )
    rounds: int = Field(default=5, ge=1, le=5, description="The most searches for one question.")
    timeout_seconds: float = Field(default=10, gt=0, le=600, description="The wait for a back end.")
    read_seconds: float = Field(default=6, gt=0, le=600, description="The wait for all the pages of a round.")
    cache_seconds: float = Field(default=600, ge=0, description="How long results are kept in memory; 0 keeps none.")
    trigger: str = Field(default="???", description="Typed before a message, it searches the web. Empty: no trigger.")
    trigger_anywhere: bool = Field(default=False, description="The trigger also counts later in a message.")

    @field_validator("backends", mode="before")
    @classmethod
    def _split(cls, names: object) -> object:
        return names.lower().replace(",", " ").split() if isinstance(names, str) else names

    @field_validator("browser_url")
    @classmethod
    def _takes_a_query(cls, url: str) -> str:
        if "%s" not in url:
            raise ValueError("it needs %s where the query goes")
        return url


HEADER_LINE = re.compile(r"(?:([\w.-]+) +)?([A-Za-z0-9_-]+): *([^\x00-\x1f\x7f]+)")


class FetchSettings(_Section):
    allow_private: bool = Field(
        default=False, description="Let results and links lead to this machine and its private network."
    )
    obey_robots: bool = Field(default=True, description="Obey robots.txt for results and links.")
    timeout_seconds: float = Field(default=15, gt=0, description="The longest wait for a result or link to arrive.")
    max_megabytes: float = Field(default=20, gt=0, le=256, description="The largest result or link that is fetched.")
    max_redirects: int = Field(default=10, ge=0, description="Redirects followed for one address.")
    proxy: Annotated[str, _url_like("socks5h://127.0.0.1:9050", "http", "socks4", "socks4a", "socks5", "socks5h")] = (
        Field(default="", description="An HTTP or SOCKS proxy for pages and searches. Empty: the system's.")
    )
    headers: tuple[str, ...] = Field(
        default=(), description="Request headers, one a line: `Name: value`, or `host Name: value` for one host."
    )
    cache_minutes: float = Field(default=60, ge=0, description="How long a result or link is kept; 0 keeps none.")
    cache_megabytes: int = Field(default=100, ge=0, description="Disk space for results and links.")
    engine: Literal["direct", "jina"] = Field(
        default="direct", description="`direct`, or `jina` to have Jina Reader fetch public pages."
    )
    jina_url: Annotated[str, Field(min_length=1), _url_like("https://r.jina.ai/", "http", "https")] = Field(
        default="https://r.jina.ai/", description="Jina Reader's address."
    )
    jina_api_key: str = Field(default="", description="The key for `fetch.jina_url`.")
    render: Literal["auto", "always", "never"] = Field(
        default="auto", description="Run a page in headless Chrome: `always`, `never`, or `auto` if it is empty."
    )
    render_seconds: float = Field(default=10, gt=0, description="The longest wait for a page's scripts.")
    chrome_path: str = Field(default="", description="The Chrome that renders pages. Empty: the one installed.")
    own_chrome_url: Annotated[str, _url_like("http://127.0.0.1:9222", "http", "ws")] = Field(
        default="", description="Your Chrome in debugging mode, to open the URLs that you type on the command line."
    )
    ocr_everything: bool = Field(default=False, description="Print every web page to PDF and read that.")

    @field_validator("headers", mode="before")
    @classmethod
    def _split(cls, headers: object) -> object:
        return [line for line in headers.splitlines() if line.strip()] if isinstance(headers, str) else headers

    @field_validator("headers")
    @classmethod
    def _check(cls, headers: tuple[str, ...]) -> tuple[str, ...]:
        if not all(map(HEADER_LINE.fullmatch, headers)):
            raise ValueError("each line must look like `Name: value` or `host Name: value`")
        return headers


class CacheSettings(_Section):
    max_megabytes: int = Field(default=500, ge=0, description="Disk space for pages read from PDFs; 0 keeps none.")


class HistorySettings(_Section):
    enabled: bool = Field(default=True, description="Keep conversations on disk. False keeps no new ones.")


class LibrarySettings(_Section):
    enabled: bool = Field(default=True, description="Keep the text of what you ask about, to search it later.")
    max_megabytes: float = Field(
        default=500, gt=0, le=10**6, description="Disk space for the library; the oldest go first."
    )


class PrivacySettings(_Section):
    never_keep: tuple[Annotated[str, AfterValidator(site_named)], ...] = Field(
        default=(), description="Sites, with their subdomains, that stay out of the history, library and caches."
    )

    @field_validator("never_keep", mode="before")
    @classmethod
    def _split(cls, sites: object) -> object:
        return sites.replace(",", " ").split() if isinstance(sites, str) else sites


class DiscoverySettings(_Section):
    ports: tuple[Annotated[int, Field(ge=1, le=65535)], ...] = Field(
        default=(11434, 1234, 9931, 8080, 5000),
        description="Loopback ports where `setup` and `doctor` look for servers.",
    )

    @field_validator("ports", mode="before")
    @classmethod
    def _split(cls, ports: object) -> object:
        return ports.replace(",", " ").split() if isinstance(ports, str) else ports


class Prompt(_Section):
    name: str = Field(max_length=40, pattern=r"^[^\x00-\x1f]*$")
    text: str = Field(max_length=4000)


class PromptSettings(_Section):
    own: tuple[Prompt, ...] = Field(
        default=(),
        description="Named prompts for selections. The selection replaces `{selection}`, or else follows the text.",
    )
    translate_into: str = Field(default="", max_length=40, description="The language to translate into. Empty: yours.")

    @field_validator("own", mode="before")
    @classmethod
    def _parse(cls, prompts: object) -> object:
        if not isinstance(prompts, str):
            return prompts
        if re.match(r"\s*\[\s*[{\]]", prompts):
            return json.loads(prompts)
        lines = (line.partition(":") for line in prompts.splitlines() if line.strip())
        return [{"name": name, "text": text} for name, _, text in lines]

    @field_validator("own")
    @classmethod
    def _check(cls, prompts: tuple[Prompt, ...]) -> tuple[Prompt, ...]:
        if not all(prompt.name and prompt.text for prompt in prompts):
            raise ValueError("each prompt needs a name and a text")
        if len({prompt.name.casefold() for prompt in prompts}) < len(prompts):
            raise ValueError("two prompts have the same name")
        return prompts


class Settings(_Section):
    model: ModelSettings = ModelSettings()
    pack: PackSettings = PackSettings()
    answer: AnswerSettings = AnswerSettings()
    prompts: PromptSettings = PromptSettings()
    ocr: OcrSettings = OcrSettings()
    search: SearchSettings = SearchSettings()
    fetch: FetchSettings = FetchSettings()
    cache: CacheSettings = CacheSettings()
    history: HistorySettings = HistorySettings()
    library: LibrarySettings = LibrarySettings()
    privacy: PrivacySettings = PrivacySettings()
    discovery: DiscoverySettings = DiscoverySettings()

    def flat(self) -> dict[str, Any]:
        sections = self.model_dump(mode="json")
        return {f"{section}.{name}": value for section in sections for name, value in sections[section].items()}


def is_secret(key: str, value: object) -> bool:
    """Headers and any address may hold passwords."""
    has_login = key.endswith("url") and bool(re.search(r"://[^/]*@", str(value)))
    return has_login or key.endswith("_key") or key in ("fetch.headers", "fetch.proxy")
