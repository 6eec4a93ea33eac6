"""Each peer's own virtual environment, installed from the package index when it is first needed."""

import subprocess
import sys
from pathlib import Path

from platformdirs import user_cache_path

from reachnet.contracts.base import sha256

_HERE = Path(__file__).parent


def python_with(peer: str) -> Path:
    pins = "".join(path.read_text() for path in sorted(_HERE.glob("requirements-*.txt")))
    folder = user_cache_path("reachnet") / "peers" / f"{peer}-{sha256(pins)[:8]}"
    python, installed = folder / "bin" / "python", folder / ".installed"
    if not installed.exists():
        print(f"Installing {peer} into {folder}", file=sys.stderr)
        subprocess.run([sys.executable, "-m", "venv", folder], check=True)
        install = [python, "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        subprocess.run([*install, "--requirement", _HERE / f"requirements-{peer}.txt"], check=True)
        installed.touch()
    return python
