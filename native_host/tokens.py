"""Estimates tokens without a tokenizer. It errs high, because some servers cut a long prompt silently."""

import re
from collections.abc import Iterable

_PIECE = re.compile(r"[A-Za-z][a-z]{0,4}|[!-~\n]")
_TEMPLATE_TOKENS_PER_MESSAGE = 12


def estimate_tokens(text: str) -> int:
    other_bytes = len(text.encode(errors="replace")) - len(text.encode("ascii", "ignore"))
    return len(_PIECE.findall(text)) + other_bytes


def estimate_prompt_tokens(messages: Iterable[str]) -> int:
    return sum(estimate_tokens(each) + _TEMPLATE_TOKENS_PER_MESSAGE for each in messages)
