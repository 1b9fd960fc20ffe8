"""The other sites that kept addresses led to, so that deleting a site finds what came from it."""

from collections.abc import Sequence
from sqlite3 import Connection

from native_host.document import Document
from native_host.source_names import address_of, host_of, is_on


def note(database: Connection, document: Document) -> None:
    if (host := host_of(document.final_url)) not in ("", host_of(document.source)):
        database.execute("INSERT OR IGNORE INTO redirects VALUES (?, ?)", [address_of(document.source), host])


def leading_to(database: Connection, sites: Sequence[str]) -> set[str]:
    return {address for address, host in database.execute("SELECT * FROM redirects") if is_on(f"//{host}", sites)}


def drop_unused(database: Connection) -> None:
    kept = "SELECT address FROM documents UNION SELECT address FROM turn_sources"
    database.execute(f"DELETE FROM redirects WHERE address NOT IN ({kept})")
