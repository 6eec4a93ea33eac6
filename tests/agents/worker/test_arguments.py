import time

import pytest

from reachnet.nodes.definition import NodeDefinition
from reachnet_agents.worker.arguments.parameters import parameters_of
from reachnet_agents.worker.arguments.reading import read, read_answer
from tests.support.workers import taking

TEXT = {"type": "string"}
NUMBER = {"type": "number"}
COUNT = {"type": "integer", "minimum": 1}
CURRENCY = {"enum": ["USD", "EUR"]}
DATE = {"type": "string", "format": "date"}
EMAIL = {"type": "string", "format": "email"}
TICKET = {"type": "string", "pattern": r"^T-\d{2}$"}
PRIORITY = {"enum": ["low", "high", "very_high"]}


def parameters(properties):
    schema = taking(*properties, **properties) | {"$defs": {"priority": PRIORITY}}
    node = NodeDefinition(
        id="s", type="command", protocol="stdio", description="", parameters=schema
    )
    return parameters_of(node)


@pytest.mark.parametrize(
    ("properties", "text", "values"),
    [
        ({"id": TICKET}, "关闭T-12吧", ["T-12"]),
        ({"id": TICKET}, "close t-12.", ["T-12"]),
        ({"id": {"pattern": "^INV-"}}, "pay INV-2024-7 now", ["INV-2024-7"]),
        ({"id": {"pattern": "^[A-Z]{3}$"}}, "the flight to OSL", ["OSL"]),
        ({"user_id": {"pattern": "^[a-z0-9]+$"}}, "lock the account u123", ["u123"]),
        ({"ticket_id": TEXT}, "close ticket 4521", ["4521"]),
        ({"level": PRIORITY}, "make it Very-High", ["very_high"]),
        ({"level": PRIORITY}, "high, not low", ["high"]),
        ({"level": {"anyOf": [{"$ref": "#/$defs/priority"}, {"type": "null"}]}}, "low", ["low"]),
        ({"team": {"enum": ["IT", "HR"]}}, "send it to HR", ["HR"]),
        ({"id": TICKET, "amount": NUMBER}, "refund $1,200.50 on T-12", ["T-12", 1200.5]),
        ({"amount": NUMBER}, "退款1.5万元", [15000]),
        ({"nights": COUNT, "guests": COUNT}, "book 3 nights for 2 guests", [3, 2]),
        ({"nights": COUNT, "guests": COUNT}, "book nights 3 guests 2", [3, 2]),
        ({"nights": COUNT, "guests": COUNT}, "book 1 night for 2 guests", [1, 2]),
        ({"nights": COUNT, "guests": COUNT}, "book guests=2, nights=3", [3, 2]),
        ({"nights": COUNT, "guests": COUNT}, "three nights for two guests", [3, 2]),
        ({"day": DATE, "seats": COUNT}, "4 on March 5, 2027", ["2027-03-05", 4]),
        ({"day": DATE}, "2027年3月5日的", ["2027-03-05"]),
        (
            {"start_date": DATE, "end_date": DATE},
            "from 2027-03-05 to 2027-03-09",
            ["2027-03-05", "2027-03-09"],
        ),
        (
            {"amount": NUMBER, "from": CURRENCY, "to": CURRENCY},
            "convert 20 from usd to eur",
            [20, "USD", "EUR"],
        ),
        (
            {"amount": NUMBER, "from": CURRENCY, "to": CURRENCY},
            "convert 20 USD to EUR",
            [20, "USD", "EUR"],
        ),
        ({"urgent": {"type": "boolean"}}, "it is not urgent", [False]),
        ({"urgent": {"type": "boolean"}}, "urgent=no", [False]),
        ({"is_urgent": {"type": "boolean"}}, "an urgent one", [True]),
        (
            {"to": EMAIL, "body": TEXT},
            "发给a.b@example.com，内容是：你好，请查收",
            ["a.b@example.com", "你好，请查收"],
        ),
        (
            {"to": EMAIL, "body": TEXT},
            "mail a@example.com saying it is late.",
            ["a@example.com", "it is late"],
        ),
        ({"subject": TEXT, "body": TEXT}, 'body "See T-1" subject “Hi”', ["Hi", "See T-1"]),
        (
            {"title": TEXT, "priority": PRIORITY},
            "about low ink with high priority",
            ["low ink", "high"],
        ),
        (
            {"title": TEXT, "priority": PRIORITY},
            "title: No ink, priority: high",
            ["No ink", "high"],
        ),
        (
            {"title": TEXT, "priority": PRIORITY},
            "title='low ink' priority=very high",
            ["low ink", "very_high"],
        ),
        ({"city": TEXT}, "What's the weather in New York?", ["New York"]),
        ({"city": TEXT}, "What's the weather in Paris today?", ["Paris"]),
        ({"query": TEXT}, "search the wiki for annual leave", ["annual leave"]),
        ({"ids": {"type": "array", "items": TICKET}}, "T-11, T-12", [["T-11", "T-12"]]),
        ({"filter": {"type": "object"}}, 'filter={"a": 1}', [{"a": 1}]),
    ],
)
def test_values_are_read_by_schema(properties, text, values):
    assert read(parameters(properties), text).values == dict(zip(properties, values, strict=True))


