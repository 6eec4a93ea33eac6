"""A goal as its workflows stored it, with each step's whole result, which the audit log cuts."""

from dataclasses import dataclass

from dbos import DBOSClient

from reachnet.home import Home
from reachnet.store.place import stores_on
from reachnet_coordinator.journal import Delivery, Journal
from reachnet_coordinator.workflow import Start
from reachnet_coordinator.workflow_store import WORKFLOWS, WorkflowStore, workflow_id_of


@dataclass(frozen=True)
class Past:
    first: Start
    latest: Start
    """With every answer that was given."""
    deliveries: Journal


def read_past(home: Home, goal: str) -> Past | None:
    """None for a task that an agent was given directly. It blocks, and starts no workflow."""
    if WORKFLOWS not in stores_on(home):
        return None
    with WorkflowStore(home).client() as client:
        return _read(client, goal)


def _read(client: DBOSClient, goal: str) -> Past | None:
    runs = [
        (Start.model_validate_json(each.input["args"][0]), each.workflow_id)
        for each in client.list_workflows(
            workflow_id_prefix=workflow_id_of(goal), load_output=False
        )
        if each.input
    ]
    runs = sorted(
        (run for run in runs if run[0].goal.id == goal), key=lambda run: len(run[0].goal.answers)
    )
    deliveries = {
        step["function_name"]: Delivery.model_validate_json(step["output"])
        for _, workflow in runs
        for step in client.list_workflow_steps(workflow)
        if isinstance(step["output"], str)
    }
    return Past(runs[0][0], runs[-1][0], deliveries) if runs else None
