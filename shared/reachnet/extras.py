"""The optional extras: whether one is installed, and the command that installs it."""

import shlex
import shutil
import sys
from importlib.util import find_spec
from typing import Literal

from reachnet.errors import ConfigurationError

Extra = Literal["browser", "mcp", "otel", "pdf", "postgres", "web"]

_MODULES: dict[Extra, str] = {
    "browser": "playwright",
    "mcp": "mcp",
    "otel": "opentelemetry.exporter.otlp.proto.http",
    "pdf": "typst",
    "postgres": "psycopg",
    "web": "ddgs",
}


def is_installed(extra: Extra) -> bool:
    try:
        return find_spec(_MODULES[extra]) is not None
    except ImportError:  # The package above it is missing.
        return False


def require_extra(extra: Extra, feature: str) -> None:
    if not is_installed(extra):
        raise ConfigurationError(missing_extra(extra, feature))


def missing_extra(extra: Extra, feature: str) -> str:
    return f"{feature} needs the {extra} extra. {how_to_install(extra)}"


def how_to_install(extra: Extra) -> str:
    """Names the extra's own packages: on an index, this project's name may be a stranger's."""
    command = f"{_installer()} {shlex.join(_packages(extra))}"
    return f"Run `{command}`, or in a clone `pip install '.[{extra}]'`."


def _packages(extra: Extra) -> list[str]:
    from importlib.metadata import requires

    stated = (line.replace('"', "'").partition(";") for line in requires("reachnet") or [])
    return [package for package, _, marker in stated if f"extra == '{extra}'" in marker]


def _installer() -> str:
    """Installs into this environment, whichever is active. One that uv made has no pip."""
    python = shlex.quote(sys.executable)
    pip = f"{python} -m pip install"
    if find_spec("pip"):
        return pip
    if shutil.which("uv"):
        return f"uv pip install --python {python}"
    return f"{python} -m ensurepip && {pip}"
