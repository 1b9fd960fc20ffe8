"""Child process: converts a BERT-like ranking model from safetensors to an 8-bit ONNX graph, without torch.

The graph takes one text's word vectors. It gives a cross-encoder's score, or else the mean of its token vectors.
"""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from gguf.utility import SafetensorsLocal
from numpy.typing import NDArray
from onnx import helper, numpy_helper

from native_host.llm.convert import as_float32
from native_host.llm.convertible import PIECES_FILE, WORD_VECTORS_FILE
from native_host.system.stdio import Parent

# Seven bits: with eight, sums overflow on processors that have AVX2 but not VNNI.
_LARGEST_WEIGHT = 63
_FUSED = "com.microsoft"
_OPSETS = [helper.make_opsetid("", 18), helper.make_opsetid(_FUSED, 1)]


class _Graph:
    def __init__(self, weights: dict[str, NDArray[np.float32]], config: dict[str, Any]) -> None:
        self._weights, self._config = weights, config
        self._nodes: list[onnx.NodeProto] = []
        self._constants: list[onnx.TensorProto] = []

    def build(self) -> onnx.ModelProto:
        is_cross_encoder = "classifier.dense.weight" in self._weights
        # RoBERTa counts positions from just after its padding token.
        first = self._config["pad_token_id"] + 1 if "roberta" in self._config["model_type"] else 0
        places = self._weights["embeddings.position_embeddings.weight"][first:]
        places = places + self._weights["embeddings.token_type_embeddings.weight"][0]
        length = self._node("Shape", "words", start=1, end=2)
        state = self._add_and_norm("words", self._node("Slice", places, np.array([0]), length), "embeddings")
        for layer in range(self._config["num_hidden_layers"]):
            state = self._layer(state, f"encoder.layer.{layer}")
        if is_cross_encoder:
            hidden = self._linear(self._node("Gather", state, np.array(0), axis=1), "classifier.dense")
            result = self._linear(self._node("Tanh", hidden), "classifier.out_proj")
        else:
            result = self._node("LpNormalization", self._node("ReduceMean", state, np.array([1]), keepdims=0))
        words = helper.make_tensor_value_info("words", onnx.TensorProto.FLOAT, [1, "n", self._config["hidden_size"]])
        output = helper.make_tensor_value_info(result, onnx.TensorProto.FLOAT, None)
        graph = helper.make_graph(self._nodes, "encoder", [words], [output], self._constants)
        return helper.make_model(graph, opset_imports=_OPSETS, ir_version=8)

    def _layer(self, state: str, name: str) -> str:
        parts = [self._linear(state, f"{name}.attention.self.{part}") for part in ("query", "key", "value")]
        heads = self._config["num_attention_heads"]
        attended = self._node("MultiHeadAttention", *parts, domain=_FUSED, num_heads=heads)
        attended = self._linear(attended, f"{name}.attention.output.dense")
        state = self._add_and_norm(attended, state, f"{name}.attention.output")
        wide = self._node("Gelu", self._linear(state, f"{name}.intermediate.dense"), domain=_FUSED)
        return self._add_and_norm(self._linear(wide, f"{name}.output.dense"), state, f"{name}.output")

    def _linear(self, source: str, name: str) -> str:
        weight = self._weights[f"{name}.weight"].T
        scale = np.abs(weight).max(axis=0) / _LARGEST_WEIGHT
        rounded = np.round(weight / scale).astype(np.int8)
        bias = self._weights[f"{name}.bias"]
        return self._node("DynamicQuantizeMatMul", source, rounded, scale, "", bias, domain=_FUSED)

    def _add_and_norm(self, first: str, second: str, name: str) -> str:
        gain, bias = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        epsilon = self._config["layer_norm_eps"]
        return self._node("SkipLayerNormalization", first, second, gain, bias, domain=_FUSED, epsilon=epsilon)

    def _node(self, operator: str, *inputs: str | NDArray[Any], **attributes: Any) -> str:
        names = [each if isinstance(each, str) else self._constant(each) for each in inputs]
        output = f"value{len(self._nodes)}"
        self._nodes.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def _constant(self, values: NDArray[Any]) -> str:
        self._constants.append(numpy_helper.from_array(values, f"constant{len(self._constants)}"))
        return self._constants[-1].name


def convert(source: Path, target: Path) -> None:
    weights = {
        name.removeprefix("roberta."): as_float32(tensor)
        for name, tensor in SafetensorsLocal(source / "model.safetensors").tensors.items()
        if not name.endswith("position_ids")
    }
    # Four fifths of the model. In a file of their own, only the rows that are used come into memory.
    np.save(target.with_name(WORD_VECTORS_FILE), weights["embeddings.word_embeddings.weight"].astype(np.float16))
    shutil.copyfile(source / PIECES_FILE, target.with_name(PIECES_FILE))
    target.write_bytes(_Graph(weights, json.loads((source / "config.json").read_bytes())).build().SerializeToString())


if __name__ == "__main__":
    parent = Parent()
    convert(Path(parent.request["source"]), Path(parent.request["target"]))
    parent.reply("done")
