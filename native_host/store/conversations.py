"""Conversations and their turns."""

from collections.abc import Iterable
from dataclasses import dataclass
from sqlite3 import Connection

import msgspec

from native_host.errors import StoreError, UnknownConversationError
from native_host.store.records import Conversation, TurnRecord

_LISTED = """
SELECT conversations.id, address, title, max(time), count(*),
    (SELECT question FROM turns WHERE conversation = conversations.id ORDER BY number LIMIT 1)
FROM conversations JOIN turns ON conversation = conversations.id
WHERE ?1 IS NULL OR address = ?1
GROUP BY conversations.id
HAVING NOT EXISTS (
    SELECT 1 FROM json_each(?2) AS word
    WHERE NOT EXISTS (SELECT 1 FROM turns WHERE conversation = conversations.id AND instr(searched, word.value))
)
ORDER BY max(number) DESC LIMIT ?3 OFFSET ?4
"""


@dataclass(frozen=True, slots=True)
class Listed:
    id: str
    address: str
    title: str
    time: float
    turns: int
    question: str | None
    """The first."""


def add_turn(database: Connection, conversation: str, address: str, title: str, turn: TurnRecord) -> None:
    """A turn whose id is there already takes the place of that one and of all after it."""
    drop_turns(database, conversation, turn.id)
    database.execute("INSERT OR IGNORE INTO conversations VALUES (?, ?, ?)", [conversation, address, title])
    texts = [address, title, turn.question or "", turn.selection, turn.answer]
    texts += [f"{quote.title} {quote.excerpt.text}" for quote in turn.citations]
    record = msgspec.json.encode(turn).decode()
    number = database.execute(
        "INSERT INTO turns VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
        [conversation, turn.id, turn.time, turn.scope, turn.question, "\n".join(texts).casefold(), record],
    ).lastrowid
    sources = [(number, each.address, each.fingerprint) for each in turn.sources]
    database.executemany("INSERT OR IGNORE INTO turn_sources VALUES (?, ?, ?)", sources)


def listed(
    database: Connection, search: str = "", address: str | None = None, limit: int = -1, offset: int = 0
) -> list[Listed]:
    """Newest first. Each word of `search` must occur somewhere in the conversation."""
    words = msgspec.json.encode(search.casefold().split()).decode()
    return [Listed(*row) for row in database.execute(_LISTED, [address, words, limit, offset])]


def load(database: Connection, conversation: str) -> Conversation:
    address, title = _heading(database, conversation)
    records = database.execute("SELECT record FROM turns WHERE conversation = ? ORDER BY number", [conversation])
    try:
        turns = [msgspec.json.decode(record, type=TurnRecord) for (record,) in records]
    except msgspec.DecodeError as error:
        raise StoreError(f"The conversation {conversation} is damaged ({error}), and can only be deleted.") from error
    return Conversation(conversation, address, title, turns)


def drop_turns(database: Connection, conversation: str, first: str, *, only: bool = False) -> None:
    first_number = "SELECT number FROM turns WHERE conversation = ?1 AND id = ?2"
    query = f"DELETE FROM turns WHERE conversation = ?1 AND number {'=' if only else '>='} ({first_number})"
    if database.execute(query, [conversation, first]).rowcount:
        _drop_empty(database)


def addresses(database: Connection) -> set[str]:
    """Of every page that a conversation belongs to or draws on."""
    query = "SELECT address FROM conversations UNION SELECT address FROM turn_sources"
    return {address for (address,) in database.execute(query) if address}


def subjects(database: Connection) -> set[str]:
    """The addresses that a question or a summary was about."""
    query = "SELECT DISTINCT address FROM turn_sources JOIN turns ON turn = number WHERE scope = 'page'"
    return {address for (address,) in database.execute(query)}


def fingerprints(database: Connection, address: str) -> set[str]:
    return {each for (each,) in database.execute("SELECT fingerprint FROM turn_sources WHERE address = ?", [address])}


def count(database: Connection) -> int:
    return int(database.execute("SELECT count(*) FROM conversations").fetchone()[0])


def delete(database: Connection, conversation: str) -> list[tuple[str, str]]:
    """Returns the address and fingerprint of each source that it drew on."""
    _heading(database, conversation)
    query = "SELECT address, fingerprint FROM turn_sources JOIN turns ON turn = number WHERE conversation = ?"
    sources = database.execute(query, [conversation]).fetchall()
    database.execute("DELETE FROM conversations WHERE id = ?", [conversation])
    return sources


def delete_about(database: Connection, pages: Iterable[str]) -> None:
    """The pages' own conversations, and the turns of others that draw on them."""
    for address in pages:
        database.execute("DELETE FROM conversations WHERE address = ?", [address])
        drawing_on = "SELECT turn FROM turn_sources WHERE address = ?"
        database.execute(f"DELETE FROM turns WHERE number IN ({drawing_on})", [address])
    _drop_empty(database)


def delete_all(database: Connection) -> None:
    database.execute("DELETE FROM conversations")


def _heading(database: Connection, conversation: str) -> tuple[str, str]:
    if not (row := database.execute("SELECT * FROM conversations WHERE id = ?", [conversation]).fetchone()):
        raise UnknownConversationError(f"There is no conversation {conversation}. `sidelight history` lists them.")
    return row["address"], row["title"]


def _drop_empty(database: Connection) -> None:
    database.execute("DELETE FROM conversations WHERE id NOT IN (SELECT conversation FROM turns)")
