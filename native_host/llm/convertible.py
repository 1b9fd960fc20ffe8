"""Which safetensors repositories `convert` can handle, judged before their weights are downloaded."""

import json
from pathlib import Path
from typing import Any

from native_host.errors import ModelUnavailableError

DESCRIPTION_FILES = ("config.json", "tokenizer.json", "tokenizer_config.json")


def read_descriptions(folder: Path) -> list[dict[str, Any]]:
    return [json.loads((folder / name).read_bytes()) for name in DESCRIPTION_FILES]


def check_convertible(name: str, folder: Path, *, has_weights: bool) -> None:
    try:
        config, tokenizer, settings = read_descriptions(folder)
        steps = [step["type"] for step in tokenizer["pre_tokenizer"]["pretokenizers"]]
        is_smollm = (
            config["model_type"] == "llama" and not config.get("rope_scaling") and steps == ["Digits", "ByteLevel"]
        )
        if has_weights and is_smollm and settings["chat_template"]:
            return
    except (FileNotFoundError, KeyError, TypeError, ValueError):
        pass
    raise ModelUnavailableError(
        f"{name} has no GGUF file, and Sidelight converts only SmolLM2 chat models. Name a GGUF repository."
    )
