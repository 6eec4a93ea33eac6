"""Shows a run or a comparison as a table, and writes a run as JUnit."""

from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from reachnet.text.patterns import lazy_regex
from reachnet.text.shortening import shortened
from reachnet_cli.evaluation.comparing import Comparison
from reachnet_cli.evaluation.outcomes import CaseOutcome, Evaluation
from reachnet_cli.terminal import show, show_table

_NOT_XML = lazy_regex("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_TITLE_CHARACTERS = 70


def show_evaluation(evaluation: Evaluation) -> None:
    # Failures go last, where the eye lands when the command ends.
    cases = sorted(evaluation.cases, key=lambda case: (not case.passed, not case.is_excused))
    rows = ([_verdict(case), case.level, _title(case.id), _why(case)] for case in cases)
    show_table(["result", "level", "case", "why"], rows)
    summary = evaluation.summary
    known = f" ({summary.known_failures} known)" if summary.known_failures else ""
    show(f"\n{summary.passed} of {summary.cases} passed, {summary.failed} failed{known}.")
    if summary.tool_cases:
        show(_wrong_calls(evaluation))


def show_comparison(comparison: Comparison) -> None:
    rows = [
        [verdict, _title(change.id), "\n".join(change.reasons)]
        for verdict, changes in (("fixed", comparison.wins), ("BROKEN", comparison.losses))
        for change in changes
    ]
    if rows:
        show_table(["change", "case", "the failure"], rows)
        show("")
    sides = {"baseline": comparison.baseline, "candidate": comparison.candidate}
    show_table(
        ["", "configuration", "passed", "tokens", "seconds"],
        (
            [
                role,
                side.configuration,
                f"{side.passed}/{comparison.cases}",
                side.tokens,
                side.seconds,
            ]
            for role, side in sides.items()
        ),
    )
    low, high = comparison.interval
    show(
        f"\nThe candidate's win rate is {comparison.win_rate:.1%} "
        f"(95% interval {low:.1%} to {high:.1%}; 50% is even): "
        f"{len(comparison.wins)} won, {len(comparison.losses)} lost, {comparison.ties} tied."
    )
    for name in comparison.unpaired:
        show(f"Left out, since only one side has it: {name}")
    show("That is a regression." if comparison.regressed else "No regression.")


def junit(evaluation: Evaluation) -> bytes:
    root = Element("testsuites", name="reach eval")
    for name, cases in groupby(evaluation.cases, lambda case: case.suite):
        suite = _add(root, "testsuite", name=name)
        for case in cases:
            _add_case(suite, case)
    if evaluation.summary.tool_cases:
        suite = _add(root, "testsuite", name="limits")
        limit = _add(suite, "testcase", classname="limits", name="wrong calls", time="0")
        if evaluation.has_too_many_wrong_calls:
            _add(limit, "failure", message=_wrong_calls(evaluation))
    counted = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}
    for element in (root, *root):
        for attribute, tag in counted.items():
            element.set(attribute, str(len(list(element.iter(tag)))))
        seconds = sum(float(case.attrib["time"]) for case in element.iter("testcase"))
        element.set("time", f"{seconds:.3f}")
    indent(root)
    document: bytes = tostring(root, encoding="utf-8", xml_declaration=True)
    return document


def _add_case(suite: Element, case: CaseOutcome) -> None:
    element = _add(suite, "testcase", classname=case.suite, name=case.name, time=str(case.seconds))
    if case.is_excused:
        _add(element, "skipped", _why(case), message=f"Known failure: {case.known_failure}")
    elif not case.passed:
        tag = "error" if any(fault.kind == "error" for fault in case.faults) else "failure"
        _add(element, tag, _why(case), message=case.reasons[0], type=case.faults[0].kind)


def _add(parent: Element, tag: str, text: str = "", **attributes: str) -> Element:
    safe = {name: _NOT_XML.sub("\ufffd", value) for name, value in attributes.items()}
    element = SubElement(parent, tag, safe)
    element.text = _NOT_XML.sub("\ufffd", text)
    return element


def _verdict(case: CaseOutcome) -> str:
    return "pass" if case.passed else "known" if case.is_excused else "FAIL"


def _why(case: CaseOutcome) -> str:
    if case.passed and case.known_failure:
        return "It passes now. Remove its known_failure."
    return "\n".join(case.reasons)


def _title(name: str) -> str:
    return shortened(name, _TITLE_CHARACTERS)


def _wrong_calls(evaluation: Evaluation) -> str:
    summary, verb = evaluation.summary, "over" if evaluation.has_too_many_wrong_calls else "within"
    return (
        f"Wrong calls in {summary.wrong_calls} of {summary.tool_cases} cases on tools: "
        f"{summary.wrong_call_rate:.1%}, {verb} the limit of {evaluation.max_wrong_calls * 100:g}%."
    )
