"""The requests about conversations and the library."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from native_host.llm.prompts import Turn

Id = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{1,64}$")]


class Kept(BaseModel):
    """Any request whose answer is a turn of a conversation."""

    conversation: Id | None = None
    turn: Id | None = None
    address: str = ""
    title: str = ""
    private: bool = False


class AskLibrary(Kept):
    type: Literal["ask_library"]
    question: str
    earlier: list[Turn] = []


class Listing(BaseModel):
    type: Literal["list_conversations", "list_library"]
    search: str = ""
    limit: int = Field(default=50, ge=1, le=10**6)
    offset: int = Field(default=0, ge=0, le=10**9)


class LatestConversation(BaseModel):
    type: Literal["latest_conversation"]
    address: str


class OneConversation(BaseModel):
    type: Literal["load_conversation", "export_conversation", "kept_turns"]
    conversation: Id
    elsewhere: bool = False
    """No tab shows its page, so every quote needs a link."""


class TextDigest(BaseModel):
    type: Literal["text_digest"]
    document: str


class NeverKeep(BaseModel):
    type: Literal["never_keep"]
    address: str


class DropTurns(BaseModel):
    type: Literal["drop_turns"]
    conversation: Id
    turn: Id
    only: bool = False


class DeleteConversation(BaseModel):
    type: Literal["delete_conversation"]
    conversation: Id
    keep_library: bool = False


class DeleteSource(BaseModel):
    type: Literal["delete_page", "delete_site"]
    address: str


class DeleteHistory(BaseModel):
    type: Literal["delete_history"]
    keep_library: bool = False


HistoryRequest = (
    Listing
    | LatestConversation
    | OneConversation
    | DropTurns
    | DeleteConversation
    | DeleteSource
    | DeleteHistory
    | TextDigest
    | NeverKeep
)
