"""Opens a shipped graph on downloaded weights."""

import os
import tempfile
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from reachnet.contracts.base import sha256
from reachnet.models.encoders.catalog import Encoder
from reachnet.models.encoders.derived import load_derived

if TYPE_CHECKING:
    from onnxruntime import InferenceSession, SessionOptions

# onnxruntime reports to its maker unless this is set before it is imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def open_graph(encoder: Encoder, weights: Path) -> "InferenceSession":
    """Rounding the weights to 8 bits is most of the time that it takes, so that is done once."""
    import onnxruntime

    shipped = encoder.graph.read_bytes()
    if not encoder.int8:
        return _open(shipped, _options(weights, threads=0))
    origin = sha256(f"{sha256(shipped)} {encoder.weights_sha256} {onnxruntime.__version__}")
    return load_derived(
        weights / f"rounded-{origin[:16]}.onnx",
        partial(_rounded, shipped, weights),
        partial(_open, options=_options(weights, threads=1)),
    )


def _rounded(graph: bytes, weights: Path) -> bytes:
    """It still points at the publisher's file for the rest, such as the vocabulary's table."""
    from onnxruntime import GraphOptimizationLevel

    options = _options(weights, threads=1)
    # The highest level that suits any processor, since machines may share the folder.
    options.graph_optimization_level = GraphOptimizationLevel.ORT_ENABLE_EXTENDED
    with tempfile.NamedTemporaryFile(suffix=".onnx") as file:
        options.optimized_model_filepath = file.name
        _open(graph, options)
        return file.read()


def _options(weights: Path, threads: int) -> "SessionOptions":
    """`threads` share each run. Zero means all the cores."""
    from onnxruntime import SessionOptions

    options = SessionOptions()
    options.log_severity_level = 4
    options.intra_op_num_threads = threads
    options.add_session_config_entry(
        "session.model_external_initializers_file_folder_path", str(weights)
    )
    # Several processes share the cores, and a spinning thread takes them from the others.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    return options


def _open(graph: bytes, options: "SessionOptions") -> "InferenceSession":
    from onnxruntime import InferenceSession

    return InferenceSession(graph, options, ["CPUExecutionProvider"])
