import pytest

from reachnet.search.subquestions import parts_of

LEAVE = "Employees get 25 days of annual leave a year."
POLICIES = {
    "leave.md": f"# Annual leave\n\n{LEAVE} Up to 5 days can be carried over.",
    "parking.md": "# Parking\n\nThe garage has 40 spaces.",
    "laptops.md": "# Laptops\n\nLaptops are replaced every three years.",
}


@pytest.mark.parametrize(
    ("goal", "labels"),
    [
        ("How long is leave, and can it be split?", ["How long is leave", "can it be split?"]),
        ("年假有几天？车库有多少车位？", ["年假有几天？", "车库有多少车位？"]),
        ("Write a briefing on leave, parking and laptops", ["leave", "parking", "laptops"]),
        ("Compare leave and parking", ["leave", "parking"]),
        ("Who wrote the song and is known for dancing?", []),
        ('Who directed "Who Goes There?" in 1952?', []),
    ],
)
def test_a_goal_splits_only_where_it_asks_several_things(goal, labels):
    assert [part.label for part in parts_of(goal)] == labels


async def test_each_part_is_answered_and_one_without_evidence_is_a_gap(folder):
    goal = "How many spaces has the garage? How often are laptops replaced? Who founded the firm?"

    found = await folder.holding(POLICIES).find(goal)

    assert [each.source for each in found.evidence] == ["parking.md", "laptops.md"]
    assert found.gaps == ["Who founded the firm?"]


async def test_a_part_borrows_its_subject_but_not_its_evidence(folder):
    folder.holding(POLICIES)

    carried = await folder.find("How much annual leave is there, and can it be carried over?")
    sold = await folder.find("How much annual leave is there, and can it be sold for cash?")

    assert "Up to 5 days can be carried over." in [each.text for each in carried.evidence]
    assert (carried.gaps, sold.gaps) == ([], ["can it be sold for cash?"])


async def test_copies_and_translations_count_once_and_are_kept_as_related(folder):
    folder.holding(
        {
            "a.md": LEAVE,
            "b.md": "Employees get 25 days of annual leave in a year.",
            "c.md": "员工每年享有 25 天年假。",
        }
    )

    found = await folder.find("How many days of annual leave do employees get?")

    assert len(found.evidence) == 1
    assert {each.source for each in found.evidence + found.related} == {"a.md", "b.md", "c.md"}


@pytest.mark.parametrize("rival", [LEAVE.replace("25", "27"), "员工每年享有 27 天年假。"])
async def test_a_statement_that_differs_is_never_lost_as_a_repeat(folder, rival):
    folder.holding(POLICIES | {"rival.md": rival})

    found = await folder.find("How many days of annual leave do employees get?")

    assert {LEAVE, rival} <= {each.text for each in found.evidence + found.related}


async def test_the_documents_in_the_language_asked_for_are_quoted(folder):
    folder.holding({"a.md": LEAVE, "b.md": "员工每年享有 25 天年假。"})

    quotes = await folder.quotes(
        "How many days of annual leave do employees get? Answer in Chinese."
    )

    assert quotes == ["员工每年享有 25 天年假。"]


PRODUCT = {
    f"{topic}.md": f"# {topic.title()}\n\nVelmar {text}"
    for topic, text in {
        "overview": "is an open source scheduler for batch jobs.",
        "install": "is installed with one Helm chart.",
        "queues": "keeps each team's jobs in a queue of its own.",
        "metrics": "exports its metrics on port 8443.",
        "team": "is developed by a community of contributors.",
    }.items()
}


@pytest.mark.parametrize(
    "goal",
    ["Who is the CEO of Velmar?", "Velmar 的总部在哪里？", "What does a Velmar licence cost?"],
)
async def test_the_name_of_the_documents_subject_is_no_evidence(folder, goal):
    assert await folder.holding(PRODUCT).quotes(goal) == []
    assert "Helm" in (await folder.quotes("Velmar 怎么安装？"))[0]


async def test_a_question_made_of_names_is_answered_in_its_own_language(folder):
    english = "The waitForPodsReady timeout defaults to 30 minutes."
    folder.holding({"en.md": english, "zh.md": "waitForPodsReady 的 timeout 默认值为 5 分钟。"})

    found = await folder.find("What is the default waitForPodsReady timeout?")

    assert [each.text for each in found.evidence] == [english]
    assert [each.source for each in found.related] == ["zh.md"]


async def test_code_straight_under_a_heading_is_quoted(folder):
    folder.holding(POLICIES | {"a.md": "# Installing via Krew\n\n```\nkrew install velmar\n```\n"})

    assert await folder.quotes("How do I install it via Krew?") == ["krew install velmar"]


OFFICES = {
    "a.md": "# Shanghai office\n\nThe office opens at 8:30. Parking costs 300 yuan a month.",
    "b.md": "# Shenzhen office\n\nThe office opens at 9:30. Parking costs 450 yuan a month.",
    "c.md": "# Results\n\nRevenue was 40 million yuan in 2024.",
    "stock.csv": "仓库,产品,库存数量\n上海仓,扫描枪,320\n深圳仓,扫描枪,85\n",
    "work.txt": "考勤制度\n\n一、加班\n工作日加班按工资的150%支付。\n",
}


