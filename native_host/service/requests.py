"""The fields of Sidelight's own endpoints."""

import json
from typing import Annotated, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, StringConstraints, field_validator, model_validator

from native_host.jobs.answering.question import Mode
from native_host.jobs.answering.summary_plan import Length
from native_host.llm.prompts import Turn
from native_host.page_ranges import parse_ranges
from native_host.source import ReadOptions
from native_host.web.search.hits import TimeRange, is_page_address
from ocr.blocks import Engine

_Words = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=20_000)]
# A form's fields are all text.
_Turns = Annotated[list[Turn], BeforeValidator(lambda turns: json.loads(turns) if isinstance(turns, str) else turns)]


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    stream: bool = False


class AboutSource(_Request):
    url: str | None = None
    password: str | None = None
    cache: bool = True
    pages: str = ""
    engine: Engine = "auto"

    @field_validator("url")
    @classmethod
    def _on_the_web(cls, url: str | None) -> str | None:
        if url is not None and not is_page_address(url):
            raise ValueError("it must be an http or https address. To read a file, upload it")
        return url

    @property
    def options(self) -> ReadOptions:
        return ReadOptions(parse_ranges(self.pages), self.password, self.cache, self.engine)


class Read(AboutSource):
    all: bool = False


class Summarize(AboutSource):
    length: Length | None = None


class Ask(AboutSource):
    question: _Words
    earlier: _Turns = []
    mode: Mode = "auto"


class Search(_Request):
    question: _Words
    earlier: _Turns = []
    query: _Words | None = None
    time_range: TimeRange = "none"
    cache: bool = True

    @model_validator(mode="after")
    def _range_has_a_query(self) -> Self:
        if self.time_range != "none" and not self.query:
            raise ValueError("`time_range` goes with `query`")
        return self


class Pack(Ask, Search):
    web: bool = False
    """Said outright, so that a forgotten source sends no question to a search engine."""
