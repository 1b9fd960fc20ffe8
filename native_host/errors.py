"""One class per failure. The message names the cause and the remedy; docs/errors.md lists them."""

import errno
import logging

FREE_SPACE = "Free some disk space, then try again."
MAKE_WRITABLE = "Check the permissions of the file and its folder."
_REMEDIES = dict.fromkeys((errno.ENOSPC, errno.EDQUOT, errno.EFBIG), FREE_SPACE) | dict.fromkeys(
    (errno.EACCES, errno.EPERM, errno.EROFS), MAKE_WRITABLE
)


class SidelightError(Exception):
    code = "failed"


class SettingsError(SidelightError):
    code = "bad_setting"


class BadRequestError(SidelightError):
    code = "bad_request"


class FileError(SidelightError):
    code = "file_error"


class FetchError(SidelightError):
    code = "fetch_failed"


class FetchTimeoutError(FetchError):
    code = "fetch_timeout"


class RobotsError(FetchError):
    code = "robots_refused"


class PrivateAddressError(FetchError):
    code = "private_address"


class RenderError(FetchError):
    code = "render_failed"


class UnsupportedSourceError(SidelightError):
    code = "unsupported_source"


class TooLargeError(SidelightError):
    code = "too_large"


class NoTextError(SidelightError):
    code = "no_text"


class PdfFailedError(SidelightError):
    def __init__(self, message: str, code: str = "bad_pdf") -> None:
        super().__init__(message)
        self.code = code


class PageRangeError(SidelightError):
    code = "bad_page_range"


class UnknownDocumentError(SidelightError):
    code = "unknown_document"


class NoModelError(SidelightError):
    code = "no_model"


class ModelUnavailableError(SidelightError):
    code = "model_unavailable"


class DownloadError(SidelightError):
    code = "download_failed"


class ModelLoadError(SidelightError):
    code = "model_load_failed"


class MissingLibraryError(ModelLoadError):
    """No other model would load either."""


class ModelServerError(SidelightError):
    code = "model_server_failed"


class ContextError(SidelightError):
    code = "context_too_small"


class ServerContextError(ContextError):
    """The server holds less than `model.context_size`."""


class SearchError(SidelightError):
    code = "search_failed"


class SearchOffError(SearchError):
    code = "search_off"


class SearchSetupError(SearchError):
    code = "search_misconfigured"


class SearchBlockedError(SearchError):
    code = "search_blocked"

    def __init__(self, message: str, query: str, browser_url: str) -> None:
        super().__init__(message)
        self.query, self.browser_url = query, browser_url


class NothingFoundError(SearchError):
    code = "nothing_found"


class StoreError(SidelightError):
    code = "store_failed"


class DamagedStoreError(StoreError):
    code = "store_damaged"


class NewerStoreError(StoreError):
    code = "store_too_new"


class UnknownConversationError(SidelightError):
    code = "unknown_conversation"


class LibraryOffError(SidelightError):
    code = "library_off"


def as_reported(error: Exception) -> SidelightError:
    """What a front end tells the user about any exception."""
    if isinstance(error, SidelightError):
        return error
    if isinstance(error, OSError) and error.strerror:
        cause = f"{error.strerror}: {error.filename}" if error.filename else error.strerror
        return FileError(f"{cause}. {_REMEDIES.get(error.errno or 0, '')}".strip())
    logging.getLogger(__name__).error("Unexpected failure", exc_info=error)
    return SidelightError(f"Sidelight hit a bug ({type(error).__name__}). Try again, or run `sidelight doctor`.")
