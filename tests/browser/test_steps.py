import os
import sys

import pytest
from pydantic import ValidationError

from reachnet.api.browsing import browser_node
from reachnet.browser.filling import moves_of
from reachnet.browser.logins import account_of
from reachnet.browser.settings import BrowserSettings, find_chromium, launch_options
from reachnet.browser.steps import Login, Step
from reachnet.browser.vision import Point, in_pixels
from reachnet.errors import ConfigurationError, NodeError
from reachnet.identity.caller import Caller
from tests.support.chromium import needs_chromium

OPEN = {"open": "https://erp.test/"}
SIGN_IN = [OPEN, {"fill": "input", "text": "${PASSWORD}"}]


@needs_chromium
@pytest.mark.parametrize(
    ("steps", "cause"),
    [
        ([{"click": "a"}], "first step must be 'open'"),
        ([OPEN, {"click": "a", "fill": "b"}], "exactly one of"),
        ([OPEN, {"fill": "a"}], "needs 'text'"),
        ([OPEN, {"read": "a", "as": "b", "submit": True}], "'submit' has no meaning"),
        ([OPEN, {"read": "a", "as": "vision"}], "Choose another name"),
        ([OPEN, {"click": "a", "confirm": "Sure"}], "needs 'submit'"),
        ([OPEN, {"click": "#{id}"}], "double quotes"),
        ([OPEN, {"click": '//a[.="{id}"]'}], "XPath takes none"),
        ([OPEN, {"fill": "a", "text": "{id}"}], "not one of parameters"),
        (SIGN_IN, "only a scope's login"),
        ([{"open": "file:///tmp/page.html"}], "an address like"),
        ([{"open": "https://{id}.test/"}], "fixed host|not one of parameters"),
        ([{"open": "https://other.test/"}], "other.test is not an allowed host"),
    ],
)
def test_unsound_steps_are_refused_before_anything_runs(home, steps, cause):
    with pytest.raises(ConfigurationError, match=cause):
        browser_node("x", steps, description="x", hosts=["erp.test"])


def test_arguments_stay_text_in_an_address_and_optional_fields_are_left_alone():
    steps = [Step(open="/a/{id}?q={id}"), Step(fill="input", text="{note}")]

    [move] = moves_of(steps, "https://erp.test", {"id": "x/y&z=${KEY}"}, {})

    escaped = "x%2Fy%26z%3D%24%7BKEY%7D"
    assert move.step.open == f"https://erp.test/a/{escaped}?q={escaped}"
    with pytest.raises(NodeError, match="http or https"):
        moves_of([Step(open="{url}")], "", {"url": "file:///tmp/page.html"}, {})
    with pytest.raises(NodeError, match="blank"):
        moves_of([Step(click='tr:has-text("{id}")')], "", {"id": " "}, {})


def test_users_share_a_session_only_in_a_shared_account(monkeypatch):
    monkeypatch.setenv("PASSWORD", "the same for all")

    def sessions(**login) -> set[str]:
        stated = Login(steps=SIGN_IN, **login)
        return {account_of(stated, "erp", Caller(user=user)).id for user in ("ann", "bob")}

    same = {"PASSWORD": "PASSWORD"}
    assert len(sessions(accounts={"ann": same, "bob": same})) == 2
    assert len(sessions(shared=True)) == 1
    assert account_of(Login(steps=SIGN_IN), "erp", Caller(user="ann")) is None
    with pytest.raises(ValidationError, match="must map PASSWORD"):
        Login(steps=SIGN_IN, accounts={"ann": {}})


@pytest.mark.parametrize(
    ("x", "y", "scale", "pixels"),
    [
        (640.4, 100, None, (640, 100)),
        (500, 500, 1000, (640, 384)),
        (0.5, 0.25, 1, (640, 192)),
        (0.5, 0.25, None, None),
        (1280, 5, None, None),
        (-1, 5, None, None),
        (None, 5, None, None),
    ],
)
def test_a_point_is_scaled_and_must_be_within_the_screenshot(x, y, scale, pixels):
    assert in_pixels(Point(x=x, y=y), scale) == pixels


def test_what_is_missing_is_named_with_its_install_command(monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ConfigurationError, match="apt-get install chromium"):
        find_chromium(BrowserSettings())
    monkeypatch.setitem(sys.modules, "playwright", None)
    with pytest.raises(ConfigurationError, match=r"pip install '\.\[browser\]'"):
        find_chromium(BrowserSettings())


@needs_chromium
@pytest.mark.parametrize(("user", "is_sandboxed"), [(0, False), (1000, True)])
def test_chromium_gets_no_secret_and_keeps_its_sandbox_unless_root(monkeypatch, user, is_sandboxed):
    monkeypatch.setattr(os, "geteuid", lambda: user)
    monkeypatch.setenv("ERP_PASSWORD", "not for Chromium")

    options = launch_options(BrowserSettings())

    assert options["chromium_sandbox"] is is_sandboxed
    assert "ERP_PASSWORD" not in options["env"]
