"""The system's Chromium, for tests."""

import pytest

from reachnet.browser.settings import BrowserSettings, find_chromium, launch_options
from reachnet.errors import ConfigurationError


def _lack() -> str:
    try:
        find_chromium(BrowserSettings())
    except ConfigurationError as error:
        return str(error)
    return ""


needs_chromium = pytest.mark.skipif(bool(_lack()), reason=_lack())


def chromium_options() -> dict:
    """For `playwright.chromium.launch(**chromium_options())`. It can look up no name."""
    rules = "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
    return launch_options(BrowserSettings(), f"--host-resolver-rules={rules}")
