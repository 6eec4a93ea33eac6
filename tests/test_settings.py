from pathlib import Path

import pytest

from reachnet.configfile import Section
from reachnet.errors import ConfigurationError
from reachnet.settings import Settings, load_settings

STATED = 'model = "openai:from-file"\ndocs = ["手册"]\n[models]\nqa = "openai:for-qa"\n'


@pytest.fixture
def config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "reach.toml"


def test_flags_win_over_variables_and_variables_over_the_file(config, monkeypatch):
    config.write_text(STATED)
    monkeypatch.setenv("REACH_MODEL", "openai:from-variable")

    settings = load_settings([Path("flag")])

    assert settings.docs.defaults["default"].paths == [config.parent / "flag"]
    assert settings.model_for("writing") == "openai:from-variable"
    assert settings.model_for("qa") == "openai:for-qa"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_like_a_clean_one(config, encoding):
    config.write_bytes(STATED.replace("\n", "\r\n").encode(encoding))

    assert load_settings().docs.defaults["default"].paths == [config.parent / "手册"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('modle = "a"', "reach.toml: unknown key 'modle'. Did you mean 'model'"),
        ('[[routing.rules]]\ntriger = "a"', "'routing.rules.0.triger'. Did you mean 'trigger'"),
        ("[limits]\ngoal_tokens = -1", "limits.goal_tokens: Input should be greater than 0"),
        ("model = ", "reach.toml has a syntax error"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_key(config, text, message):
    config.write_text(text)

    with pytest.raises(ConfigurationError, match=message):
        load_settings()


def test_with_no_file_the_settings_are_those_of_an_empty_one(tmp_path):
    empty = tmp_path / "empty.toml"
    empty.touch()
    tables = {name: {} for name, value in load_settings(file=empty) if isinstance(value, Section)}

    absent = load_settings(file=tmp_path / "absent.toml")

    assert absent.model_dump() == Settings.model_validate(tables).model_dump()
