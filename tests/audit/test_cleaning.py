import json

import pytest

from reachnet.audit.cleaning import CUT, MAX_FIELD_CHARACTERS, Cleaner

BODY = "Zq7" * 12


def cleaned(value, cleaner=None, withheld=None):
    return (cleaner or Cleaner()).fields({"result": value}, withheld or {})["result"]


@pytest.mark.parametrize(
    "text",
    [
        *(f"{start}{BODY}" for start in ("sk-", "sk-proj-", "rk_live_", "AIza", "glpat-", "xoxb-")),
        *(f"{start}_{BODY}" for start in ("ghp", "ghs", "github_pat", "hf", "npm")),
        f"LTAI{BODY[:18]}",
        f"AKIA{BODY[:16].upper()}",
        f"eyJ{BODY}.eyJ{BODY}.{BODY}",
        f"rch_{'a1' * 4}_{'b2' * 6}_{'7c' * 24}",
        f"https://hooks.slack.com/services/T1/B1/{BODY}",
        f"-----BEGIN PRIVATE KEY-----\n{BODY}\n{BODY}",
        "postgres://app:Zq7@db/orders",
        "https://example.com/?api_key=Zq7Zq7&page=2",
        "Authorization: Basic Zq7Zq7",
        "my password is Zq7Zq7",
        "密码是Zq7Zq7",
        '{"client_secret": "Zq7 Zq7"}',
    ],
)
def test_a_secret_is_masked_wherever_it_stands(text):
    at_the_cut = "x " * (MAX_FIELD_CHARACTERS // 2 - 14) + text
    for value in (f"请用 {text} 查询", {"steps": [{"input": text}]}, {text: 1}, at_the_cut):
        shown = json.dumps(cleaned(value)).lower()
        assert "q7" not in shown and "7c7c" not in shown


@pytest.mark.parametrize(
    "text",
    ["The password is required.", "Tokens: 1200", "task-3 for li@example.com", "密码是必填项"],
)
def test_talk_of_secrets_is_kept(text):
    assert cleaned({"text": text}) == {"text": text}


def test_known_secrets_are_masked_and_the_shape_is_kept(monkeypatch):
    monkeypatch.setenv("MAIL_PASSWORD", "correct horse")
    cleaner = Cleaner()
    cleaner.conceal(['a "quoted" phrase', ""])
    value = {"a": ["correct horse"], "b": 'is a "quoted" phrase', "api_key": 7, "n": 1}

    masked = {"a": ["[redacted]"], "b": "is [redacted]", "api_key": "[redacted]", "n": 1}
    assert cleaned(value, cleaner) == masked
    assert cleaned(value["b"], cleaner) == masked["b"]


@pytest.mark.parametrize("value", ["长" * 9000, ["row"] * 9000, [{"token": "x"}] * 9000])
def test_a_long_value_is_cut_and_says_so(value):
    shown = cleaned(value)
    assert (len(shown), shown.endswith(CUT)) == (MAX_FIELD_CHARACTERS + len(CUT), True)


def test_memory_is_recorded_by_id_alone():
    value = {"recalled": [{"id": "m1", "text": "likes Word"}], "prompt": "Mind: is terse."}
    shown = cleaned(value, withheld={"is terse": "[memory m2]"})
    assert shown == {"recalled": ["m1"], "prompt": "Mind: [memory m2]."}
    assert cleaned({"recalled": value["recalled"]}) == {"recalled": ["m1"]}


def test_what_json_cannot_hold_is_still_recorded():
    assert cleaned({"text": "half \ud83d"}) == {"text": "half ?"}


def test_a_password_in_a_request_is_masked_where_it_recurs():
    fields = {"request": "Log in, password: hunter22.", "arguments": {"entities": ["hunter22"]}}
    assert "hunter" not in json.dumps(Cleaner().fields(fields, {}))
