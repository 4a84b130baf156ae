"""The DeBERTa-v3 classifier as an ONNX graph, built from its published weights.

Such models are published for PyTorch. Building the graph here spares users that dependency, and
lets the large matrices be held in eight bits. A test holds its outputs to PyTorch's.
"""

from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper


def build_graph(tensors: dict[str, np.ndarray], config: dict[str, Any]) -> bytes:
    """Inputs: `words` (a vector for each token), `buckets` (the relative positions that occur)
    and `places` (for each pair of tokens, an index into `buckets`). Output: `logits`.
    """
    return _Builder(tensors, config).build()


class _Builder:
    def __init__(self, tensors: dict[str, np.ndarray], config: dict[str, Any]) -> None:
        self.tensors, self.config = tensors, config
        self.heads = config["num_attention_heads"]
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def build(self) -> bytes:
        positions = self.weight("deberta.encoder.rel_embeddings.weight")
        positions = positions - positions.mean(-1, keepdims=True)
        positions /= np.sqrt(positions.var(-1, keepdims=True) + self.config["layer_norm_eps"])
        positions *= self.weight("deberta.encoder.LayerNorm.weight")
        positions += self.weight("deberta.encoder.LayerNorm.bias")
        places = self.op("Expand", "places", np.array([self.heads, 1, 1]))
        x = self.norm("words", "deberta.embeddings.LayerNorm")
        count = self.config["num_hidden_layers"]
        for number in range(count):
            layer = f"deberta.encoder.layer.{number}"
            attended = self.attention(x, f"{layer}.attention.self", positions, places)
            if number == count - 1:
                # The classifier reads the first token alone.
                x, attended = (self.op("Gather", v, np.array([0])) for v in (x, attended))
            x = self.residual(x, attended, f"{layer}.attention.output")
            inner = self.op("Gelu", self.dense(x, f"{layer}.intermediate.dense"))
            x = self.residual(x, inner, f"{layer}.output")
        pooled = self.op("Gelu", self.dense(x, "pooler.dense"))
        weights = self.weight("classifier.weight"), self.weight("classifier.bias")
        logits = self.op("Gemm", pooled, *weights, transB=1)
        self.nodes.append(helper.make_node("Identity", [logits], ["logits"]))
        value = helper.make_tensor_value_info
        inputs = [
            value("words", TensorProto.FLOAT, ["tokens", self.config["hidden_size"]]),
            value("buckets", TensorProto.INT32, ["buckets"]),
            value("places", TensorProto.INT32, ["tokens", "tokens"]),
        ]
        outputs = [value("logits", TensorProto.FLOAT, None)]
        graph = helper.make_graph(self.nodes, "deberta", inputs, outputs, self.constants)
        versions = [helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)]
        return bytes(
            helper.make_model(graph, opset_imports=versions, ir_version=9).SerializeToString()
        )

    def attention(self, x: str, name: str, positions: np.ndarray, places: str) -> str:
        """Each score adds three products: word by word, word by position, position by word."""
        size = self.config["hidden_size"] // self.heads
        scale = np.float32((3 * size) ** -0.5)

        def of_words(part: str, order: list[int]) -> str:
            projected = self.dense(x, f"{name}.{part}_proj")
            split = self.op("Reshape", projected, np.array([0, self.heads, size]))
            return self.op("Transpose", split, perm=order)

        def of_positions(part: str, order: list[int]) -> np.ndarray:
            weight, bias = (self.weight(f"{name}.{part}_proj.{p}") for p in ("weight", "bias"))
            return (positions @ weight.T + bias).reshape(-1, self.heads, size).transpose(order)

        rows, columns = [1, 0, 2], [1, 2, 0]
        query, key = (
            self.op("Mul", of_words("query", rows), np.array(scale)),
            of_words("key", columns),
        )
        place_key = self.op("Gather", of_positions("key", columns), "buckets", axis=2)
        place_query = self.op("Gather", of_positions("query", rows) * scale, "buckets", axis=1)
        scores = self.op(
            "Sum",
            self.op("MatMul", query, key),
            self.op("GatherElements", self.op("MatMul", query, place_key), places, axis=2),
            self.op("GatherElements", self.op("MatMul", place_query, key), places, axis=1),
        )
        mixed = self.op("MatMul", self.op("Softmax", scores), of_words("value", rows))
        return self.op("Reshape", self.op("Transpose", mixed, perm=rows), np.array([0, -1]))

    def residual(self, x: str, change: str, name: str) -> str:
        return self.norm(
            self.op("Add", x, self.dense(change, f"{name}.dense")), f"{name}.LayerNorm"
        )

    def norm(self, x: str, name: str) -> str:
        weights = self.weight(f"{name}.weight"), self.weight(f"{name}.bias")
        return self.op("LayerNormalization", x, *weights, epsilon=self.config["layer_norm_eps"])

    def dense(self, x: str, name: str) -> str:
        """A linear layer in whole numbers, with a scale for each token and each output.

        A few tokens have huge activations, and one scale for all would flatten the others.
        Weights keep to seven bits, because AVX2 adds pairs of products in sixteen.
        """
        weight = self.weight(f"{name}.weight")
        steps = np.maximum(np.abs(weight).max(1), 1e-8) / 63
        whole = np.rint(weight.T / steps).astype(np.int8)
        one, zero_point = np.array(1, np.float32), np.array(128, np.uint8)
        largest = self.op("ReduceMax", self.op("Abs", x), np.array([1]))
        unit = self.op("Div", largest, np.array(127, np.float32))
        rounded = self.op("QuantizeLinear", self.op("Div", x, unit), one, zero_point)
        product = self.op(
            "MatMulIntegerToFloat", rounded, whole, one, steps, zero_point, domain="com.microsoft"
        )
        return self.op("Add", self.op("Mul", product, unit), self.weight(f"{name}.bias"))

    def weight(self, name: str) -> np.ndarray:
        return np.array(self.tensors[name], dtype=np.float32)

    def op(self, kind: str, *inputs: str | np.ndarray, **attributes: Any) -> str:
        names = []
        for value in inputs:
            if not isinstance(value, str):
                self.constants.append(numpy_helper.from_array(value, f"c{len(self.constants)}"))
            names.append(value if isinstance(value, str) else self.constants[-1].name)
        output = f"n{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output
