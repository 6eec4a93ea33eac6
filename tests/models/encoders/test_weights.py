from concurrent.futures import ThreadPoolExecutor

import pytest

from reachnet.contracts.base import sha256
from reachnet.models.encoders.catalog import TOKENIZER, WEIGHTS, Encoder
from reachnet.models.encoders.weights import CACHE_VARIABLE, EncoderUnavailable, cache_folder, fetch

FILES = {WEIGHTS: b"weights", TOKENIZER: b"tokenizer"}
TINY = Encoder(
    "maker/tiny", "main", sha256(FILES[WEIGHTS]), sha256(FILES[TOKENIZER]), 1, "token_mean"
)


class Hub:
    def __init__(self) -> None:
        self.files = dict(FILES)
        self.downloads: list[str] = []

    def download(self, repository, name, revision, local_dir):
        self.downloads.append(name)
        if name not in self.files:
            raise ConnectionError("private detail")
        (local_dir / name).write_bytes(self.files[name])


@pytest.fixture(autouse=True)
def hub(monkeypatch, tmp_path) -> Hub:
    hub = Hub()
    monkeypatch.setenv(CACHE_VARIABLE, str(tmp_path / "models"))
    monkeypatch.setattr("huggingface_hub.hf_hub_download", hub.download)
    monkeypatch.setattr("huggingface_hub.get_hf_file_metadata", lambda url, timeout: None)
    return hub


def test_files_are_downloaded_and_hashed_once_however_many_ask(hub, capsys, monkeypatch):
    with ThreadPoolExecutor(4) as pool:
        [folder] = set(pool.map(fetch, [TINY] * 4))
    monkeypatch.delattr("hashlib.file_digest")
    assert fetch(TINY) == folder
    assert sorted(hub.downloads) == [WEIGHTS, TOKENIZER]
    told = capsys.readouterr()
    assert (told.out, told.err.count("Downloading maker/tiny")) == ("", 1)


def test_a_download_with_the_wrong_hash_is_discarded(hub):
    hub.files[WEIGHTS] = b"tampered"
    with pytest.raises(EncoderUnavailable, match="wrong hash"):
        fetch(TINY)
    assert not (cache_folder(TINY) / WEIGHTS).exists()


def test_a_damaged_file_is_downloaded_again():
    (fetch(TINY) / WEIGHTS).write_bytes(b"cut")
    assert (fetch(TINY) / WEIGHTS).read_bytes() == FILES[WEIGHTS]


def test_files_copied_by_hand_need_no_download(hub):
    cache_folder(TINY).mkdir(parents=True)
    for name, content in FILES.items():
        (cache_folder(TINY) / name).write_bytes(content)
    fetch(TINY)
    assert not hub.downloads


def test_a_failed_download_names_the_fix_and_not_the_exception(hub):
    hub.files.clear()
    with pytest.raises(EncoderUnavailable, match="HF_ENDPOINT") as raised:
        fetch(TINY)
    assert "private detail" not in str(raised.value)


def test_a_cache_that_cannot_be_written_names_its_variable(tmp_path):
    (tmp_path / "models").write_text("a file")
    with pytest.raises(EncoderUnavailable, match=CACHE_VARIABLE):
        fetch(TINY)
