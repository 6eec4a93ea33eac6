from pathlib import Path

import pytest

HANDBOOK = Path(__file__).parents[2] / "examples" / "handbook"


def pages(language):
    return {path.name: path.read_text("utf-8") for path in (HANDBOOK / language).iterdir()}


@pytest.mark.parametrize(
    ("language", "unanswered", "answered"),
    [
        (
            "en",
            ["How many days of marriage leave do I get?", "How often must passwords be changed?"],
            {
                "How long is maternity leave?": "16 weeks",
                "How soon should my screen lock?": "5 minutes",
                "What is the hotel cap in smaller cities?": "500",
                "Do I need a note from my GP for a week off ill?": "doctor's note",
            },
        ),
        (
            "zh",
            ["安全团队的电话是多少？", "家里的宽带费公司报销吗？"],
            {"刚当爸爸可以休多久？": "16 周", "短途航班坐什么舱？": "经济舱"},
        ),
    ],
)
async def test_a_thing_never_spoken_of_has_no_evidence_but_a_paraphrase_has(
    folder, language, unanswered, answered
):
    folder.holding(pages(language))

    assert [await folder.quotes(goal) for goal in unanswered] == [[], []]
    for goal, answer in answered.items():
        assert answer in " ".join(await folder.quotes(goal))
