import pytest

from reachnet.models.encoders.catalog import ENGLISH_RERANKER, WEIGHTS
from reachnet.models.encoders.weights import CACHE_VARIABLE, cache_folder
from reachnet_cli.downloads import Downloads, telling_downloads
from tests.support.command import eventually


@pytest.fixture
def grow(tmp_path, monkeypatch):
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path))
    partial = cache_folder(ENGLISH_RERANKER) / ".cache/weights.incomplete"
    partial.parent.mkdir(parents=True)
    with partial.open("wb") as file:
        yield lambda megabytes: file.truncate(megabytes * 10**6)


def test_a_download_is_told_once_a_tenth_and_only_while_it_grows(grow):
    downloads, told = Downloads(), []
    for megabytes in (20, 20, 21, 22, 40):
        grow(megabytes)
        told += downloads.news()
    (cache_folder(ENGLISH_RERANKER) / WEIGHTS).write_bytes(b"whole")
    grow(60)
    assert [*told, *downloads.news()] == [
        "  Downloading ms-marco-MiniLM-L6-v2, once: 21 of 92 MB",
        "  Downloading ms-marco-MiniLM-L6-v2, once: 40 of 92 MB",
    ]


def test_a_command_tells_it_on_stderr(grow, monkeypatch, capsys):
    monkeypatch.setattr("reachnet_cli.downloads._LOOK_SECONDS", 0.01)
    sizes = iter(range(1, 1000))
    with telling_downloads():
        eventually(lambda: grow(next(sizes)) and "of 92 MB" in capsys.readouterr().err)
