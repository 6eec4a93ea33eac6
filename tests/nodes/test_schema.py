import pytest

from reachnet.errors import ConfigurationError
from reachnet.nodes.schema import Schema


@pytest.mark.parametrize(
    ("wanted", "given", "coerced"),
    [
        ("integer", "42", 42),
        ("integer", 3.0, 3),
        ("integer", "9007199254740993", 9007199254740993),
        ("number", "0.1", 0.1),
        ("boolean", "False", False),
        ("string", 42, "42"),
        (["integer", "string"], "42", "42"),
        (["null", "integer"], "0", 0),
    ],
)
def test_a_conversion_that_loses_nothing_is_made(wanted, given, coerced):
    result = Schema({"type": wanted}, "test").coerce(given)

    assert (result, type(result)) == (coerced, type(coerced))


@pytest.mark.parametrize(
    ("wanted", "given"),
    [
        ("integer", 3.5),
        ("integer", "007"),
        ("integer", "1,000"),
        ("integer", True),
        ("number", "0.1234567890123456789012"),
        ("number", "nan"),
        ("boolean", "no"),
        ("boolean", 1),
        ("string", None),
        ("string", ["a"]),
    ],
)
def test_a_conversion_that_would_guess_is_a_problem(wanted, given):
    schema = Schema({"type": wanted}, "test")

    assert schema.problems(schema.coerce(given))


def test_defaults_and_conversions_reach_through_lists_and_references():
    line = {"properties": {"count": {"type": "integer"}, "unit": {"default": "box"}}}
    schema = Schema({"items": {"$ref": "#/$defs/line"}, "$defs": {"line": line}}, "test")

    assert schema.coerce([{"count": "2"}]) == [{"count": 2, "unit": "box"}]


def test_a_conversion_reaches_through_this_or_null():
    optional = {"anyOf": [{"type": "integer"}, {"type": "null"}]}

    assert Schema({"items": optional}, "test").coerce(["42", None]) == [42, None]


@pytest.mark.parametrize(
    "reference", ["#/$defs/a~1b", "#/$defs/Page%5BOrder%5D", "#/$defs/either/anyOf/0"]
)
def test_a_reference_is_read_as_a_json_pointer(reference):
    count = {"type": "integer"}
    parts = {"a/b": count, "Page[Order]": count, "either": {"anyOf": [count, {"type": "array"}]}}

    assert Schema({"items": {"$ref": reference}, "$defs": parts}, "test").coerce(["2"]) == [2]


def test_a_schema_may_refer_to_itself():
    schema = Schema({"properties": {"size": {"type": "integer"}, "next": {"$ref": "#"}}}, "test")

    assert schema.coerce({"next": {"next": {"size": "2"}}}) == {"next": {"next": {"size": 2}}}


@pytest.mark.parametrize(
    ("field", "filled"),
    [
        ({"type": "string"}, {}),
        ({"enum": ["a", "b"]}, {}),
        ({"$ref": "#/$defs/address"}, {}),
        ({"anyOf": [{"type": "string"}, {"type": "integer"}]}, {}),
        ({}, {"note": None}),
        ({"type": ["string", "null"]}, {"note": None}),
        ({"anyOf": [{"$ref": "#/$defs/address"}, {"type": "null"}]}, {"note": None}),
    ],
)
def test_a_default_of_null_is_filled_in_only_where_it_fits(field, filled):
    properties, parts = {"note": {**field, "default": None}}, {"address": {"type": "object"}}
    schema = Schema({"properties": properties, "$defs": parts}, "test")

    assert schema.coerce({}) == filled
    assert not schema.problems(filled)


@pytest.mark.parametrize(
    ("field", "fault"),
    [({"type": "int"}, "n.type must be one of string, integer"), ({"minimum": "1"}, "n.minimum: ")],
)
def test_a_fault_in_a_schema_is_placed(field, fault):
    with pytest.raises(ConfigurationError, match=f"Schema: properties.{fault}"):
        Schema({"properties": {"n": field}}, "test")


def test_a_schema_cannot_refer_to_a_file(tmp_path):
    (tmp_path / "other.json").write_text("{}")

    with pytest.raises(ConfigurationError, match="not a valid JSON Schema"):
        Schema({"$ref": (tmp_path / "other.json").as_uri()}, "test")
