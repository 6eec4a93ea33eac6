import ast
import re
import tomllib
from pathlib import Path

import pytest

from reachnet.contracts.evidence import Skipped
from reachnet.contracts.goal import GoalResult
from reachnet.errors import UsageError
from reachnet_cli import program
from reachnet_cli.results import present

ROOT = Path(__file__).parents[2]
NO_CHANNEL = "There is no channel '研发群' for li. Choose from: hook, mail."
UNKNOWN = "The channel hook cannot be used. Nobody has translated 员工手册年假规定."


@pytest.mark.parametrize(
    ("goal", "reason", "told"),
    [
        ("介绍年假", NO_CHANNEL, "错误：li 没有名为 '研发群' 的渠道。可选：hook, mail。"),
        ("Explain leave", NO_CHANNEL, f"Error: {NO_CHANNEL}"),
        ("介绍年假", UNKNOWN, f"Error: {UNKNOWN}"),
        ("介绍年假", "未能发送。 Try again later.", "错误：未能发送。请稍后重试。"),
        ("", "没有可修改的报告。", "错误：没有可修改的报告。"),
    ],
)
def test_a_goals_error_is_wholly_in_one_language(capsys, goal, reason, told):
    present(GoalResult(id="g", goal=goal, state="failed", reason=reason), as_json=False)

    assert capsys.readouterr().err.strip() == told


def test_each_remark_is_wholly_in_one_language(capsys):
    skipped = [Skipped(source="a.pdf", reason=each) for each in ("the file is empty", "it is odd")]
    notices = ["Searched by terms only.", "It is late."]
    result = GoalResult(
        id="g", goal="介绍年假", state="completed", skipped=skipped, notices=notices
    )

    present(result, as_json=False)

    assert capsys.readouterr().err.splitlines() == [
        "已跳过 a.pdf：文件为空",
        "Skipped a.pdf: it is odd",
        "提示：本次仅按关键词检索。",
        "Notice: It is late.",
    ]


@pytest.mark.parametrize(("error", "opening"), [("没有报告。", "错误："), (UNKNOWN, "Error: ")])
def test_an_error_that_ends_a_command_is_announced_in_its_own_language(
    capsys, monkeypatch, error, opening
):
    def main():
        raise UsageError(error)

    monkeypatch.setattr(program, "trim_imports", lambda: None)
    with pytest.raises(SystemExit):
        program.run_program(main)

    assert capsys.readouterr().err.strip() == opening + error


def sentences_in(source):
    """As patterns, in which whatever an f-string fills in is open."""
    for node in ast.walk(ast.parse(source)):
        parts = node.values if isinstance(node, ast.JoinedStr) else [node]
        text = "".join(str(p.value) if isinstance(p, ast.Constant) else "\0" for p in parts)
        for sentence in re.split(r"(?<=\.)[ \0]", re.sub(r"{\w+}", "\0", text).strip()):
            if len(sentence.replace("\0", "")) > 8:
                yield re.escape(sentence).replace("\0", ".+")


def test_every_translated_sentence_is_still_one_that_is_said():
    catalog = tomllib.loads((ROOT / "shared/reachnet/text/messages.toml").read_text())
    files = [f for part in ("shared", "agents", "coordinator") for f in (ROOT / part).rglob("*.py")]
    said = {each for file in files for each in sentences_in(file.read_text())}
    plain = {each for each in said if ".+" not in each}
    filled = re.compile("|".join(said - plain))

    keys = catalog["zh"]["sentences"]
    assert [key for key in keys if not (re.escape(key) in plain or filled.fullmatch(key))] == []
