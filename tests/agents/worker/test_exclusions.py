"""What a request leaves out is never chosen, and a condition is never dropped in silence."""

import shutil
from dataclasses import replace

import pytest

from reachnet_agents.worker.arguments.leftovers import leftovers
from reachnet_agents.worker.arguments.reading import read
from tests.agents.worker.test_arguments import EMAIL, NUMBER, PRIORITY, TEXT, TICKET, parameters
from tests.support.skill_folders import needs_sandbox
from tests.support.workers import EXAMPLE, ask, write_agent

EAST, SOUTH, NORTH, SOUTHWEST = "East China", "South China", "North China", "Southwest China"
REFUNDS = EXAMPLE.with_name("refund-report")
PERIOD = {"type": "string", "format": "period"}


@pytest.fixture
def refunds(tmp_path, start):
    """The example's first step, with its triggers."""
    shutil.copytree(REFUNDS / "skills/choose_refunds", tmp_path / "skills/choose_refunds")
    text = (REFUNDS / "agent.toml").read_text()
    first_step = text[text.index("[procedures.") : text.index('skill = "choose_refunds"')]
    return start(write_agent(tmp_path, f'{first_step}skill = "choose_refunds"'))


@needs_sandbox
async def test_a_list_of_choices_gets_the_rest(refunds):
    for request, regions in {
        "把去年华东以外的退款整理成表格发给我": [SOUTH, NORTH, SOUTHWEST],
        "把去年华东区和华南区之外的退款发给我": [NORTH, SOUTHWEST],
        "除了华东，把去年的退款整理成表格": [SOUTH, NORTH, SOUTHWEST],
        "把去年全国的退款发给我，不含华东、华北": [SOUTH, SOUTHWEST],
        "把去年全国的退款发给我，不要华东的退款": [SOUTH, NORTH, SOUTHWEST],
        "把去年全国的退款发给我，去掉华东": [SOUTH, NORTH, SOUTHWEST],
        "2025 refunds for all regions. Don't include East China.": [SOUTH, NORTH, SOUTHWEST],
        "不要西南，把去年的退款发给我": [EAST, SOUTH, NORTH],
        "E-mail me last quarter's refunds for every region except East China": [
            SOUTH,
            NORTH,
            SOUTHWEST,
        ],
        "2025 refunds other than East China, South China and North China": [SOUTHWEST],
        "2025 refunds for all regions, but not East China or North China": [SOUTH, SOUTHWEST],
        "2025 refunds outside of East China and e-mail it to me": [SOUTH, NORTH, SOUTHWEST],
        "2025 refunds for every region but North China": [EAST, SOUTH, SOUTHWEST],
        "2025 refunds, excluding refunds from East China": [SOUTH, NORTH, SOUTHWEST],
        "2025 refunds for South China, not East China": [SOUTH],
        "2025 refunds for East China and North China": [EAST, NORTH],
        "Summarise 2025 East China refunds in a tidy spreadsheet for my manager": [EAST],
        "Kindly pull all the refunds issued in the East China region during 2025, thanks": [EAST],
        "麻烦汇总一下去年华东那边发生的所有退款明细": [EAST],
        "导出最近30天华北和西南的退款记录并发到我的邮箱": [NORTH, SOUTHWEST],
    }.items():
        task = await ask(refunds, request)
        assert task.reply, (request, task.question)
        assert [each["regions"] for each in task.inputs] == [regions], request


@needs_sandbox
async def test_a_later_step_of_a_procedure_does_not_run_it_again(refunds):
    for request in (
        "Put last quarter's East China refunds in a spreadsheet, then mail it to me",
        "把上季度华东的退款整理成表格，然后发给我",
    ):
        task = await ask(refunds, request)
        assert [each["regions"] for each in task.inputs] == [[EAST]], request


