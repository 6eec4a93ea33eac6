"""`reach.toml`, and the paths and variables that it names."""

import os
from collections.abc import Iterator

from pydantic import BaseModel

from reachnet.home import COORDINATOR
from reachnet.settings import CONFIG_FILE, Settings
from reachnet_cli.doctor.findings import Finding, broken, ok


def configuration(settings: Settings) -> Iterator[Finding]:
    yield ok(str(CONFIG_FILE), "Valid." if CONFIG_FILE.exists() else "None here: defaults apply.")
    catalog = settings.docs
    for name, collection in (catalog.named | catalog.defaults).items():
        for path in (*collection.paths, *(skill.path for skill in collection.skills)):
            if not os.access(path, os.R_OK):
                fix = f"Correct the path in {CONFIG_FILE}, or its permissions."
                yield broken(f"collection {name}", f"{path} is missing or unreadable.", fix)
    tavily = [each for each in settings.web.engines if each.kind == "tavily"]
    users: list[BaseModel] = [*settings.approvals.webhooks, *settings.channels.values(), *tavily]
    named = (value for each in users for key, value in each if key.endswith("_variable"))
    for variable in dict.fromkeys(filter(None, named)):
        if not os.environ.get(variable, "").strip():
            fix = f"Set {variable} where the network is started."
            yield broken(variable, f"{CONFIG_FILE} names it, and it is not set.", fix)
    settings.server.with_variables(COORDINATOR)  # Raises for a bad certificate or public URL.
