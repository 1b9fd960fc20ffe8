"""Estimates tokens without a tokenizer. It errs high, because some servers cut a long prompt silently."""

import re

_PIECE = re.compile(r"[A-Za-z][a-z]{0,4}|[!-~\n]")


def estimate_tokens(text: str) -> int:
    other_bytes = len(text.encode(errors="replace")) - len(text.encode("ascii", "ignore"))
    return len(_PIECE.findall(text)) + other_bytes
