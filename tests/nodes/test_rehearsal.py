import pytest

from reachnet.errors import InputRequired
from reachnet.nodes.placeholder import placeholder_for
from reachnet.nodes.rehearsal import Rehearsal, StatedResult
from reachnet.nodes.schema import Schema
from tests.nodes.test_executor import Probe, asked, planned
from tests.support.tasks import decided, new_context


@pytest.fixture
def rehearsal(home):
    return Rehearsal.begin(home)


async def approved(runtime, node):
    runtime.executor.grant([node])
    call, context = planned({"n": 1}), new_context()
    waiting = await asked(runtime, call, context)
    return await runtime.executor.call(call, decided(context, runtime.home, waiting.approvals[0]))


async def test_an_approved_dangerous_call_is_recorded_and_not_run(rehearsal, make_runtime):
    node = Probe(dangerous=True)
    result = await approved(make_runtime(), node)
    assert (result.failure, node.calls) == (None, [])
    assert [(call.node, call.arguments) for call in rehearsal.calls()] == [("probe", {"n": 1})]


async def test_a_rehearsal_lets_no_call_past_its_approval(rehearsal, make_runtime):
    rehearsal.prepare({"probe": StatedResult(value=1)})
    runtime = make_runtime()
    runtime.executor.grant([Probe(dangerous=True)])
    with pytest.raises(InputRequired):
        await runtime.executor.call(planned(), new_context())


async def test_on_any_other_home_it_runs(runtime):
    node = Probe(dangerous=True)
    await approved(runtime, node)
    assert node.calls == [{"n": 1}]
    assert Rehearsal.on(runtime.home) is None


async def test_a_harmless_node_runs_unless_its_result_is_stated(rehearsal, make_runtime):
    runtime, node = make_runtime(), Probe(idempotent=True)
    runtime.executor.grant([node])
    assert (await runtime.executor.call(planned({"n": 1}), new_context())).value == {"n": 1}
    rehearsal.prepare({"probe": StatedResult(error="It is down.")})
    result = await runtime.executor.call(planned({"n": 2}, id="2"), new_context())
    assert (result.failure.message, node.calls) == ("It is down.", [{"n": 1}])
    assert runtime.executor.statistics["probe"].success_rate == 1


async def test_a_granted_agent_is_not_asked_even_if_it_only_reads(rehearsal, make_runtime):
    runtime, node = make_runtime(), Probe(idempotent=True)
    node.definition = node.definition.model_copy(update={"type": "agent"})
    runtime.executor.grant([node])
    await runtime.executor.call(planned(), new_context())
    assert (node.calls, [call.is_skill for call in rehearsal.calls()]) == ([], [True])


def test_a_placeholder_fits_its_schema():
    properties = {
        "id": {"type": "string"},
        "count": {"type": ["integer", "null"], "minimum": 1},
        "state": {"enum": ["sent", "queued"]},
        "receipt": {"$ref": "#/$defs/receipt"},
        "rows": {"anyOf": [{"type": "array"}, {"type": "null"}]},
    }
    receipt = {"required": ["ok"], "properties": {"ok": {"type": "boolean"}}}
    schema = {"required": [*properties], "properties": properties, "$defs": {"receipt": receipt}}
    value = placeholder_for(schema)
    assert value.keys() == properties.keys()
    assert not Schema(schema, "returns").problems(value)
