"""Writes the ONNX graph of each encoder in the catalog that has none.

A graph holds no weights. It points at byte ranges of the publisher's `model.safetensors`, which
onnxruntime maps into memory. Run this in an environment of its own, since it needs PyTorch:

    pip install torch==2.13.0 transformers onnx onnxruntime platformdirs
    PYTHONPATH=shared python scripts/export_encoders.py
"""

import io
import json
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import TensorProto, helper
from transformers import AutoModel, AutoModelForSequenceClassification, AutoTokenizer

from reachnet.models.encoders.catalog import ENCODERS, WEIGHTS, Encoder
from reachnet.models.encoders.graph import open_graph
from reachnet.models.encoders.weights import fetch

RUNTIME = "com.microsoft"
INPUTS = ["input_ids", "attention_mask", "token_type_ids"]
STORED_TYPES = {"F32": TensorProto.FLOAT, "F16": TensorProto.FLOAT16, "BF16": TensorProto.BFLOAT16}
SAMPLES = ["Where is my order?", "查询华东地区的订单状态，然后通知客户。", "Hi"]


class Head(torch.nn.Module):
    """The publisher's model, with the one output that the catalog names."""

    def __init__(self, encoder: Encoder) -> None:
        super().__init__()
        self.output = encoder.output
        kind = AutoModelForSequenceClassification if "logits" in self.output else AutoModel
        self.model = kind.from_pretrained(
            encoder.repository,
            revision=encoder.revision,
            dtype=torch.float32,
            attn_implementation="eager",
        )

    def forward(self, *inputs: torch.Tensor) -> torch.Tensor:
        named = dict(zip(INPUTS, inputs, strict=True))
        if self.output == "logits":
            return self.model(**named).logits
        if self.output == "logits_and_second_mean":
            result = self.model(**named, output_hidden_states=True)
            second = mean_of(result.hidden_states[-1], named["token_type_ids"])
            return torch.cat([result.logits, second], dim=1)
        states = self.model(**named).last_hidden_state
        if self.output == "first_token":
            return states[:, 0]
        return mean_of(states, named["attention_mask"])


def mean_of(states: torch.Tensor, chosen: torch.Tensor) -> torch.Tensor:
    mask = chosen.unsqueeze(-1).float()
    return (states * mask).sum(1) / mask.sum(1)


def sample_inputs(encoder: Encoder) -> tuple[torch.Tensor, ...]:
    tokenizer = AutoTokenizer.from_pretrained(encoder.repository, revision=encoder.revision)
    texts = [SAMPLES[::-1], SAMPLES] if encoder.output == "logits_and_second_mean" else [SAMPLES]
    batch = tokenizer(*texts, padding=True, return_token_type_ids=True, return_tensors="pt")
    return tuple(batch[name] for name in INPUTS)


def trace(head: Head, inputs: tuple[torch.Tensor, ...]) -> onnx.ModelProto:
    """The graph, in which each weight is still an input."""
    buffer = io.BytesIO()
    torch.onnx.export(
        head,
        inputs,
        buffer,
        input_names=INPUTS,
        output_names=["output"],
        dynamic_axes={name: {0: "batch", 1: "tokens"} for name in INPUTS},
        export_params=False,
        do_constant_folding=False,
        opset_version=17,
        dynamo=False,
    )
    model = onnx.load_from_string(buffer.getvalue())
    for node in model.graph.node:
        node.doc_string = ""  # It would name files of the machine that made the graph.
    return model


def stored_tensors(weights: Path) -> dict[str, TensorProto]:
    """A reference to each floating-point tensor of a safetensors file."""
    with weights.open("rb") as file:
        header_bytes = int.from_bytes(file.read(8), "little")
        header = json.loads(file.read(header_bytes))
    tensors = {}
    for name, entry in header.items():
        if entry.get("dtype") not in STORED_TYPES:
            continue
        start, end = entry["data_offsets"]
        tensor = tensors[name] = TensorProto(
            name=name,
            data_type=STORED_TYPES[entry["dtype"]],
            dims=entry["shape"],
            data_location=TensorProto.EXTERNAL,
        )
        place = {"location": WEIGHTS, "offset": 8 + header_bytes + start, "length": end - start}
        for key, value in place.items():
            tensor.external_data.add(key=key, value=str(value))
    return tensors


