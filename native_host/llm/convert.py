"""Child process: converts SmolLM2, the RoBERTa checker or granite-docling from safetensors to GGUF, without torch."""

import json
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
_UNQUANTISED = ("position_embd", "token_types", "cls", "v.position_embd")
_PROJECTOR_TENSORS = ("model.vision_model.", "model.connector.")


def convert(source: Path, target: Path, projector: Path) -> Iterator[float]:
    """Yields the share of the work done. Only a vision model has a projector."""
    config, tokenizer, tokenizer_settings = read_descriptions(source)
    text = config.get("text_config", config)
    architecture = gguf.MODEL_ARCH.LLAMA if text["model_type"] == "llama" else gguf.MODEL_ARCH.BERT
    outputs = [_Output(target, architecture, text)]
    writer = outputs[0].writer
    _describe_network(writer, text)
    _describe_tokenizer(writer, text, tokenizer)
    if config["model_type"] == "roberta":
        _describe_roberta(writer, text)
    elif config["model_type"] == "llama":
        _describe_llama(writer, text, "smollm", tokenizer_settings["chat_template"])
    else:
        _describe_llama(writer, text, "granite-docling", (source / "chat_template.jinja").read_text("utf-8"))
        outputs.append(_Output(projector, gguf.MODEL_ARCH.MMPROJ, config["vision_config"]))
        _describe_projector(outputs[1].writer, config, json.loads((source / "preprocessor_config.json").read_bytes()))
    tensors = [each for file in sorted(source.glob("*.safetensors")) for each in SafetensorsLocal(file).tensors.items()]
    for done, (name, tensor) in enumerate(tensors):
        yield done / len(tensors)
        if name.startswith(_PROJECTOR_TENSORS):
            outputs[1].add(name, as_float32(tensor))
        elif not name.endswith("position_ids"):  # a range of integers, not weights
            plain_name = name.removeprefix("roberta.").replace("text_model.", "")
            outputs[0].add(plain_name, _for_llama_cpp(name, as_float32(tensor), text))
    for output in outputs:
        output.write()


class _Output:
    """One GGUF file, in Q8_0."""

    def __init__(self, file: Path, architecture: gguf.MODEL_ARCH, config: dict[str, Any]) -> None:
        self.writer = gguf.GGUFWriter(file, gguf.MODEL_ARCH_NAMES[architecture])
        self.writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
        self.writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
        self._names = gguf.get_tensor_name_map(architecture, config["num_hidden_layers"])

    def add(self, name: str, weights: NDArray[np.float32]) -> None:
        if not (new_name := self._names.get_name(name, try_suffixes=(".weight", ".bias"))):
            raise ValueError(f"unknown tensor {name}")
        if weights.ndim == 2 and not new_name.startswith(_UNQUANTISED):
            self.writer.add_tensor(new_name, gguf.quantize(weights, _Q8_0), raw_dtype=_Q8_0)
        else:
            self.writer.add_tensor(new_name, weights)

    def write(self) -> None:
        self.writer.write_header_to_file()
        self.writer.write_kv_data_to_file()
        self.writer.write_tensors_to_file()
        self.writer.close()


def as_float32(tensor: LocalTensor) -> NDArray[np.float32]:
    return np.array(gguf.dequantize(tensor.mmap_bytes(), _STORED_AS[tensor.dtype]), np.float32).reshape(tensor.shape)


def _for_llama_cpp(name: str, weights: NDArray[np.float32], config: dict[str, Any]) -> NDArray[np.float32]:
    layer = name.split(".")[-2]
    if layer == "position_embeddings":  # RoBERTa counts positions from just after its padding token
        return weights[config["pad_token_id"] + 1 :]
    if layer == "out_proj":  # the server gives one score for a pair of texts
        return weights[[config["label2id"]["entailment"]]]
    if layer in ("q_proj", "k_proj"):
        # Transformers rotates row i of a head with row i + half; llama.cpp rotates neighbouring rows.
        heads = config["num_attention_heads" if layer == "q_proj" else "num_key_value_heads"]
        return weights[np.arange(len(weights)).reshape(heads, 2, -1).transpose(0, 2, 1).ravel()]
    return weights


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_vocab_size(config["vocab_size"])


def _describe_llama(writer: gguf.GGUFWriter, config: dict[str, Any], splitting: str, chat_template: str) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_tokenizer_pre(splitting)
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat_template)


def _describe_roberta(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_context_length(config["max_position_embeddings"] - config["pad_token_id"] - 1)
    writer.add_layer_norm_eps(config["layer_norm_eps"])
    writer.add_causal_attention(False)
    writer.add_pooling_type(gguf.PoolingType.RANK)
    writer.add_classifier_output_labels(["entailment"])
    writer.add_token_type_count(config["type_vocab_size"])
    writer.add_tokenizer_pre("roberta-bpe")
    writer.add_add_bos_token(True)
    writer.add_add_eos_token(True)
    writer.add_add_sep_token(True)
    writer.add_sep_token_id(config["eos_token_id"])


def _describe_projector(writer: gguf.GGUFWriter, config: dict[str, Any], preprocessing: dict[str, Any]) -> None:
    """Names no size to enlarge pictures to, so that a picture's own size sets how many tiles it costs."""
    vision = config["vision_config"]
    writer.add_clip_has_vision_encoder(True)
    writer.add_clip_projector_type(gguf.VisionProjectorType.IDEFICS3)
    writer.add_vision_block_count(vision["num_hidden_layers"])
    writer.add_vision_embedding_length(vision["hidden_size"])
    writer.add_vision_feed_forward_length(vision["intermediate_size"])
    writer.add_vision_head_count(vision["num_attention_heads"])
    writer.add_vision_attention_layernorm_eps(vision["layer_norm_eps"])
    writer.add_vision_use_gelu(True)
    writer.add_vision_image_size(vision["image_size"])
    writer.add_vision_patch_size(vision["patch_size"])
    writer.add_vision_projection_dim(config["text_config"]["hidden_size"])
    writer.add_vision_projector_scale_factor(config["scale_factor"])
    writer.add_vision_image_mean(preprocessing["image_mean"])
    writer.add_vision_image_std(preprocessing["image_std"])


def _describe_tokenizer(writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any]) -> None:
    added = {token["id"]: token["content"] for token in tokenizer["added_tokens"]}
    by_id = {number: text for text, number in tokenizer["model"]["vocab"].items()} | added
    numbers = range(config["vocab_size"])
    writer.add_tokenizer_model("gpt2")
    writer.add_token_list([by_id[number] for number in numbers])
    writer.add_token_types([gguf.TokenType.CONTROL if n in added else gguf.TokenType.NORMAL for n in numbers])
    writer.add_token_merges(
        [pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]]
    )
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])


if __name__ == "__main__":
    parent = Parent()
    for share in convert(*(Path(parent.request[name]) for name in ("source", "target", "projector"))):
        parent.reply(share)
    parent.reply("done")
