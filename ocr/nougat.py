"""Nougat through transformers. Only a process of its own should import this: torch is slow to load and hard to stop."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch
from PIL import Image
from transformers import AutoTokenizer, NougatImageProcessorPil, VisionEncoderDecoderModel


class NoGpuError(Exception):
    pass


class Nougat:
    def __init__(self, folder: Path, device: str, precision: str, threads: int) -> None:
        """`device` is auto, cpu or gpu, and `precision` auto, half or full."""
        torch.set_num_threads(threads)
        gpu = None if device == "cpu" else torch.accelerator.current_accelerator(check_available=True)
        if device == "gpu" and gpu is None:
            raise NoGpuError
        half = precision == "half" or (precision == "auto" and gpu is not None)
        # The weights were trained in bfloat16.
        number_type = torch.bfloat16 if half else torch.float32
        self._pictures = NougatImageProcessorPil.from_pretrained(folder, local_files_only=True)
        self._tokenizer = AutoTokenizer.from_pretrained(folder, local_files_only=True)
        model = VisionEncoderDecoderModel.from_pretrained(folder, dtype=number_type, local_files_only=True)
        self._model = model.to(gpu or "cpu").eval()

    def transcribe(self, png: bytes, write: Callable[[str], None]) -> bool:
        """Writes the page's Markdown as it comes. False if it reached the longest that Nougat can write."""
        pixels = self._pictures(Image.open(io.BytesIO(png)).convert("RGB"), return_tensors="pt").pixel_values
        tokens = self._model.generate(
            pixels.to(self._model.device, self._model.dtype),
            max_length=self._model.config.decoder.max_position_embeddings,
            do_sample=False,
            suppress_tokens=[self._tokenizer.unk_token_id],
            forced_eos_token_id=None,
            streamer=_Streamer(self._tokenizer, write),
        )
        return bool(tokens[0, -1] == self._tokenizer.eos_token_id)


class _Streamer:
    """The library's own holds text back until a space comes, which in a loop may be never."""

    def __init__(self, tokenizer: Any, write: Callable[[str], None]) -> None:
        self._tokenizer, self._write = tokenizer, write
        self._held: list[int] = []

    def put(self, tokens: Any) -> None:
        self._held += tokens.flatten().tolist()
        text = self._tokenizer.decode(self._held, skip_special_tokens=True, clean_up_tokenization_spaces=False)
        if not text.endswith("\N{REPLACEMENT CHARACTER}"):  # else the rest of the character is still to come
            self._held = []
            self._write(text)

    def end(self) -> None:
        pass
