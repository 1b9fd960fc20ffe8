"""Child process: runs a ranking model that `convert_encoder` wrote, and remembers what it has worked out."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path
from typing import Any

from native_host.llm.convertible import PIECES_FILE, WORD_VECTORS_FILE
from native_host.llm.priority import lower_priority
from native_host.system.stdio import Parent
from ocr.inference import open_network

# XLM-RoBERTa's numbers for these. Every other piece has SentencePiece's number plus one.
_START, _END, _UNKNOWN = 0, 2, 3
_LONGEST_QUERY, _LONGEST_TEXT = 64, 256
_KEPT_SCORES, _KEPT_VECTORS = 1000, 30_000


class Encoder:
    def __init__(self, file: Path, threads: int) -> None:
        import numpy as np
        import sentencepiece

        # A thread for each text scales better than several for one.
        self._network, self._threads = open_network(str(file), 1), ThreadPoolExecutor(threads)
        self._pieces = sentencepiece.SentencePieceProcessor(model_proto=file.with_name(PIECES_FILE).read_bytes())
        self._word_vectors = np.load(file.with_name(WORD_VECTORS_FILE), mmap_mode="r")
        self._run = lru_cache(_KEPT_SCORES)(self._output)
        self._vectors: dict[int, Any] = {}

    def relevance(self, texts: Sequence[str], query: str) -> list[float]:
        return list(self._threads.map(lambda text: float(self._run(text, query)[0]), texts))

    def embed(self, texts: Sequence[str]) -> bool:
        new = [text for text in texts if hash(text) not in self._vectors]
        self._vectors.update(zip(map(hash, new), self._threads.map(self._output, new), strict=True))
        while len(self._vectors) > _KEPT_VECTORS:
            del self._vectors[next(iter(self._vectors))]
        return True

    def similarity(self, texts: Sequence[str], query: str) -> list[float | None]:
        wanted, vectors = self._run(query), map(self._vectors.get, map(hash, texts))
        return [None if vector is None else float(vector @ wanted) for vector in vectors]

    def _output(self, text: str, query: str | None = None) -> Any:
        numbers = [*self._numbers(text)[:_LONGEST_TEXT], _END]
        if query is not None:
            numbers = [*self._numbers(query)[-_LONGEST_QUERY:], _END, _END, *numbers]
        words = self._word_vectors[[[_START, *numbers]]].astype("float32")
        return self._network.run(None, {"words": words})[0][0].copy()

    def _numbers(self, text: str) -> list[int]:
        return [number + 1 if number else _UNKNOWN for number in self._pieces.encode(text)]


def serve(parent: Parent) -> None:
    if parent.request["background"]:
        lower_priority()
    encoder = Encoder(Path(parent.request["file"]), parent.request["threads"])
    parent.reply("ready")
    while True:
        parent.await_request()
        parent.reply(getattr(encoder, parent.request.pop("task"))(**parent.request))


if __name__ == "__main__":
    serve(Parent())
