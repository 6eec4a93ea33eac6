import pytest

from reachnet.a2a.content import File
from reachnet.home import Home
from reachnet.stamp import stamp, stamp_of
from reachnet_cli.outputs import recall_outputs, remember_outputs, write_outputs
from reachnet_cli.terminal import show, show_json


def publish(out, body, subject="Leave?", name="report.md"):
    [path] = write_outputs([File(name, stamp(body, subject).encode())], out, subject)
    assert path.read_text().startswith(body)
    return path.relative_to(out).as_posix()


def test_our_own_report_on_the_same_goal_is_replaced(tmp_path):
    assert [publish(tmp_path, "Old"), publish(tmp_path, "New")] == ["report.md"] * 2
    assert len(list(tmp_path.iterdir())) == 1


def test_a_report_on_another_goal_is_kept(tmp_path):
    publish(tmp_path, "Leave")

    assert publish(tmp_path, "Travel", "出差 / travel?") == "report-出差-travel.md"
    assert (tmp_path / "report.md").read_text().startswith("Leave")


@pytest.mark.parametrize(
    "present",
    ["My notes", "Edited " + stamp("Old", "Leave?"), stamp("Old", "Leave?") + "A remark."],
)
def test_a_file_that_the_user_wrote_or_edited_is_kept(tmp_path, present):
    for name in ("report.md", "report-leave.md"):
        (tmp_path / name).write_text(present)

    assert publish(tmp_path, "New") == "report-leave-2.md"
    assert (tmp_path / "report.md").read_text() == present


def test_a_link_is_neither_followed_nor_replaced(tmp_path):
    (tmp_path / "report.md").symlink_to(tmp_path / "elsewhere")

    assert publish(tmp_path, "New") == "report-leave.md"
    assert not (tmp_path / "elsewhere").exists()


@pytest.mark.parametrize(
    ("stated", "written"),
    [("../../up.md", "up.md"), ("C:\\a\\b.md", "b.md"), (".bashrc", "bashrc"), ("", "report")],
)
def test_an_agent_cannot_choose_where_a_file_goes(tmp_path, stated, written):
    assert publish(tmp_path, "Text", name=stated) == written


def test_text_cannot_steer_the_terminal(capsys):
    show("\x1b[2JHello")
    show_json("\x9b2J")

    assert capsys.readouterr().out == '\\u001b[2JHello\n"\\u009b2J"\n'


def publish_set(out, subject, body, suffixes=("html", "manifest.json")):
    mark = stamp_of(stamp(body, subject))
    content = mark.seal(f'<meta name="generator" content="{mark.unsealed}">{body}'.encode())
    files = [File(f"report.{suffix}", content) for suffix in suffixes]
    return [path.name for path in write_outputs(files, out, subject)]


def test_a_reports_files_keep_one_name_and_the_manifest_is_no_output(tmp_path):
    assert publish_set(tmp_path, "Leave", "Old") == publish_set(tmp_path, "Leave", "New")
    (tmp_path / "report.html").write_text((tmp_path / "report.html").read_text() + " Edited.")

    assert publish_set(tmp_path, "Leave", "Newer") == ["report-leave.html"]
    assert "Newer" in (tmp_path / "report-leave.manifest.json").read_text()
    assert "Newer" not in (tmp_path / "report.manifest.json").read_text()


def test_a_manifest_whose_report_was_deleted_frees_its_name(tmp_path):
    publish_set(tmp_path, "Leave", "Old")
    (tmp_path / "report.html").unlink()

    assert publish_set(tmp_path, "Travel", "New") == ["report.html"]


@pytest.mark.parametrize(
    ("later", "is_named"),
    [
        (stamp("Old", "Leave?"), True),
        ("My remark. " + stamp("Old", "Leave?"), True),
        (stamp("New", "Leave?"), False),
        (stamp("Old", "Travel?"), False),
        ("My notes", False),
        (None, False),
    ],
    ids=["kept", "edited", "run again", "another goal", "another file", "deleted"],
)
def test_a_goal_names_a_file_only_while_that_holds_its_report(tmp_path, later, is_named):
    home, files = Home(tmp_path / "home"), [File("report.md", stamp("Old", "Leave?").encode())]
    [path] = write_outputs(files, tmp_path, "Leave?")
    remember_outputs(home, "goal", [path])
    path.unlink()
    if later:
        path.write_text(later)

    assert recall_outputs(home, "goal", files) == [path] * is_named
