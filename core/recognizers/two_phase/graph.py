"""Builds the tuned DeBERTa encoder as an ONNX graph, straight from its weights.

Against an export from PyTorch, this needs no PyTorch, projects the relative positions once instead of for every
pair, and runs the last layer only on the subwords that are scored. A test holds it equal to the PyTorch network.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import ModelProto, NodeProto, TensorProto, helper, numpy_helper

from .encoder import HEADS, WIDTH

LAYERS = 12
MEANING_LAYERS = (2, 5)  # whose outputs serve to pair tuples
LOCAL_LAYER = 5  # whose output the second word head reads
BLOCK = 256
Array = NDArray[Any]


class _Graph:
    def __init__(self, base: Mapping[str, Array], tuned: Mapping[str, Array], quantize: bool) -> None:
        self.weights = {**base, **{name: value.astype(np.float32) for name, value in tuned.items()}}
        self.quantize = quantize
        self.nodes: list[NodeProto] = []
        self.constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: str | Array | list[int], name: str = "", **attributes: Any) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self.constants.append(numpy_helper.from_array(np.asarray(value), f"c{len(self.constants)}"))
            names.append(value if isinstance(value, str) else self.constants[-1].name)
        name = name or f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [name], **attributes))
        return name

    def merged(self, name: str) -> tuple[Array, Array]:
        weight = self.weights[f"{name}.weight"]
        if f"{name}.lora_A.weight" in self.weights:
            weight = weight + self.weights[f"{name}.lora_B.weight"] @ self.weights[f"{name}.lora_A.weight"]
        return weight, self.weights[f"{name}.bias"]

    def exact(self, x: str, weight: Array, bias: Array, name: str = "") -> str:
        return self.op("Gemm", x, weight, bias, transB=1, name=name)

    def linear(self, x: str, weight: Array, bias: Array) -> str:
        """In 8-bit integers, scaled block by block: with one scale, a few large inputs drown the rest."""
        if not self.quantize:
            return self.exact(x, weight, bias)
        blocks = weight.reshape(len(weight), -1, BLOCK)
        scales = np.abs(blocks).max(axis=2) / 127
        whole = (np.rint(blocks / scales[..., None]) + 128).astype(np.uint8)
        shape: dict[str, Any] = {"N": len(weight), "K": weight.shape[1], "bits": 8, "block_size": BLOCK}
        return self.op("MatMulNBits", x, whole, scales, "", "", bias, domain="com.microsoft", accuracy_level=4, **shape)

    def norm(self, x: str, name: str) -> str:
        scale, bias = self.weights[f"{name}.LayerNorm.weight"], self.weights[f"{name}.LayerNorm.bias"]
        return self.op("LayerNormalization", x, scale, bias, epsilon=1e-7)

    def attention(self, x: str, name: str, positions: Array) -> str:
        (wq, bq), (wk, bk), (wv, bv) = (self.merged(f"{name}.{part}_proj") for part in ("query", "key", "value"))
        scale = np.float32((3 * WIDTH // HEADS) ** -0.5)
        wq, bq = wq * scale, bq * scale
        together = self.linear(x, np.concatenate([wq, wk, wv]), np.concatenate([bq, bk, bv]))
        by_head = self.op("Transpose", self.op("Reshape", together, [0, 3, HEADS, -1]), perm=[1, 2, 0, 3])
        query, key, value = (self.op("Gather", by_head, np.array(i)) for i in range(3))
        position_query, position_key = (
            self.op(
                "Slice", (positions @ w.T + b).reshape(len(positions), HEADS, -1).swapaxes(0, 1), "low", "high", [1]
            )
            for w, b in ((wq, bq), (wk, bk))
        )

        def dot(left: str, right: str) -> str:
            return self.op("FusedMatMul", left, right, domain="com.microsoft", transB=1)

        scores = self.op(
            "Sum",
            dot(query, key),
            self.op("GatherElements", dot(query, position_key), "distances", axis=2),
            self.op("GatherElements", dot(position_query, key), "distances", axis=1),
        )
        context = self.op("MatMul", self.op("Softmax", scores), value)
        return self.op("Reshape", self.op("Transpose", context, perm=[1, 0, 2]), [0, WIDTH])


def build_graph(base: Mapping[str, Array], tuned: Mapping[str, Array], *, quantize: bool = True) -> ModelProto:
    graph = _Graph(base, tuned, quantize)
    op, linear, merged = graph.op, graph.linear, graph.merged
    table = base["deberta.encoder.rel_embeddings.weight"]
    positions = (table - table.mean(1, keepdims=True)) / np.sqrt(table.var(1, keepdims=True) + 1e-7)
    positions = positions * base["deberta.encoder.LayerNorm.weight"] + base["deberta.encoder.LayerNorm.bias"]

    x = op("Add", graph.norm("embeddings", "deberta.embeddings"), op("Gather", graph.weights["match.weight"], "match"))
    outputs = []
    for n in range(LAYERS):
        layer = f"deberta.encoder.layer.{n}"
        context = graph.attention(x, f"{layer}.attention.self", positions)
        if n == LAYERS - 1:
            x, context = op("Gather", x, "scored"), op("Gather", context, "scored")
        x = op("Add", x, linear(context, *merged(f"{layer}.attention.output.dense")))
        x = graph.norm(x, f"{layer}.attention.output")
        inner = op("Gelu", linear(x, *merged(f"{layer}.intermediate.dense")))
        x = graph.norm(op("Add", x, linear(inner, *merged(f"{layer}.output.dense"))), f"{layer}.output")
        outputs.append(x)
    op("Concat", "embeddings", *(outputs[n] for n in MEANING_LAYERS), axis=1, name="meanings")
    heads = (("word_head", x), ("local_head", op("Gather", outputs[LOCAL_LAYER], "scored")))
    votes = [graph.exact(op("Gelu", graph.exact(y, *merged(f"{h}.1"))), *merged(f"{h}.3")) for h, y in heads]
    op("Mean", *votes, name="words")
    pooled = op("Gelu", graph.exact(op("Gather", x, [0]), *merged("pooler.dense")))
    graph.exact(pooled, *merged("pair_head"), name="pair")

    inputs = [helper.make_tensor_value_info("embeddings", TensorProto.FLOAT, ["length", WIDTH])]
    shapes: dict[str, list[str | int]] = {
        "match": ["length"], "scored": ["count"], "distances": [HEADS, "length", "length"], "low": [1], "high": [1],
    }  # fmt: skip
    inputs += [helper.make_tensor_value_info(name, TensorProto.INT64, shape) for name, shape in shapes.items()]
    results = [helper.make_tensor_value_info(name, TensorProto.FLOAT, None) for name in ("words", "pair", "meanings")]
    opsets = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
    whole = helper.make_graph(graph.nodes, "encoder", inputs, results, graph.constants)
    return helper.make_model(whole, opset_imports=opsets, ir_version=10)
