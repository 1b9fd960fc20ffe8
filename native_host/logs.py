"""What goes to standard error when something is logged or nothing catches an exception. It never quotes a page."""

import logging
import sys
import threading
import traceback


def start() -> None:
    handler, log = logging.StreamHandler(), logging.getLogger(__name__)
    handler.setFormatter(_WithoutContent())
    logging.basicConfig(handlers=[handler])
    logging.captureWarnings(True)
    sys.excepthook = lambda _kind, error, _traceback: log.error("Unexpected failure", exc_info=error)
    threading.excepthook = lambda ended: log.error("Unexpected failure in a thread", exc_info=ended.exc_value)


class _WithoutContent(logging.Formatter):
    """An exception's message, and whatever a library logs, may quote a page, a request or a key."""

    def format(self, record: logging.LogRecord) -> str:
        is_own = record.name.startswith("native_host.")
        line = f"{record.name}: {record.getMessage() if is_own else f'{record.levelname} in {record.funcName}'}"
        if record.exc_info and record.exc_info[0]:
            frames = traceback.extract_tb(record.exc_info[2])
            line += f": {record.exc_info[0].__name__}" + "".join(f"\n  at {at.filename}:{at.lineno}" for at in frames)
        return line
