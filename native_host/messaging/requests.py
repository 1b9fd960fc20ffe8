"""The requests that the extension may make."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from native_host.errors import BadRequestError
from native_host.jobs.answering.question import Mode
from native_host.jobs.answering.summary_plan import Length
from native_host.llm.prompts import Turn
from native_host.messaging.history_requests import AskLibrary, HistoryRequest, Kept
from native_host.messaging.settings_requests import SettingsRequest
from native_host.retrieval.selection import Selection
from native_host.web.search.hits import TimeRange


class Status(BaseModel):
    type: Literal["status"]


class Read(BaseModel):
    """Reads the bytes that earlier `chunk` messages with the same id brought."""

    type: Literal["read"]
    url: str
    media_type: str
    password: str | None = None
    private: bool = False
    """Nothing of it may reach the disk."""
    only_paged: bool = False
    """Refuse anything but a PDF or a picture."""
    on_screen: bool = False
    """A tab shows it, so the host may ask for screenshots instead."""


class ReadPages(BaseModel):
    type: Literal["read_pages"]
    document: str
    pages: str = ""


class ShowPages(BaseModel):
    type: Literal["show_pages"]
    document: str
    numbers: list[int] = Field(min_length=1)


class DrawPage(BaseModel):
    type: Literal["draw_page"]
    document: str
    number: int


class Export(BaseModel):
    type: Literal["export"]
    document: str
    pages: str = ""


class Summarize(Kept):
    type: Literal["summarize"]
    document: str
    also: list[str] = []
    length: Length | None = None
    language: str = Field(default="", max_length=40)


class Prepare(BaseModel):
    """With no document, it only loads the models."""

    type: Literal["prepare"]
    document: str | None = None
    also: list[str] = []
    earlier: list[Turn] = []


class Ask(Kept):
    type: Literal["ask"]
    document: str
    also: list[str] = []
    """The keys of further sources."""
    question: str
    earlier: list[Turn] = []
    selection: Selection | None = None
    mode: Mode = "auto"


class Act(Kept):
    """A selection action. There is no document where the page cannot be read."""

    type: Literal["act"]
    action: str
    question: str
    """What the turn is called."""
    selection: Selection
    document: str | None = None
    earlier: list[Turn] = []
    language: str = Field(default="", max_length=40)


class Chat(Kept):
    type: Literal["chat"]
    question: str
    earlier: list[Turn] = []


class Parse(BaseModel):
    type: Literal["parse"]
    line: str
    scope: str = "page"


class ClearCaches(BaseModel):
    type: Literal["clear_caches"]


class OpenLink(BaseModel):
    """Fetches a result or link, under the address guard."""

    type: Literal["open_link"]
    url: str
    private: bool = False


class _WebTask(Kept):
    earlier: list[Turn] = []
    trail: dict[str, Any] = {}
    """As the conversation's last `trail` reply gave it."""


class ApprovedQuery(BaseModel):
    text: str
    time_range: TimeRange = "none"


class Search(_WebTask):
    type: Literal["search"]
    question: str
    instruction: str = ""
    page_title: str = ""
    selection: str = ""
    query: ApprovedQuery | None = None
    results_url: str = ""
    """The address of an engine's page, whose HTML is the upload."""


class MoreLinks(_WebTask):
    type: Literal["more_links"]
    criteria: str = ""
    document: str | None = None
    """The open page, whose links count too."""


class Expand(_WebTask):
    type: Literal["expand"]
    request: str = ""


class GoTo(_WebTask):
    type: Literal["go_to"]
    urls: list[str]
    request: str = ""
    documents: dict[str, str] = {}
    """By URL, the keys of those that were read from tabs."""


class GetModel(BaseModel):
    type: Literal["get_model"]
    kind: Literal["chat", "vision"] = "chat"
    name: str = ""
    """This very model. One that can chat is then used."""


WebTask = Search | MoreLinks | Expand | GoTo
WebRequest = WebTask | OpenLink
Request = (
    Status
    | Read
    | ReadPages
    | ShowPages
    | DrawPage
    | Export
    | Summarize
    | Prepare
    | Ask
    | Act
    | Chat
    | Parse
    | ClearCaches
    | WebRequest
    | GetModel
    | SettingsRequest
    | HistoryRequest
    | AskLibrary
)
_REQUEST: TypeAdapter[Request] = TypeAdapter(Annotated[Request, Field(discriminator="type")])


def parse_request(message: object) -> Request:
    try:
        return _REQUEST.validate_python(message)
    except ValidationError as error:
        problem = error.errors()[0]
        raise BadRequestError(f"The host cannot use this request ({problem['type']} at {problem['loc']}).") from error