@pytest.mark.parametrize(
    ("properties", "text"),
    [
        ({"id": TICKET}, "T-123 or XT-12 or T-12-9"),
        ({"id": TICKET}, "T-11 or T-12"),
        ({"id": TICKET}, "id=T-1 like T-12"),
        ({"level": PRIORITY}, "follow the highway"),
        ({"count": COUNT}, "count 0"),
        ({"count": COUNT}, "ORD-2024-8899 at 10:30"),
        ({"day": DATE}, "on 01/02/2027 or 2027-02-30"),
        ({"nights": COUNT, "guests": COUNT}, "book 3"),
        ({"from": CURRENCY, "to": CURRENCY}, "USD"),
        ({"subject": TEXT, "body": TEXT}, 'send "Hello there"'),
        ({"title": TEXT}, "open a ticket for me"),
        ({"assignee": TEXT}, "I want to assign it"),
    ],
)
def test_what_is_absent_or_in_doubt_is_not_guessed(properties, text):
    assert read(parameters(properties), text).values == {}


def test_a_value_inside_a_message_fills_nothing_else():
    reading = read(parameters({"id": TICKET, "message": TEXT}), 'say "T-12 is done"')
    assert reading.values == {"message": "T-12 is done"}


@pytest.mark.parametrize(
    ("schema", "answer", "value"),
    [
        (TEXT, "No ink: tray 2", "No ink: tray 2"),
        (TEXT, 'x="quoted"', "quoted"),
        (COUNT, "about ３ please", 3),
        (COUNT, "three", 3),
        (COUNT, "两个小时", 2),
        ({"type": "boolean"}, "否", False),
        ({"type": "array", "items": TEXT}, "red, dark blue", ["red", "dark blue"]),
        ({"type": "string", "pattern": r"^\p{Han}+$"}, "华东", "华东"),
        ({"type": "string", "format": "date"}, "5 March 2027", "2027-03-05"),
    ],
)
def test_an_answer_is_read_for_its_parameter(schema, answer, value):
    [parameter] = parameters({"x": schema})
    assert read_answer(parameter, [parameter], answer) == {"x": value}


@pytest.mark.parametrize("answer", ["the same one", "一样", "no one knows"])
def test_a_number_word_in_an_idiom_is_no_count(answer):
    [parameter] = parameters({"x": COUNT})
    assert read_answer(parameter, [parameter], answer) == {}


@pytest.mark.parametrize("unit", ["1 ", "a", " 'a", "“", "to ", "low ", "title=", "title={", "a-"])
def test_the_longest_request_is_read_quickly(unit):
    every = {"id": TICKET, "n": COUNT, "level": PRIORITY, "title": TEXT, "city": TEXT, "at": EMAIL}
    started = time.process_time()
    read(parameters(every), unit * (8000 // len(unit)))
    assert time.process_time() - started < 1
