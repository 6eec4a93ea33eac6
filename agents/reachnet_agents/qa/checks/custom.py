"""A check of the operator's own: a skill in the home's `checks` folder, run in the sandbox."""

import asyncio
from pathlib import Path

from pydantic import ValidationError

from reachnet.contracts.base import Contract, JsonObject, explain
from reachnet.contracts.standards import Standard
from reachnet.errors import ConfigurationError, RunError
from reachnet.home import CHECKS, Home
from reachnet.nodes.context import CallContext
from reachnet.nodes.definition import Node
from reachnet.nodes.result import PlannedCall
from reachnet.runtime import Runtime
from reachnet_agents.qa.checks.review import Objection, Review

_LONGEST_REASON = 300


class Finding(Contract):
    reason: str
    sentence: int | None = None


class CheckResult(Contract):
    failures: list[Finding]


async def run_custom_check(
    runtime: Runtime, standard: Standard, review: Review, context: CallContext
) -> list[Objection]:
    """A check that cannot run is an error, and never a pass."""
    node = await asyncio.to_thread(_load, runtime, standard)
    runtime.executor.grant([node])
    call = PlannedCall(id=f"check:{standard.id}", node=node.definition.id, arguments=_input(review))
    answer = (await runtime.executor.call(call, context)).unwrap()
    try:
        findings = CheckResult.model_validate(answer).failures
    except ValidationError as error:
        raise RunError(
            f'The check {standard.skill} must print {{"failures": [...]}}: {explain(error)}.'
        ) from error
    positions = range(len(review.sentences))
    return [
        Objection(f.reason[:_LONGEST_REASON], f.sentence if f.sentence in positions else None)
        for f in findings
    ]


def _folder(home: Home) -> Path:
    if not home.database_url:
        return home.folder(CHECKS)
    from reachnet.cluster.checks import checks_folder

    return checks_folder(home)


def _load(runtime: Runtime, standard: Standard) -> Node:
    from reachnet.skills.loading import load_skills

    folder = _folder(runtime.home)
    nodes = load_skills(
        folder,
        scopes={},
        base=folder,
        allowed_domains=[],
        profile=runtime.settings.profile,
        home=runtime.home,
    )
    node = next((each for each in nodes if each.definition.id == standard.skill), None)
    if node is None:
        raise ConfigurationError(
            f"The standard {standard.id} needs a skill named {standard.skill}. "
            f"Put its folder in REACH_HOME/{CHECKS}."
        )
    if node.definition.dangerous or node.definition.type != "command":
        raise ConfigurationError(f"The check {standard.skill} must be a command with no network.")
    return node


def _input(review: Review) -> JsonObject:
    return {
        "goal": review.request.goal,
        "language": review.draft.language,
        "title": review.draft.title,
        "headings": [section.heading for section in review.draft.sections],
        "sentences": [
            {
                "text": sentence.text,
                "citations": [
                    {"source": each.source, "locator": each.locator, "quote": each.text}
                    for each in review.cited(sentence)
                ],
            }
            for sentence in review.sentences
        ],
    }
