"""A skill as its worker would load it, for the operator to look at and try."""

import difflib
from pathlib import Path
from typing import TYPE_CHECKING
from uuid import uuid4

from pydantic import JsonValue

from reachnet.contracts.base import JsonObject
from reachnet.errors import ConfigurationError, NodeError, PermissionNeeded, UsageError
from reachnet.home import Home
from reachnet.nodes.definition import NodeDefinition
from reachnet.settings import Limits, Profile, Settings
from reachnet.skills.agentfile import AGENT_FILE, SecuritySection, load_agent_file
from reachnet.skills.loading import load_skills
from reachnet.skills.scanning import Skill, built_in_folder, distinctly_named, scan

# What only a run needs is imported then, so that listing skills loads no store.
if TYPE_CHECKING:
    from reachnet.nodes.runner import Runner


def skill_named(name: str, folder: Path) -> Skill:
    """A fault in another skill's file does not stand in the way."""
    skills, faults = scan(folder)
    if named := distinctly_named([skill for skill in skills if skill.manifest.name == name]):
        return named[0]
    if faults:
        # An unreadable file may hold the name, most likely the one in a folder of that name.
        raise faults[min(faults, key=lambda file: file.parent.name != name)]
    names = [skill.manifest.name for skill in skills]
    nearest = "".join(f" Did you mean {n!r}?" for n in difflib.get_close_matches(name, names, 1))
    fix = nearest or " Pass the folder that holds it with --skills."
    raise UsageError(f"{folder} has no skill named {name!r}.{fix}")


class Trial:
    def __init__(self, skill: Skill) -> None:
        self.skill = skill
        bases = [at.parent for at in skill.file.absolute().parents if at.name == "skills"]
        if skill.file.is_relative_to(built_in_folder()):
            bases.append(Path.cwd())
        base = next((base for base in bases if (base / AGENT_FILE).is_file()), None)
        agent = load_agent_file(base / AGENT_FILE) if base else None
        self._base = base or skill.file.parent
        self._scopes = agent.scopes if agent else {}
        self._security = agent.security if agent else SecuritySection()
        self._read_only = set(self._security.read_only) & {skill.manifest.name}

    def definition(self, profile: Profile) -> NodeDefinition:
        """Scopes that are not defined are left for `run` to report."""
        named = (self._scopes.get(name) for name in self.skill.manifest.security.scopes)
        has_hosts = any(scope and scope.hosts for scope in named)
        return self.skill.manifest.definition(
            profile, has_hosts=has_hosts, read_only=bool(self._read_only)
        )

    def runner(self, profile: Profile, home: Home) -> "Runner":
        from reachnet.nodes.runner import Runner

        [node] = load_skills(
            self.skill.file.parent,
            scopes=self._scopes,
            base=self._base,
            allowed_domains=self._security.allowed_domains,
            profile=profile,
            home=home,
            read_only=self._read_only,
        )
        return Runner(node, self._security.max_args_depth)


def checked_arguments(runner: "Runner", arguments: JsonObject) -> JsonObject:
    try:
        return runner.validate(arguments)
    except NodeError as error:
        raise UsageError(f"{error} Give the arguments as JSON with --args.") from error


async def run_once(
    runner: "Runner", arguments: JsonObject, home: Home, settings: Settings
) -> JsonValue:
    """For a call that the operator has approved, if it is dangerous."""
    from reachnet.audit.log import AuditLog
    from reachnet.audit.reading import LOCAL_NODES
    from reachnet.identity.caller import Caller
    from reachnet.nodes.context import Call, CallContext, Meter
    from reachnet.nodes.recording import Recording
    from reachnet.nodes.result import PlannedCall
    from reachnet.store.audit import TABLES
    from reachnet.upkeep.stores import opened

    definition = runner.definition
    context = CallContext(uuid4().hex, Caller(), Meter(Limits().budget))
    call = PlannedCall(id="trial", node=definition.id, arguments=arguments)
    async with opened(home, LOCAL_NODES, TABLES) as database:
        audit = AuditLog(database, LOCAL_NODES, home, settings.audit)
        audit.cleaner.conceal(runner.secrets)
        recording = Recording(audit, call, Call(call.id, context), runner)
        if definition.dangerous:
            recording.approval(context.task, "approved")
        if definition.has_effects:
            await recording.effect()
        else:
            recording.start()
        with recording.interruptions():
            try:
                value = await runner.run(arguments, recording.running)
            except PermissionNeeded as needed:
                raise ConfigurationError(f"{definition.id} cannot run: {needed}") from needed
        recording.end(value)
        return value
