import json

from reachnet.models.encoders.catalog import ENGLISH_RERANKER, WEIGHTS
from reachnet.models.encoders.derived import load_derived
from reachnet.models.encoders.graph import open_graph
from reachnet.models.encoders.weights import fetch
from tests.support.encoders import require_encoders


def test_a_derived_file_is_made_once_and_again_when_it_is_damaged(tmp_path):
    path, versions = tmp_path / "derived.json", iter([b"[1]", b"[2]"])

    def load():
        return load_derived(path, lambda: next(versions), json.loads)

    assert [load(), load()] == [[1], [1]]
    path.write_bytes(b"[")
    assert [load(), load()] == [[2], [2]]


def test_a_folder_that_cannot_be_written_stops_nothing(tmp_path):
    assert load_derived(tmp_path / "missing" / "derived.json", lambda: b"[1]", json.loads) == [1]


def test_a_rounded_graph_is_kept_without_the_vocabularys_table(tmp_path):
    require_encoders()
    weights = tmp_path / WEIGHTS
    weights.write_bytes((fetch(ENGLISH_RERANKER) / WEIGHTS).read_bytes())

    open_graph(ENGLISH_RERANKER, tmp_path)

    [rounded] = tmp_path.glob("*.onnx")
    assert 0 < rounded.stat().st_size < weights.stat().st_size / 4
    weights.unlink()
