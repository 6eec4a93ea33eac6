import pytest

from reachnet.channels.checking import look_at
from reachnet.channels.settings import Channel
from tests.support.receivers import git

PATH = "reports/周报/report.txt"


@pytest.fixture
def repository(tmp_path):
    git(tmp_path, "init", "-q", "-b", "main")
    for name in ("staged.txt", "edited.txt"):
        (tmp_path / name).write_text("old\n")
    git(tmp_path, "add", ".")
    git(tmp_path, "commit", "-qm", "Begin")
    return tmp_path


@pytest.fixture
def commit(sending):
    def call(repository, subject="周报", text="Done.", **more):
        table = {"kind": "git", "repository": str(repository), **more}
        return sending(table, subject=subject, text=text).approved()

    return call


async def test_the_users_own_work_stays_as_it_was(repository, commit):
    for name in ("staged.txt", "edited.txt", "untracked.txt"):
        (repository / name).write_text("new\n")
    git(repository, "add", "staged.txt")
    before = git(repository, "status", "--porcelain")
    receipt = await commit(repository)
    assert git(repository, "show", "--name-only", "--format=%H").split() == [
        receipt.reference,
        PATH,
    ]
    assert git(repository, "status", "--porcelain") == before
    assert (repository / PATH).read_text() == "Done.\n"


async def test_the_same_content_makes_no_second_commit_and_new_content_does(repository, commit):
    references = [(await commit(repository, text=text)).reference for text in ("A", "A", "B")]
    assert references[1] == f"{references[0]} (unchanged)"
    assert git(repository, "rev-list", "--count", "main") == "3"


@pytest.mark.parametrize("ignored", ["", "reports/"])
async def test_an_uncommitted_file_is_never_overwritten(repository, commit, ignored):
    (repository / ".gitignore").write_text(ignored)
    (repository / PATH).parent.mkdir(parents=True)
    (repository / PATH).write_text("Mine")
    receipt = await commit(repository)
    assert (receipt.state, (repository / PATH).read_text()) == ("failed", "Mine")
    assert "uncommitted changes" in receipt.note


async def test_another_branch_leaves_the_checkout_alone(repository, commit):
    await commit(repository, branch="reports", folder=".")
    assert git(repository, "show", "reports:report.txt") == "Done."
    assert (git(repository, "status", "-sb"), git(repository, "rev-list", "--count", "main")) == (
        "## main",
        "1",
    )


@pytest.mark.parametrize("options", [[], ["--bare"]])
async def test_it_makes_a_first_commit(tmp_path, commit, options):
    git(tmp_path, "init", "-q", *options)
    await commit(tmp_path)
    assert git(tmp_path, "show", f"HEAD:{PATH}") == "Done."


async def test_a_subject_is_no_option_path_trailer_or_mention(repository, commit):
    await commit(repository, subject="--amend ../../x\n\nCo-authored-by: a fixes #1 @all [skip ci]")
    assert (
        git(repository, "log", "-1", "--format=%s")
        == "--amend ../../x Co-authored-by: a fixes ＃1 ＠all ［skip ci]"
    )
    assert git(repository, "show", "--name-only", "--format=").startswith("reports/amend-x-co-")


async def test_a_locked_repository_is_left_as_it_was(repository, commit):
    (repository / ".git/refs/heads/main.lock").touch()
    receipt = await commit(repository)
    assert (receipt.state, git(repository, "status", "--porcelain")) == ("failed", "")


async def test_a_folder_inside_a_repository_is_not_taken_for_it(repository):
    (repository / "inner").mkdir()
    finding = await look_at("out", Channel(kind="git", repository=str(repository / "inner")))
    assert "not the top folder" in finding.detail
