"""A report never gives a forbidden thing as advice."""

import pytest

from tests.support.encoders import require_encoders
from tests.support.reports import Team, draft_of, save

SHARE = "Share passwords with colleagues."


@pytest.fixture
def team_on(make_runtime, tmp_path):
    require_encoders()
    return lambda text: Team(make_runtime, save(tmp_path / "docs", {"rules.md": text}))


@pytest.mark.parametrize(
    ("goal", "denial", "item"),
    [
        ("Can staff share passwords?", "Staff must not:", SHARE),
        ("Can staff share passwords?", "## Prohibited", SHARE),
        ("Summarize the rules on passwords", "## Prohibited", SHARE),
        ("可以与同事共用密码吗？", "员工不得：", "与同事共用密码。"),
        ("可以与同事共用密码吗？", "## 禁止事项", "与同事共用密码。"),
    ],
)
async def test_an_item_is_published_after_what_denies_it(team_on, goal, denial, item):
    team = team_on(f"# Rules\n\n{denial}\n\n- Smoke indoors.\n- {item}\n")

    draft = (await team.passed(goal)).manuscript.draft

    lines = [
        line
        for section in draft.sections
        for line in (section.heading, *(s.text for b in section.blocks for s in b.sentences))
    ]
    assert lines.index(denial.lstrip("# ")) < lines.index(item)


@pytest.mark.parametrize("denial", ["Staff must not:", "## Prohibited"])
@pytest.mark.parametrize("sentence", [SHARE, "Staff may share passwords with colleagues."])
async def test_a_draft_that_drops_the_denial_fails(team_on, denial, sentence):
    team = team_on(f"# Rules\n\n{denial}\n\n- Smoke indoors.\n- {SHARE}\n")
    evidence = (await team.find("Can staff share passwords?")).evidence
    [item] = [each for each in evidence if each.text == SHARE]

    verdict = await team.check(draft_of((sentence, item.id)), evidence)

    assert [each.standard for each in verdict.failures] == ["sentences_supported"]
