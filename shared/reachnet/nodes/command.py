"""A command skill as a node: JSON on stdin, JSON on stdout, in the sandbox."""

import logging
import os
import re
from functools import partial
from pathlib import Path

from pydantic import JsonValue

from reachnet.contracts.base import JsonObject, canonical_json
from reachnet.errors import ConfigurationError, Declined, NodeError
from reachnet.home import Home
from reachnet.nodes.context import Call
from reachnet.nodes.definition import Confinement, Node, NodeDefinition
from reachnet.sandbox.running import Sandbox
from reachnet.skills.access import Access, read_secrets
from reachnet.skills.manifest import Execution
from reachnet.skills.results import parse_result, stated_error, without_secrets

_log = logging.getLogger(__name__)


class CommandNode(Node):
    def __init__(
        self,
        definition: NodeDefinition,
        execution: Execution,
        access: Access,
        folder: Path,
        home: Home,
    ) -> None:
        self.definition = definition
        self._words = execution.words
        self._secret_names = access.secrets
        self._scope_variables = {
            _variable_for(scope): os.pathsep.join(str(grant.path) for grant in grants)
            for scope, grants in access.paths.items()
        }
        grants = [grant for scope in access.paths.values() for grant in scope]
        hidden = home.root.resolve()
        if folder == hidden or any(grant.path.is_relative_to(hidden) for grant in grants):
            raise ConfigurationError(
                f"no skill may touch REACH_HOME ({hidden}). Keep its files in another folder."
            )
        self.confinement = Confinement(
            isolation="bubblewrap",
            read=[str(grant.path) for grant in grants if not grant.writable],
            write=[str(grant.path) for grant in grants if grant.writable],
            hosts=list(access.hosts),
            variables=list(access.secrets),
            limits=execution.limits.model_dump(),
        )
        # It must exist to be covered, or a skill could plant it.
        home.folder("data")
        self._sandbox = Sandbox(
            name=definition.id,
            folder=folder,
            hidden=hidden,
            grants=grants,
            hosts=access.hosts,
            limits=execution.limits,
            output_bytes=definition.max_result_bytes,
        )

    async def run(self, arguments: JsonObject, call: Call) -> JsonValue:
        name, secrets = self.definition.id, read_secrets(self._secret_names)
        stdin = canonical_json(arguments).encode() + b"\n"
        stderr = bytearray()
        try:
            variables = self._scope_variables | self._locale(call) | secrets
            outcome = await self._sandbox.run(self._words, variables, stdin, stderr)
        finally:
            if stderr:
                text = without_secrets(stderr.decode(errors="replace"), secrets.values())
                _log.warning("%s wrote to stderr:\n%s", name, str(text).rstrip())
        say = partial(call.context.say, node=name)
        if outcome.status:
            if message := stated_error(outcome.stdout, call.context.language, secrets.values()):
                raise Declined("failed", say("explained", message=message))
            raise NodeError("failed", say("exited", status=outcome.status))
        try:
            value = parse_result(outcome.stdout)
        except ValueError:
            raise NodeError("invalid_result", say("not_json")) from None
        return without_secrets(value, secrets.values())

    def _locale(self, call: Call) -> dict[str, str]:
        """A cached result serves both languages, and so may not depend on either."""
        zone = {"TZ": os.environ["TZ"]} if "TZ" in os.environ else {}
        is_cached = self.definition.cache_seconds > 0
        return zone if is_cached else zone | {"REACH_LANGUAGE": call.context.language}


def _variable_for(scope: str) -> str:
    return "REACH_SCOPE_" + re.sub(r"\W", "_", scope).upper()
