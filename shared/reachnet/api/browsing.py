"""Browser steps as a node, from Python."""

from collections.abc import Mapping, Sequence

from pydantic import ValidationError

from reachnet.contracts.base import JsonObject, explain
from reachnet.errors import ConfigurationError
from reachnet.home import Home
from reachnet.nodes.definition import Node
from reachnet.skills.access import grant_access
from reachnet.skills.loading import load_browser_skill
from reachnet.skills.manifest import BROWSER_SECONDS, SkillManifest
from reachnet.skills.scopes import Scope


def browser_node(
    name: str,
    steps: Sequence[Mapping[str, object]],
    *,
    description: str,
    hosts: Sequence[str],
    parameters: JsonObject | None = None,
    login: Mapping[str, object] | None = None,
    secrets: Sequence[str] = (),
    read_only: bool = False,
    timeout: float = BROWSER_SECONDS,
) -> Node:
    """`steps` are those of a browser skill. `hosts`, `login` and `secrets` are its one scope."""
    stated = {"name": name, "description": description, "parameters": parameters or {}}
    execution = {"steps": steps, "timeout": timeout}
    try:
        scope = Scope.model_validate({"hosts": hosts, "secrets": secrets, "login": login})
        manifest = SkillManifest.model_validate(
            stated | {"execution": execution, "security": {"read_scope": [name]}}
        )
    except ValidationError as error:
        raise ConfigurationError(f"{name}: {explain(error)}") from error
    home = Home.locate()
    access = grant_access(manifest, {name: scope}, home.root, [])
    definition = manifest.definition(read_only=read_only).model_copy(update={"auth_scopes": []})
    return load_browser_skill(definition, manifest.execution, access, "production", home)
