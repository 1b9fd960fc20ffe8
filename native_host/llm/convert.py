"""Child process: converts a SmolLM2 model from safetensors to GGUF in Q8_0, without torch."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from gguf.utility import LocalTensor, SafetensorsLocal
from numpy.typing import NDArray

from native_host.llm.convertible import read_descriptions
from native_host.system.stdio import Parent

_STORED_AS = {
    "BF16": gguf.GGMLQuantizationType.BF16,
    "F16": gguf.GGMLQuantizationType.F16,
    "F32": gguf.GGMLQuantizationType.F32,
}
_Q8_0 = gguf.GGMLQuantizationType.Q8_0


def convert(source: Path, target: Path) -> Iterator[float]:
    """Yields the share of the work done."""
    config, tokenizer, tokenizer_settings = read_descriptions(source)
    writer = gguf.GGUFWriter(target, "llama")
    _describe_network(writer, config)
    _describe_tokenizer(writer, config, tokenizer)
    writer.add_chat_template(tokenizer_settings["chat_template"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    tensors = [each for file in sorted(source.glob("*.safetensors")) for each in SafetensorsLocal(file).tensors.items()]
    for done, (name, tensor) in enumerate(tensors):
        yield done / len(tensors)
        weights = _as_float32(tensor)
        if count := heads.get(name.split(".")[-2]):
            weights = _interleave_rotary_halves(weights, count)
        if not (new_name := names.get_name(name, try_suffixes=(".weight", ".bias"))):
            raise ValueError(f"unknown tensor {name}")
        if weights.ndim == 2:
            writer.add_tensor(new_name, gguf.quantize(weights, _Q8_0), raw_dtype=_Q8_0)
        else:
            writer.add_tensor(new_name, weights)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _as_float32(tensor: LocalTensor) -> NDArray[np.float32]:
    return np.array(gguf.dequantize(tensor.mmap_bytes(), _STORED_AS[tensor.dtype]), np.float32).reshape(tensor.shape)


def _interleave_rotary_halves(weights: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """Transformers rotates row i of a head with row i + half; llama.cpp rotates neighbouring rows."""
    rows = np.arange(len(weights)).reshape(heads, 2, -1)
    return weights[rows.transpose(0, 2, 1).ravel()]


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_vocab_size(config["vocab_size"])


def _describe_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any]) -> None:
    added = {token["id"]: token["content"] for token in tokenizer["added_tokens"]}
    by_id = {number: text for text, number in tokenizer["model"]["vocab"].items()} | added
    numbers = range(config["vocab_size"])
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list([by_id[number] for number in numbers])
    writer.add_token_types([gguf.TokenType.CONTROL if n in added else gguf.TokenType.NORMAL for n in numbers])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


if __name__ == "__main__":
    parent = Parent()
    for share in convert(Path(parent.request["source"]), Path(parent.request["target"])):
        parent.reply(share)
    parent.reply("done")
