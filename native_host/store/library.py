"""The library's documents, as passages with a full-text index of their terms."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple, dataclass
from itertools import accumulate
from sqlite3 import Connection

import msgspec

from native_host.store.records import Excerpt

_COLUMNS = "address, title, published, fingerprint, digest, unread_pages, chars, bytes, time, terms_version"
_BYTES_FOR_A_ROW = 70
# Scoring is what a search spends its time on, so this bounds the time whatever the library's size.
_MOST_SCORED = 20_000
_MOST_TERMS = 24
_BEST_CONSIDERED = 400
_BEST = """
WITH scored AS MATERIALIZED (
    SELECT rowid, bm25(passage_terms) AS score FROM passage_terms(?) ORDER BY rowid DESC LIMIT ?
)
SELECT id, document FROM (SELECT * FROM scored ORDER BY score LIMIT ?) AS best JOIN passages ON id = best.rowid
ORDER BY score
"""


@dataclass(frozen=True, slots=True)
class Entry:
    address: str
    title: str
    published: str
    fingerprint: str
    digest: str
    unread_pages: int
    chars: int
    bytes: int
    time: float
    terms_version: str
    """Of the rules that made its terms in the index."""


@dataclass(frozen=True, slots=True)
class Row:
    """A passage, ready to be stored."""

    blocks: str
    terms: str

    @classmethod
    def of(cls, excerpts: Sequence[Excerpt], terms: Iterable[str]) -> "Row":
        return cls(msgspec.json.encode(excerpts).decode(), " ".join(terms))

    @property
    def bytes(self) -> int:
        """An estimate: the terms are stored once as they are, and take about as much again in the index."""
        return len(self.blocks.encode()) + 2 * len(self.terms.encode()) + _BYTES_FOR_A_ROW


def entry(database: Connection, address: str) -> Entry | None:
    row = database.execute(f"SELECT {_COLUMNS} FROM documents WHERE address = ?", [address]).fetchone()
    return Entry(*row) if row else None


def entries(database: Connection) -> list[Entry]:
    """Newest first."""
    return [Entry(*row) for row in database.execute(f"SELECT {_COLUMNS} FROM documents ORDER BY time DESC, id DESC")]


def put(database: Connection, new: Entry, rows: Iterable[Row]) -> None:
    delete(database, [new.address])
    query = f"INSERT INTO documents ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
    document = database.execute(query, astuple(new)).lastrowid
    first = database.execute("SELECT coalesce(max(id), 0) + 1 FROM passages").fetchone()[0]
    numbered = list(enumerate(rows, first))
    database.executemany("INSERT INTO passages VALUES (?, ?, ?)", [(n, document, row.blocks) for n, row in numbered])
    query = "INSERT INTO passage_terms (rowid, terms) VALUES (?, ?)"
    database.executemany(query, [(n, row.terms) for n, row in numbered])


def indexed_otherwise(database: Connection, terms_version: str, most: int = -1) -> list[tuple[int, str]]:
    """The ids and titles of documents whose terms were made by other rules."""
    query = "SELECT id, title FROM documents WHERE terms_version != ? LIMIT ?"
    return database.execute(query, [terms_version, most]).fetchall()


def reindex(
    database: Connection, document: int, terms_version: str, terms_of: Callable[[int, list[Excerpt]], list[str]]
) -> None:
    """`terms_of` takes a passage's place in the document, and its excerpts."""
    passages = database.execute("SELECT id, blocks FROM passages WHERE document = ? ORDER BY id", [document])
    rows = [(" ".join(terms_of(nth, _excerpts(blocks))), n) for nth, (n, blocks) in enumerate(passages)]
    database.executemany("UPDATE passage_terms SET terms = ? WHERE rowid = ?", rows)
    database.execute("UPDATE documents SET terms_version = ? WHERE id = ?", [terms_version, document])


def touch(database: Connection, address: str, time: float) -> None:
    database.execute("UPDATE documents SET time = ? WHERE address = ?", [time, address])


def beyond(database: Connection, max_bytes: int) -> list[str]:
    """The addresses of the oldest documents, without which the rest fit."""
    sizes = "SELECT address, sum(bytes) OVER (ORDER BY time DESC, id DESC) AS total FROM documents"
    return [address for (address,) in database.execute(f"SELECT address FROM ({sizes}) WHERE total > ?", [max_bytes])]


def delete(database: Connection, addresses: Iterable[str]) -> int:
    """Their terms stay in the index's segments, unseen by a search, until `purge_index`."""
    own = "SELECT passages.id FROM passages JOIN documents ON documents.id = document WHERE address = ?"
    count = 0
    for address in addresses:
        database.execute(f"DELETE FROM passage_terms WHERE rowid IN ({own})", [address])
        count += database.execute("DELETE FROM documents WHERE address = ?", [address]).rowcount
    return count


def delete_all(database: Connection) -> int:
    # Making the table anew is far quicker than taking each row out of the index.
    (definition,) = database.execute("SELECT sql FROM sqlite_master WHERE name = 'passage_terms'").fetchone()
    database.execute("DROP TABLE passage_terms")
    database.execute(definition)
    database.execute("DELETE FROM passages")
    return database.execute("DELETE FROM documents").rowcount


def purge_index(database: Connection) -> None:
    database.execute("INSERT INTO passage_terms (passage_terms) VALUES ('optimize')")


def search(
    database: Connection, terms: Iterable[str], most: int, most_of_one: int
) -> list[tuple[Entry, list[Excerpt]]]:
    """The best passages by BM25, by document: the best document first, and its passages in their order."""
    taken: Counter[int] = Counter()
    chosen: dict[int, list[int]] = {}
    for passage, document in _best(database, terms):
        if taken[document] < most_of_one and taken.total() < most:
            taken[document] += 1
            chosen.setdefault(document, []).append(passage)
    found = []
    for document, passages in chosen.items():
        about = database.execute(f"SELECT {_COLUMNS} FROM documents WHERE id = ?", [document]).fetchone()
        excerpts: list[Excerpt] = []
        for passage in sorted(passages):
            (blocks,) = database.execute("SELECT blocks FROM passages WHERE id = ?", [passage]).fetchone()
            excerpts += _excerpts(blocks)
        if excerpts:
            found.append((Entry(*about), excerpts))
    return found


def _excerpts(blocks: str) -> list[Excerpt]:
    """None of a damaged passage, which must not stop a search of the others."""
    try:
        return msgspec.json.decode(blocks, type=list[Excerpt])
    except msgspec.DecodeError:
        return []


def _best(database: Connection, terms: Iterable[str]) -> list[tuple[int, int]]:
    """Every term counts towards the score, but only passages that hold one of the rarer terms are scored."""
    holders = {
        term: row[0]
        for term in set(terms)
        if (row := database.execute("SELECT doc FROM vocabulary WHERE term = ?", [term]).fetchone())
    }
    if not (known := sorted(holders, key=lambda term: (holders[term], term))[:_MOST_TERMS]):
        return []
    quoted = ['"{}"'.format(term.replace('"', '""')) for term in known]
    rare = sum(total <= _MOST_SCORED for total in accumulate(holders[term] for term in known))
    any_of = " OR ".join(quoted)
    if rare == len(known):
        queries = [any_of]
    elif rare:
        queries = [f"({' OR '.join(quoted[:rare])}) AND ({any_of})"]
    else:
        queries = [" AND ".join(quoted), any_of]
    results = (database.execute(_BEST, [query, _MOST_SCORED, _BEST_CONSIDERED]).fetchall() for query in queries)
    return next(filter(None, results), [])