def link_weights(graph: onnx.GraphProto, stored: dict[str, TensorProto]) -> None:
    """Turn the weights from inputs into references, widened to 32 bits where they are used."""
    weights = {
        value.name: stored[value.name.removeprefix("model.")]
        for value in graph.input
        if value.name not in INPUTS
    }
    del graph.input[len(graph.input) - len(weights) :]
    graph.initializer.extend(weights.values())
    nodes = []
    for node in graph.node:
        if node.op_type == "Gather" and node.input[0] in weights:
            # Widening the rows, and not their table, leaves most of a vocabulary on the disk.
            rows = node.output[0]
            node.input[0], node.output[0] = weights[node.input[0]].name, f"{rows}.stored"
            nodes += [node, widen(node.output[0], rows)]
        else:
            nodes.append(node)
    used = {name for node in nodes for name in node.input}
    casts = [widen(tensor.name, name) for name, tensor in weights.items() if name in used]
    graph.ClearField("node")
    graph.node.extend(casts + nodes)


def widen(source: str, target: str) -> onnx.NodeProto:
    return helper.make_node("Cast", [source], [target], to=TensorProto.FLOAT)


def quantize(graph: onnx.GraphProto, scaled_by_token: bool) -> None:
    """Multiply by each weight matrix in 8 bits. onnxruntime rounds the weights as it loads."""
    matrices = {
        node.output[0]
        for node in graph.node
        if node.op_type == "Transpose" and node.input[0].endswith(".weight")
    }
    # Seven bits, since a processor without VNNI would overflow with eight.
    graph.initializer.append(helper.make_tensor("levels", TensorProto.FLOAT, [], [63]))
    if scaled_by_token:
        graph.initializer.append(helper.make_tensor("least", TensorProto.FLOAT, [], [1e-9]))
    multiply = token_scaled_product if scaled_by_token else quantized_product
    nodes = []
    for node in graph.node:
        is_weighted = node.op_type == "MatMul" and node.input[1] in matrices
        nodes += multiply(*node.input, node.output[0]) if is_weighted else [node]
    graph.ClearField("node")
    graph.node.extend(nodes)


def quantized_product(states: str, matrix: str, product: str) -> list[onnx.NodeProto]:
    size, largest, scale, scaled, rounded, small = (f"{product}.{step}" for step in range(6))
    return [
        helper.make_node("Abs", [matrix], [size]),
        helper.make_node("ReduceMax", [size], [largest], axes=[0], keepdims=0),
        helper.make_node("Div", [largest, "levels"], [scale]),
        helper.make_node("Div", [matrix, scale], [scaled]),
        helper.make_node("Round", [scaled], [rounded]),
        helper.make_node("Cast", [rounded], [small], to=TensorProto.INT8),
        helper.make_node(
            "DynamicQuantizeMatMul", [states, small, scale], [product], domain=RUNTIME
        ),
    ]


def token_scaled_product(states: str, matrix: str, product: str) -> list[onnx.NodeProto]:
    size, largest, scale, scaled, small = (f"{product}.token.{step}" for step in range(5))
    return [
        helper.make_node("Abs", [states], [size]),
        helper.make_node("ReduceMax", [size], [largest], axes=[-1]),
        helper.make_node("Max", [largest, "least"], [scale]),  # Padding is all zeros.
        helper.make_node("Div", [states, scale], [scaled]),
        *quantized_product(scaled, matrix, small),
        helper.make_node("Mul", [small, scale], [product]),
    ]


def export(encoder: Encoder) -> None:
    head = Head(encoder).eval()
    inputs = sample_inputs(encoder)
    # Traced on another shape than it is checked on, so that a size fixed by mistake shows.
    model = trace(head, tuple(tensor[:2, :9] for tensor in inputs))
    link_weights(model.graph, stored_tensors(fetch(encoder) / WEIGHTS))
    if encoder.int8:
        quantize(model.graph, encoder.scaled_by_token)
        model.opset_import.append(helper.make_opsetid(RUNTIME, 1))
    encoder.graph.write_bytes(model.SerializeToString())
    expected = head(*inputs).detach().numpy()
    arrays = {name: tensor.numpy() for name, tensor in zip(INPUTS, inputs, strict=True)}
    taken = {value.name: arrays[value.name] for value in model.graph.input}
    (output,) = open_graph(encoder, fetch(encoder)).run(None, taken)
    error = np.linalg.norm(output - expected) / np.linalg.norm(expected)
    assert error < (0.25 if encoder.int8 else 1e-3), error
    print(f"{encoder.graph.name}: {encoder.graph.stat().st_size} bytes, {error:.2%} from PyTorch")


if __name__ == "__main__":
    for listed in ENCODERS:
        if not listed.graph.exists():
            export(listed)
