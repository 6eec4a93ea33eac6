from benchmarks.features.cases import chosen, filled, read_cases
from benchmarks.features.inputs import INPUTS
from benchmarks.features.interfaces import Interfaces


def test_each_case_names_an_input_and_an_interface():
    cases = read_cases()
    assert {case.input for case in cases} == set(INPUTS)
    assert all(hasattr(Interfaces, case.interface) for case in cases)


def test_words_choose_cases_by_feature_and_interface():
    names = [case.name for case in chosen(read_cases(), ["backup", "verify:mcp"])]
    assert names == ["verify:mcp", "backup:cli"]


def test_a_placeholder_that_stands_alone_keeps_its_type():
    call = {"count": "{size}", "words": ["{size} rows", True]}
    assert filled(call, {"size": 3}) == {"count": 3, "words": ["3 rows", True]}