@pytest.mark.parametrize(
    ("goal", "answer"),
    [
        ("How many days of annual leave do employees get? Answer in Chinese.", LEAVE),
        ("加班工资怎么算？请用英文回答。", "工作日加班按工资的150%支付。"),
    ],
)
async def test_the_language_asked_for_never_displaces_the_answer(folder, goal, answer):
    assert (await folder.holding(POLICIES | OFFICES).quotes(goal))[0] == answer


@pytest.mark.parametrize(
    "goal", ["How much is parking at the Beijing office?", "What was revenue in 2023?"]
)
async def test_one_place_or_year_does_not_answer_for_another(folder, goal):
    folder.holding(OFFICES)

    assert await folder.quotes(goal) == []
    assert await folder.quotes(goal.replace("Beijing", "Shanghai").replace("2023", "2024"))


async def test_things_compared_across_languages_each_get_their_own_document(folder):
    found = await folder.holding(OFFICES).find("上海办公室和深圳办公室的区别")

    parts = {(each.part, each.source) for each in found.evidence}
    assert parts == {("上海办公室", "a.md"), ("深圳办公室", "b.md")}


async def test_a_comparison_covers_each_aspect_of_each_thing(folder):
    sheet = "# Falcon {}\n\n## Battery\n\nIt lasts a day.\n\n## Weight\n\nThe weight is {} kg."
    sheet += "\n\n## Warranty\n\nThe warranty is {} months."
    folder.holding({"a.md": sheet.format("X100", 1, 24), "b.md": sheet.format("X200", 2, 36)})

    quotes = await folder.quotes("Compare the warranty and weight of the Falcon X100 and X200")

    assert all(any(fact in each for each in quotes) for fact in ("1 kg", "2 kg", "24 m", "36 m"))


DATED = {
    "leave.md": "# Leave\n\nUp to 5 unused days are carried over. They expire on 31 March.",
    "假期.md": "# 假期\n\n未休完的年假最多可结转 5 天到下一年 1 月。结转的假期在 3 月 31 日失效。",
}


@pytest.mark.parametrize(
    "goal", ["What was the weather on 31 March?", "3月31日天气怎么样？", "总结2026年1月5日到11日"]
)
async def test_a_date_is_no_evidence_for_what_is_asked_about_it(folder, goal):
    assert await folder.holding(DATED).quotes(goal) == []


@pytest.mark.parametrize("goal", ["What happens on 31 March?", "3月31日什么会失效？"])
async def test_a_date_still_finds_what_is_said_of_it(folder, goal):
    assert "31" in " ".join(await folder.holding(DATED).quotes(goal))


async def test_a_ranked_passage_shows_no_key_or_password(folder):
    text = "# Office\n\nThe printer is on floor 2. The wifi password is Xk7#mQ92vLp4."
    [passage] = (await folder.holding({"it.md": text}).search("where is the printer")).passages

    assert "floor 2" in passage.quote
    assert "Xk7#mQ92vLp4" not in passage.model_dump_json()


async def test_a_question_brings_its_answer_and_unread_mail_is_named(folder):
    faq = "Q: Can I bring pets?\nA: No.\n\nQ: Can I park a bike?\nA: No.\n"
    files = {"faq.txt": faq, "party.eml": "Subject: Party\n\nIt is in May.", "logo.png": "x"}

    found = await folder.holding(files).find("Can I bring pets? Can I park a bike?")

    assert [each.text for each in found.evidence] == faq.replace("\n\n", "\n").splitlines()
    assert [each.source for each in found.skipped] == ["party.eml"]


async def test_a_year_between_two_editions_finds_the_one_then_in_force(folder):
    edition = "# Travel\n\nEffective 1 January {}\n\nThe hotel limit is ${} per night."
    folder.holding({"old.md": edition.format(2024, 150), "new.md": edition.format(2026, 210)})

    assert await folder.quotes("What was the hotel limit in 2025?") == [
        "The hotel limit is $150 per night."
    ]
    assert not await folder.quotes("What was the hotel limit in 2019?")


PLANTS = {
    "a.md": "# Plant A\n\nPlant A has 120 employees. The night shift starts at 22:00.",
    "b.md": "# Plant B\n\nPlant B has 340 employees. The night shift starts at 23:00.",
    "c.md": "# 1号仓库\n\n1号仓库的面积为3000平方米。",
}


@pytest.mark.parametrize(
    ("goal", "known", "missing"),
    [("How many employees does Plant {} have?", "B", "C"), ("{}号仓库的面积是多少？", "1", "3")],
)
async def test_a_thing_with_another_letter_or_number_does_not_answer(folder, goal, known, missing):
    folder.holding(PLANTS)

    assert await folder.quotes(goal.format(missing)) == []
    assert len(await folder.quotes(goal.format(known))) == 1


async def test_a_passage_on_every_plant_answers_for_one_that_it_does_not_name(folder):
    text = "Plant A has a canteen. All other plants give meal vouchers."
    quotes = await folder.holding({"a.md": text}).quotes("Does Plant C give meal vouchers?")
    assert "All other plants give meal vouchers." in quotes


async def test_things_that_differ_by_a_letter_keep_their_own_facts(folder):
    found = await folder.holding(PLANTS).find("Compare Plant A and Plant B")

    sources = {(each.part, each.source) for each in found.evidence}
    assert sources == {("Plant A", "a.md"), ("Plant B", "b.md")}
