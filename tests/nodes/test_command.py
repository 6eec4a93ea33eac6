import asyncio

import pytest

from reachnet.errors import InputRequired, NodeError
from reachnet.nodes.digest import digest
from reachnet.nodes.result import PlannedCall
from tests.support.skill_folders import call, load_one, needs_sandbox, scoped_skill, write_skill
from tests.support.tasks import answered, new_context

pytestmark = needs_sandbox

SECRET = 'pass"word/é123'


def skill_with_secret(base, home, code):
    write_skill(base, code, security={"read_scope": ["api"]})
    return load_one(base, home, {"api": {"secrets": ["SHOP_PIN"]}})


async def test_arguments_arrive_unchanged_however_large_and_many(tmp_path, home):
    node = scoped_skill(tmp_path, home, "give(arguments)")
    sent = [{"text": "$(id); 华东\n" * 20_000, "number": 2**60 + n} for n in range(6)]
    assert await asyncio.gather(*(call(node, **each) for each in sent)) == sent


async def test_a_command_need_not_read_its_arguments(tmp_path, home):
    assert await call(scoped_skill(tmp_path, home, "", command="echo 7"), text="x" * 10**6) == 7


async def test_a_crash_goes_to_the_log_and_not_to_the_caller(tmp_path, home, caplog):
    code = "print('noise\\n' * 100_000, file=sys.stderr); raise KeyError('inner detail')"
    with pytest.raises(NodeError) as failure:
        await call(scoped_skill(tmp_path, home, code))
    assert str(failure.value) == "probe exited with status 1. Its stderr is in the log."
    assert "inner detail" in caplog.text
    assert len(caplog.text) < 70_000


@pytest.mark.parametrize("printed", [b"", b"done", b"1\n2", b"NaN", b'"\xff"', b"[" * 5000])
async def test_output_that_is_not_one_json_value_fails(tmp_path, home, printed):
    with pytest.raises(NodeError, match="must print one JSON value"):
        await call(scoped_skill(tmp_path, home, f"sys.stdout.buffer.write({printed!r})"))


async def test_a_secret_is_given_and_never_comes_back(tmp_path, home, monkeypatch, caplog):
    monkeypatch.setenv("SHOP_PIN", SECRET)
    code = """
        pin = os.environ["SHOP_PIN"]
        print(pin, file=sys.stderr)
        give({pin: [f"is {pin}", len(pin)]})
    """
    result = await call(skill_with_secret(tmp_path, home, code))
    assert result == {"[redacted]": ["is [redacted]", len(SECRET)]}
    assert "[redacted]" in caplog.text
    assert SECRET not in caplog.text


async def test_a_missing_secret_becomes_a_question(tmp_path, home, runtime, monkeypatch):
    runtime.executor.grant([skill_with_secret(tmp_path, home, "give('ran')")], ["api"])
    planned, context = PlannedCall(id="1", node="probe", arguments={}), new_context()
    with pytest.raises(InputRequired, match="SHOP_PIN is not set") as asked:
        await runtime.executor.call(planned, context)
    monkeypatch.setenv("SHOP_PIN", SECRET)
    context = answered(context, asked.value.waiting.questions[0].key, "done")
    assert (await runtime.executor.call(planned, context)).value == "ran"


async def test_a_stated_error_reaches_the_caller_and_no_model(tmp_path, home, runtime, monkeypatch):
    monkeypatch.setenv("SHOP_PIN", SECRET)
    # The secret lies across the cut.
    code = """
        give({"error": "No such\\norder.\\x1b" + "x" * 475 + os.environ["SHOP_PIN"] + "y" * 900})
        sys.exit(1)
    """
    runtime.executor.grant([skill_with_secret(tmp_path, home, code)], ["api"])
    planned = PlannedCall(id="1", node="probe", arguments={})
    result = await runtime.executor.call(planned, new_context())
    assert result.failure.message == f"probe: No such order. {'x' * 475}[redacted…"
    assert digest(result, 2500) == "[1] probe failed: failed."
    assert runtime.executor.statistics["probe"].success_rate == 1


@pytest.mark.parametrize("printed", ["inner detail", {"error": 7}, {"error": {}}, {"error": " "}])
async def test_other_output_of_a_failed_command_is_not_shown(tmp_path, home, printed):
    with pytest.raises(NodeError, match="exited with status 4"):
        await call(scoped_skill(tmp_path, home, f"give({printed!r}); sys.exit(4)"))
