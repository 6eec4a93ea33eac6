"""The `[browser]` table of `reach.toml`, and the Chromium that it selects."""

import os
import shutil
from typing import Any

from pydantic import Field, PositiveInt

from reachnet.configfile import Section
from reachnet.errors import ConfigurationError
from reachnet.extras import require_extra

_PROGRAMS = ("chromium", "chromium-browser", "google-chrome", "google-chrome-stable")
_FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-domain-reliability",
    "--disable-gpu",
    "--disable-quic",
    "--disable-sync",
    "--no-first-run",
    "--no-pings",
)
_VARIABLES = ("PATH", "HOME", "LANG", "LC_ALL", "TZ", "TMPDIR", "FONTCONFIG_FILE")


class BrowserSettings(Section):
    executable: str | None = Field(None, min_length=1)
    """Chromium's name or path, where it is not on PATH under a usual name."""
    vision_model: str | None = Field(None, min_length=1)
    """Is shown a screenshot when a selector fails. `model` never stands in for it."""
    vision_scale: PositiveInt | None = None
    """For a model that answers on a grid, such as 0 to 1000, and not in pixels."""
    locale: str = Field("en-US", pattern=r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*$")
    at_once: int = Field(2, ge=1, le=64)
    """Browsers that one process runs together."""
    pages: int = Field(4, ge=1, le=32)
    """Windows that one call may have open."""
    transfer_bytes: PositiveInt = 64 * 2**20
    """All that one call may receive."""


def find_chromium(settings: BrowserSettings) -> str:
    """Its path. Raises `ConfigurationError` if it or Playwright is missing."""
    require_extra("browser", "Driving Chromium")
    stated = settings.executable
    names = [os.path.expanduser(stated)] if stated else _PROGRAMS  # noqa: PTH111
    if found := next(filter(None, map(shutil.which, names)), None):
        return found
    cause = f"browser.executable is {stated!r}, which is no program" if stated else "It is missing"
    raise ConfigurationError(
        f"The browser needs Chromium. {cause}. Run `sudo apt-get install chromium`, or give "
        "its path as browser.executable in reach.toml."
    )


def launch_options(settings: BrowserSettings, *flags: str) -> dict[str, Any]:
    """For Playwright's `launch`, which left to itself turns Chromium's sandbox off for everyone."""
    return {
        "executable_path": find_chromium(settings),
        "args": [*_FLAGS, *flags],
        "chromium_sandbox": not (hasattr(os, "geteuid") and os.geteuid() == 0),
        # The agent's environment holds secrets.
        "env": {name: os.environ[name] for name in _VARIABLES if name in os.environ},
    }
