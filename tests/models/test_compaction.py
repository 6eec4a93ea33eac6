from reachnet.models.transcript import Transcript
from reachnet.nodes.result import NodeResult, PlannedCall


def test_results_beyond_the_window_become_one_bounded_summary():
    calls = (PlannedCall(id=f"call:{n}", node="find", arguments={"n": n}) for n in range(100))
    transcript = Transcript("go", [NodeResult(call=call, value="raw") for call in calls])

    shown = transcript.prompt([], digest_characters=300, window=2).untrusted

    assert [key for key in shown if key.startswith("result")] == [
        "result call:98",
        "result call:99",
    ]
    summary = shown["summary of earlier calls"]
    assert summary.startswith("find completed: 98\n")
    assert summary.endswith('call:97: find with {"n":97}: completed')
    assert len(summary) <= 300
