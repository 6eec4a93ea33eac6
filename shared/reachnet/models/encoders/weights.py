"""An encoder's files: downloaded when first needed, checked once, and shared by every home."""

import hashlib
import os
import sys
from pathlib import Path

from platformdirs import user_cache_path

from reachnet.errors import RunError
from reachnet.files import locked_folder, write_atomically
from reachnet.models.encoders.catalog import Encoder

CACHE_VARIABLE = "REACH_MODEL_CACHE"

_CHECKED = "checked"


class EncoderUnavailable(RunError):
    """An encoder's files could not be downloaded or stored."""


def cache_folder(encoder: Encoder) -> Path:
    root = os.environ.get(CACHE_VARIABLE) or user_cache_path("reachnet") / "models"
    return Path(root).expanduser().resolve() / encoder.name


def fetch(encoder: Encoder) -> Path:
    """The folder that holds the encoder's checked files. Once it does, no network is used."""
    folder = cache_folder(encoder)
    if is_checked(encoder, folder):
        return folder
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with locked_folder(folder):
            if not is_checked(encoder, folder):
                _complete(encoder, folder)
    except OSError as error:
        raise EncoderUnavailable(
            f"Cannot store {encoder.name} in {folder}: {error.strerror}. "
            f"Set {CACHE_VARIABLE} to a folder that you can write to."
        ) from error
    return folder


def is_checked(encoder: Encoder, folder: Path) -> bool:
    try:
        # An earlier release listed more files after these.
        return (folder / _CHECKED).read_bytes().startswith(_stamp(encoder, folder))
    except OSError:
        return False


def _stamp(encoder: Encoder, folder: Path) -> bytes:
    """Changes when a file does, so that only then is it hashed again."""
    lines = [f"{digest}\n" for digest in encoder.hashes.values()]
    for name in encoder.hashes:
        status = (folder / name).stat()
        lines.append(f"{name} {status.st_size} {status.st_mtime_ns}\n")
    return "".join(lines).encode()


def _complete(encoder: Encoder, folder: Path) -> None:
    wanted = [name for name in encoder.hashes if not _is_intact(encoder, folder / name)]
    if wanted:
        notice = f"Downloading {encoder.repository} ({encoder.megabytes} MB, once) to {folder}"
        print(notice, file=sys.stderr, flush=True)
    for name in wanted:
        (folder / name).unlink(missing_ok=True)
        _download(encoder, name, folder)
        if not _is_intact(encoder, folder / name):
            (folder / name).unlink()
            raise EncoderUnavailable(
                f"The downloaded {name} of {encoder.repository} has the wrong hash, so it was "
                "discarded. Check HF_ENDPOINT and any proxy."
            )
    write_atomically(folder / _CHECKED, _stamp(encoder, folder))


def _is_intact(encoder: Encoder, path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest() == encoder.hashes[path.name]


def _download(encoder: Encoder, name: str, folder: Path) -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    import huggingface_hub as hub

    try:
        if not hub.try_to_load_from_cache(encoder.repository, name, revision=encoder.revision):
            # One attempt. With no network, the download would retry aloud for half a minute.
            url = hub.hf_hub_url(encoder.repository, name, revision=encoder.revision)
            hub.get_hf_file_metadata(url, timeout=hub.constants.HF_HUB_ETAG_TIMEOUT)
        # A folder of real files: onnxruntime refuses the symbolic links of the hub's own cache.
        hub.hf_hub_download(encoder.repository, name, revision=encoder.revision, local_dir=folder)
    except Exception as error:  # The hub's client raises its HTTP library's errors and its own.
        raise EncoderUnavailable(
            f"Cannot download {encoder.repository}. Check the network and the free disk space, "
            f"set HF_ENDPOINT to a mirror, or copy its {' and '.join(encoder.hashes)} to {folder}."
        ) from error
