"""Chrome's native-messaging frames: a 32-bit length, then that much JSON. The host and `doctor` both speak it."""

import json
import struct
from collections.abc import Iterator
from typing import Any, BinaryIO

from native_host.errors import BadRequestError

PROTOCOL = 2
_LENGTH = struct.Struct("=I")
_LONGEST_INCOMING = 64 * 2**20
# Chrome closes the port on a frame over 1 MiB. Wrapping a part at most doubles its size.
_PART_CHARS = 500_000


def read_message(stream: BinaryIO) -> dict[str, Any] | None:
    """None once the stream has ended."""
    if len(header := stream.read(_LENGTH.size)) < _LENGTH.size:
        return None
    (length,) = _LENGTH.unpack(header)
    if length > _LONGEST_INCOMING:
        raise BadRequestError("The stream does not hold native messages")
    if len(body := stream.read(length)) < length:
        return None
    try:
        return dict(json.loads(body))
    except (ValueError, TypeError) as error:
        raise BadRequestError("A message is not a JSON object") from error


def frame(message: dict[str, Any]) -> bytes:
    """One frame, or for a long message several `part` frames whose texts join to its JSON."""
    return b"".join(_LENGTH.pack(len(text)) + text.encode("ascii") for text in _texts(message))


def _texts(message: dict[str, Any]) -> Iterator[str]:
    text = json.dumps(message, allow_nan=False)  # Chrome drops a message with NaN in silence
    if len(text) <= _PART_CHARS:
        yield text
        return
    for start in range(0, len(text), _PART_CHARS):
        end = start + _PART_CHARS
        yield json.dumps({"type": "part", "text": text[start:end], "last": end >= len(text)})
