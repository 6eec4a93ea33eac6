import pytest

from reachnet.nodes.definition import NodeDefinition
from reachnet_agents.worker.arguments.corrections import corrected
from reachnet_agents.worker.arguments.parameters import parameters_of
from reachnet_agents.worker.arguments.reading import read
from reachnet_agents.worker.clauses import split
from tests.support.workers import taking

TEXT, DATE = {"type": "string"}, {"type": "string", "format": "date"}
CODE = {"type": "string", "pattern": r"ORD-\d+"}
LEVEL = {"enum": ["low", "high"]}


def arguments(text, **properties):
    schema = taking(*properties, **properties)
    node = NodeDefinition(
        id="skill", type="function", protocol="python", description="A skill.", parameters=schema
    )
    parameters = parameters_of(node)
    return read(parameters, corrected([parameters], text)).values, corrected([parameters], text)


@pytest.mark.parametrize(
    "text",
    [
        "change the address from {old} to {new}",
        "change {old} to {new}",
        "replace {old} with {new}",
        "the address is not {old} but {new}",
        "the address isn't {old}, it's {new}",
        "send it not to {old} but to {new}",
        "send it to {new}, not {old}",
        "send it to {new} instead of {old}",
        "instead of {old}, send it to {new}",
        "the old address was {old}, the new one is {new}",
    ],
)
def test_only_the_new_address_is_read(text):
    values, rest = arguments(
        text.format(old="1 Old Road, York", new="2 New Road, Hull"), address=TEXT
    )
    assert values == {"address": "2 New Road, Hull"}
    assert "York" not in rest
    assert not any(clause.forbids for clause in split(rest))


@pytest.mark.parametrize(
    "text",
    [
        "地址不是{old}，是{new}",
        "不是{old}而是{new}",
        "把地址从{old}改成{new}",
        "地址由{old}变更为{new}",
        "把{old}换成{new}",
        "寄到{new}，不是{old}",
        "{old}写错了，应该是{new}",
    ],
)
def test_only_the_new_address_is_read_in_chinese(text):
    values, _ = arguments(text.format(old="南京路1号", new="上海市淮海路2号"), address=TEXT)
    assert values == {"address": "上海市淮海路2号"}


@pytest.mark.parametrize(
    ("text", "name", "schema", "value"),
    [
        ("move it from March 1, 2027 to March 9, 2027", "date", DATE, "2027-03-09"),
        ("从2027年3月1日推迟到2027年3月9日", "date", DATE, "2027-03-09"),
        ("raise it from low to high", "level", LEVEL, "high"),
        ("change it from 2 nights to 3", "nights", {"type": "integer"}, 3),
        ("reassign it from Ann to Bo", "assignee", TEXT, "Bo"),
        ('rename it from "Old" to "New"', "title", TEXT, "New"),
        ("refund ORD-2, not ORD-1", "order_id", CODE, "ORD-2"),
    ],
)
def test_any_kind_of_value_can_be_corrected(text, name, schema, value):
    assert arguments(text, **{name: schema})[0] == {name: value}


def test_a_skill_that_takes_both_ends_gets_both():
    values, _ = arguments("move it from 2027-03-01 to 2027-03-09", start=DATE, end=DATE)
    assert values == {"start": "2027-03-01", "end": "2027-03-09"}


def test_a_range_is_still_a_question():
    assert arguments("book from 2027-03-01 to 2027-03-09", date=DATE)[0] == {}
    assert arguments("update from ORD-1 to ORD-5", order_id=CODE)[0] == {}


def test_a_message_keeps_its_words():
    text = "notify them saying it is high, not low"
    assert arguments(text, level=LEVEL, message=TEXT)[1] == text
