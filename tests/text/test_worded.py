import tomllib
from importlib.resources import files
from string import Formatter

import pytest


@pytest.mark.parametrize("package", ["reachnet.channels", "reachnet.outbound", "reachnet.browser"])
def test_each_phrase_has_the_same_fields_in_chinese(package):
    tables = tomllib.loads((files(package) / "wording.toml").read_text("utf-8"))
    # A channel's description and its test message are only ever asked for in English.
    english_only = {"email", "webhook", "slack", "dingtalk", "wecom", "git"}
    english_only |= {"test_subject", "test_text"}
    fields = {
        language: {
            key: {name for _, name, _, _ in Formatter().parse(text) if name}
            for key, text in table.items()
            if key not in english_only
        }
        for language, table in tables.items()
    }
    assert fields["zh"] == fields["en"]
