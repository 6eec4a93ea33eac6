import shlex
import sys
from importlib.metadata import metadata
from typing import get_args

import pytest

from reachnet import extras
from reachnet.extras import Extra, how_to_install, is_installed


def command_for(extra: Extra) -> list[str]:
    return shlex.split(how_to_install(extra).split("`")[1])


def test_every_extra_of_the_package_is_known_and_found():
    assert {*get_args(Extra), "dev"} == set(metadata("reachnet").get_all("Provides-Extra"))
    assert all(map(is_installed, get_args(Extra)))


@pytest.mark.parametrize("extra", get_args(Extra))
def test_the_command_names_the_extras_own_packages_and_never_this_project(extra):
    words = command_for(extra)
    packages = words[words.index("install") + 1 :]
    assert ">=" in packages[-1]
    assert not [word for word in packages if word.startswith("reach")]


@pytest.mark.parametrize(
    ("has_pip", "has_uv", "start"),
    [
        (True, True, "'/my env/python' -m pip install"),
        (False, True, "uv pip install --python '/my env/python'"),
        (False, False, "'/my env/python' -m ensurepip && '/my env/python' -m pip install"),
    ],
)
def test_the_command_installs_into_this_environment(has_pip, has_uv, start, monkeypatch):
    monkeypatch.setattr(sys, "executable", "/my env/python")
    monkeypatch.setattr(extras, "find_spec", lambda _: has_pip)
    monkeypatch.setattr(extras.shutil, "which", lambda _: has_uv)
    assert how_to_install("web").startswith(f"Run `{start} 'ddgs>=")


def test_an_extra_whose_parent_package_is_missing_is_not_installed(monkeypatch):
    monkeypatch.setitem(extras._MODULES, "otel", "no_such_package.exporter")
    assert not is_installed("otel")
