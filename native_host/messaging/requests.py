"""The requests that the extension may make."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from native_host.errors import BadRequestError
from native_host.jobs.question import Mode
from native_host.jobs.summary_plan import Length
from native_host.llm.prompts import Turn
from native_host.retrieval.selection import Selection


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


class Summarize(BaseModel):
    type: Literal["summarize"]
    document: str
    length: Length | None = None
    language: str = Field(default="", max_length=40)


class Prepare(BaseModel):
    """With no document, it only loads the models."""

    type: Literal["prepare"]
    document: str | None = None
    earlier: list[Turn] = []


class Ask(BaseModel):
    type: Literal["ask"]
    document: str
    question: str
    earlier: list[Turn] = []
    selection: Selection | None = None
    mode: Mode = "auto"


class GetModel(BaseModel):
    type: Literal["get_model"]
    kind: Literal["chat", "vision"] = "chat"


Request = Status | Read | ReadPages | ShowPages | DrawPage | Export | Summarize | Prepare | Ask | GetModel
_REQUEST: TypeAdapter[Request] = TypeAdapter(Annotated[Request, Field(discriminator="type")])


def parse_request(message: object) -> Request:
    try:
        return _REQUEST.validate_python(message)
    except ValidationError as error:
        problem = error.errors()[0]
        raise BadRequestError(f"The host cannot use this request ({problem['type']} at {problem['loc']}).") from error
