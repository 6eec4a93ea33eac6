import sqlite3

import numpy as np
import pytest

from reachnet.search.vectors import VectorFile


def test_a_damaged_file_is_not_left_open(tmp_path, monkeypatch):
    vectors = VectorFile(tmp_path)
    vectors.write({1: np.ones(3, np.float32)})
    [file] = tmp_path.glob("*.db")
    file.write_bytes(b"not a database" * 100)
    connection = sqlite3.connect(file)
    monkeypatch.setattr(sqlite3, "connect", lambda *_, **__: connection)

    assert vectors.read([1]) == {}

    with pytest.raises(sqlite3.ProgrammingError, match="closed"):
        connection.cursor()