@needs_sandbox
async def test_a_condition_that_nothing_takes_is_asked_about(refunds):
    for request, condition in {
        "E-mail me last quarter's East China refunds over 500 yuan": "over 500 yuan",
        "E-mail me 2025 refunds for East China and Northwest China": "Northwest China",
        "2025 refunds for Northwest China and East China": "Northwest China",
        "2025 refunds for all regions except Shanghai": "except Shanghai",
        "2025 East China refunds, and e-mail it to boss@example.com": "boss@example.com",
        "2025 refunds for all regions except Shanghai and East China": "Shanghai",
        "把去年华东500元以上的退款发给我": "500元以上",
        "把去年华东金额超过500的退款发给我": "超过500",
        "把去年华东和西北的退款发给我": "西北",
        "E-mail me last quarter's damaged refunds for East China": "damaged",
        "Damaged East China refunds for 2025": "Damaged",
        "Export the late or fraudulent 2025 North China refunds": "late or fraudulent",
        "2025 East China refunds for damaged goods": "for damaged goods",
        "2025 refunds caused by late delivery in East China": "caused by late delivery",
        "2025 East China refunds that were disputed, and mail it to me": "that were disputed",
        "The VIP refund report for East China, 2025": "VIP",
        "2025 East China refunds, only the big ones": "only the big ones",
        "把去年华东破损的退款发给我": "破损",
        "导出因质量问题产生的去年华东退款记录": "因质量问题",
        "把去年华东的退款里未完成的发给我": "未完成",
        "把去年华东的退款发给我，只要大额的": "只要大额的",
        "把去年东北、华东的退款发给我": "东北",
    }.items():
        task = await ask(refunds, request)
        assert task.reply is None, request
        assert f"`{condition}`" in task.question, request
    assert (await task.answer("是")).inputs[0]["regions"] == [EAST]
    assert "东北" in task.result.summary
    assert (await (await ask(refunds, request)).answer("否")).nodes == []


@pytest.mark.parametrize(
    ("schema", "text"),
    [
        (PRIORITY, "any priority other than low"),
        (PRIORITY, "low以外的"),
        (PRIORITY | {"default": "low"}, "not low"),
        ({"enum": ["all", "open", "closed"]}, "all except closed"),
        (TICKET, "close everything except T-11 and T-12"),
        (TICKET, "除了T-11都关闭"),
        (PERIOD, "2025 except March 2025"),
        (PERIOD, "2025, not March 2025"),
        (PERIOD, "2025年3月以外"),
        (TEXT, "give it to anyone except Bo"),
        ({"type": "array", "items": TICKET}, "all but T-11"),
        ({"type": "array", "items": PRIORITY}, "except low, high"),
        ({"type": "array", "items": PRIORITY}, "除了low，还要别的"),
    ],
)
def test_any_other_exclusion_is_a_question(schema, text):
    reading = read(parameters({"x": schema}), text)
    assert (reading.values, reading.doubts) == ({}, {"x": []})


@pytest.mark.parametrize(
    ("properties", "text", "values"),
    [
        ({"id": TICKET}, "close ticket no T-11", {"id": "T-11"}),
        ({"id": TICKET}, "T-11不要了", {"id": "T-11"}),
        ({"id": TICKET}, "删除T-11", {"id": "T-11"}),
        ({"x": {"enum": ["started", "not started"]}}, "not started", {"x": "not started"}),
        ({"x": PRIORITY | {"default": "low"}}, "not high", {}),
        ({"x": PRIORITY, "message": TEXT}, "saying it is not low", {"message": "it is not low"}),
    ],
)
def test_what_only_looks_like_an_exclusion_asks_nothing(properties, text, values):
    reading = read(parameters(properties), text)
    assert (reading.values, reading.doubts) == (values, {})


@pytest.mark.parametrize(
    ("properties", "text"),
    [
        ({"id": TICKET}, "refund T-11 for a@example.com, it cost over 500 yuan"),
        ({"level": PRIORITY}, "make it high, I have waited over 2 weeks"),
        ({"amount": NUMBER}, "list those over 500 yuan"),
        ({"to": EMAIL}, "send it to a@example.com"),
        ({"message": TEXT}, "post it saying all except Bo owe over 500 yuan"),
        ({"levels": {"type": "array", "items": PRIORITY}}, "list low and Send it to me"),
    ],
)
def test_what_is_taken_or_is_a_remark_is_no_condition(properties, text):
    assert leftovers([parameters(properties)], text) == []


def test_a_skill_that_excludes_things_is_given_the_thing():
    [levels] = parameters({"x": {"type": "array", "items": PRIORITY}})
    assert read([levels], "exclude low").values == {"x": ["high", "very_high"]}
    assert read([replace(levels, removes=True)], "exclude low").values == {"x": ["low"]}
