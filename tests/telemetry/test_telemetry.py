import json
import logging
import os
import subprocess
import sys

import pytest

from reachnet.nodes.result import PlannedCall
from reachnet.telemetry.logs import LogFormatter
from reachnet.telemetry.prometheus import exposition
from reachnet.telemetry.spans import Span, trace_of
from tests.support.tasks import new_context

UNCONFIGURED = """
import sys
from reachnet.a2a.serving import process
with process.tracing("a", process.Settings().telemetry):
    heavy = ("opentelemetry.sdk", "opentelemetry.exporter", "prometheus_client")
    print([name for name in sys.modules if name.startswith(heavy)])
"""


def test_a_server_imports_no_sdk_unless_it_is_configured():
    environment = {name: value for name, value in os.environ.items() if "OTLP" not in name}
    found = subprocess.check_output([sys.executable, "-c", UNCONFIGURED], env=environment)
    assert found.strip() == b"[]"


@pytest.mark.parametrize("header", ["x", f"00-{'0' * 32}-{'1' * 16}-01", f"00-{'a' * 32}-1-01"])
def test_an_unsound_traceparent_is_ignored(header):
    span = Span("task", "goal", parent=header)
    assert (span.trace, span.parent) == (trace_of("goal"), None)


def test_a_json_log_line_names_its_goal_and_holds_no_secret():
    try:
        raise ValueError("postgres://app:hunter2@db")
    except ValueError:
        record = logging.LogRecord("n", logging.ERROR, "", 0, "两行\n%s", ("x",), sys.exc_info())
    with Span("task", "goal") as span:
        [line] = LogFormatter("qa", as_json=True).format(record).splitlines()

    entry = json.loads(line)
    assert (entry["message"], entry["goal"], entry["trace"]) == ("两行\nx", "goal", span.trace)
    assert "ValueError: postgres://app:[redacted]@db" in entry["exception"]


async def test_an_invented_node_name_is_no_label(runtime):
    await runtime.executor.call(PlannedCall(id="1", node="my diary", arguments={}), new_context())

    text = exposition(runtime.audit.metrics).decode()
    assert 'reach_node_calls_total{node="unknown",outcome="denied"} 1.0' in text
    assert "diary" not in text
