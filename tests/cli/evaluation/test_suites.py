import pytest

from reachnet.errors import UsageError
from reachnet_cli.evaluation.suites import chosen, read_entries

CASE = '[[cases]]\ninput = "查订单"\n'
ROUTING = 'level = "routing"\nskills = "."\n' + CASE


def read(folder, text, encoding="utf-8"):
    (folder / "mine.toml").write_text(text, encoding)
    return read_entries([folder])


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("[[case]]", "unknown key 'case'. Did you mean 'cases'?"),
        (CASE + 'must_not_cal = "x"', "Did you mean 'must_not_call'?"),
        (CASE + 'expect.contain = "x"', "Did you mean 'contains'?"),
        (CASE + 'steps = [{skill = "a", execute_after = "b"}]', "mean 'must_execute_after'?"),
        ('[[cases]]\n[[cases.turns]]\ninptu = "x"', "Did you mean 'input'?"),
        (CASE + 'expect.matches = "("', "no regular expression"),
        (CASE + 'expect.contains = ""', "expect.contains"),
        (CASE + CASE, "case 2 (查订单): an earlier case is called that too"),
        ('[[cases]]\nname = "empty"', "case 1 (empty): give its 'input'"),
        (CASE + '[[cases.turns]]\ninput = "x"', "'input' belongs in one of them"),
        (CASE + 'steps = ["a"]\nmust_not_call = "a"', "in both 'steps' and 'must_not_call'"),
        (CASE + 'node = "a"', "'node' has no meaning at the level end_to_end"),
        (CASE + 'level = "routing"\nsteps = []', "needs one 'agent' or 'skills'"),
        (ROUTING, "give 'steps'"),
        (ROUTING + 'steps = ["a", "b"]', "a route is one skill"),
        ('agent = "nowhere"\n' + CASE, "agent names nowhere, which does not exist"),
        ("cases = []", "at least 1"),
    ],
)
def test_a_slip_is_an_error_that_names_the_file_and_the_fix(tmp_path, text, told):
    with pytest.raises(UsageError, match=r"mine\.toml") as error:
        read(tmp_path, text)
    assert told in str(error.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_is_read_as_it_was_saved(tmp_path, encoding):
    [entry] = read(tmp_path, CASE.replace("\n", "\r\n"), encoding)
    assert entry.id == "mine: 查订单"


def test_paths_start_at_the_file_and_settings_are_no_cases(tmp_path):
    (tmp_path / "worker").mkdir()
    (tmp_path / "worker/agent.toml").write_text("[agent]")
    (tmp_path / "reach.toml").write_text("")
    [entry] = read(tmp_path, 'agent = "worker"\ndocs = [".", "collection:hr"]\n' + CASE)
    assert entry.subject.agents == (tmp_path / "worker/agent.toml",)
    assert entry.docs == [tmp_path, "collection:hr"]


def test_a_filter_that_leaves_nothing_is_an_error_and_no_pass(tmp_path):
    entries = read(tmp_path, CASE + 'tags = "zh"\n[[cases]]\ninput = "Hello"')
    assert [entry.case.input for entry in chosen(entries, None, ["zh"])] == ["查订单"]
    assert [entry.case.input for entry in chosen(entries, "end_to_end", ["hell"])] == ["Hello"]
    with pytest.raises(UsageError, match="none of the 2 cases"):
        chosen(entries, "node", [])
