"""Lets a cache tell a damaged entry from a sound one. Neither SQLite nor a plain file would notice."""

from zlib import crc32

_LENGTH = 4


def with_checksum(data: bytes) -> bytes:
    return _checksum(data) + data


def if_intact(stored: object) -> bytes | None:
    if isinstance(stored, bytes) and stored[:_LENGTH] == _checksum(data := stored[_LENGTH:]):
        return data
    return None


def _checksum(data: bytes) -> bytes:
    return crc32(data, 1).to_bytes(_LENGTH)  # begun at 0, it would pass four zero bytes
