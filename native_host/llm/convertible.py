"""Which safetensors repositories `convert` can handle, judged before their weights are downloaded."""

import json
from pathlib import Path
from typing import Any

from native_host.errors import ModelUnavailableError

DESCRIPTION_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json")
VISION_FILES = ("chat_template.jinja", "preprocessor_config.json")
PIECES_FILE = "sentencepiece.bpe.model"
WORD_VECTORS_FILE = "words.npy"
ENCODER_FILES = ("config.json", PIECES_FILE)


def read_descriptions(folder: Path) -> list[dict[str, Any]]:
    return [json.loads((folder / name).read_bytes()) for name in DESCRIPTION_FILES]


def check_convertible(name: str, folder: Path, *, has_weights: bool) -> None:
    try:
        if has_weights and _is_supported(*read_descriptions(folder)):
            return
    except (FileNotFoundError, KeyError, TypeError, ValueError):
        pass
    raise ModelUnavailableError(
        f"{name} has no GGUF file, and Sidelight converts only SmolLM2 chat models. Name a GGUF repository."
    )


def _is_supported(config: dict[str, Any], tokenizer: dict[str, Any], settings: dict[str, Any]) -> bool:
    if config["model_type"] == "roberta":
        return "entailment" in config["label2id"]
    steps = [step["type"] for step in tokenizer["pre_tokenizer"]["pretokenizers"]]
    is_plain_llama = config["model_type"] == "llama" and not config.get("rope_scaling")
    return is_plain_llama and steps == ["Digits", "ByteLevel"] and "chat_template" in settings
