"""Reads a request's body, within limits. Nothing of it goes to disk."""

from typing import TypeVar

from aiohttp import BodyPartReader, web
from aiohttp.helpers import parse_mimetype
from aiohttp.http import HttpProcessingError
from pydantic import BaseModel, ValidationError

from native_host.errors import BadRequestError, TooLargeError
from native_host.service.failures import RefusedError
from native_host.source import MAX_BYTES, Source
from ocr.text import one_line

Body = TypeVar("Body", bound=BaseModel)

_MAX_TEXT_BYTES = 4 * 2**20
_CHUNK = 2**18
_UNREADABLE = (ValueError, RuntimeError, AssertionError, HttpProcessingError, web.RequestPayloadError)


async def read_body(request: web.Request, shape: type[Body]) -> tuple[Body, Source | None]:
    """JSON, or a form with the upload in `file`."""
    try:
        if request.content_type == "application/json":
            return shape.model_validate_json(await _read_json(request)), None
        if request.content_type == "multipart/form-data":
            fields, upload = await _read_form(request)
            return shape.model_validate(fields), upload
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(map(str, first["loc"])) or "the body"
        reason = "there is no such field" if first["type"] == "extra_forbidden" else first["msg"]
        raise BadRequestError(f"Cannot use {name}: {reason.removeprefix('Value error, ')}.") from error
    except _UNREADABLE as error:
        raise BadRequestError(f"The body is not valid {request.content_type} in UTF-8.") from error
    raise RefusedError("bad_content_type", "Send `Content-Type: application/json`, or multipart/form-data.")


async def _read_json(request: web.Request) -> bytearray:
    data = bytearray()
    async for chunk in request.content.iter_chunked(_CHUNK):
        data += chunk
        _check_sizes(len(data))
    return data


async def _read_form(request: web.Request) -> tuple[dict[str, str], Source | None]:
    _check_sizes(0, (request.content_length or 0) - _MAX_TEXT_BYTES)
    fields: dict[str, str] = {}
    upload, text_size = None, 0
    async for part in await request.multipart():
        if not isinstance(part, BodyPartReader) or not (name := part.name):
            raise BadRequestError("Each part of the form needs a name.")
        if name in fields or (name == "file" and upload):
            raise BadRequestError(f"The form has more than one {name}.")
        if name == "file" and part.filename is None:
            raise BadRequestError("`file` takes a file's bytes, never its path. With curl, write `-F file=@PATH`.")
        data = bytearray()
        while chunk := await part.read_chunk(_CHUNK):
            data += chunk
            _check_sizes(*((text_size, len(data)) if name == "file" else (text_size + len(data),)))
        if name == "file":
            upload = _upload(part, bytes(data))
        else:
            fields[name], text_size = data.decode(), text_size + len(name) + len(data)
    return fields, upload


def _upload(part: BodyPartReader, data: bytes) -> Source:
    declared = part.headers.get("Content-Type", "")
    media_type = declared.partition(";")[0].strip().lower().replace("application/octet-stream", "")
    charset = parse_mimetype(declared).parameters.get("charset")
    return Source(one_line(part.filename or "") or "upload", data, media_type, charset)


def _check_sizes(text: int, file: int = 0) -> None:
    if text > _MAX_TEXT_BYTES or file > MAX_BYTES:
        raise TooLargeError(
            f"A request holds at most {_MAX_TEXT_BYTES // 2**20} MB of text and a file of {MAX_BYTES // 2**20} MB."
        )
