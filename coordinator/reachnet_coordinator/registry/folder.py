"""Registers the cards in the project's `cards/` folder."""

import asyncio
import logging
from pathlib import Path

from reachnet.a2a.parsing import MAX_CARD_BYTES, card_fields
from reachnet.contracts.operating import SkippedCard
from reachnet.errors import UsageError
from reachnet.files import read_bytes
from reachnet.home import BUILT_IN_NAMES
from reachnet.text.decoding import decode
from reachnet_coordinator.registry.known import Enrolment
from reachnet_coordinator.registry.registrar import Registrar
from reachnet_coordinator.registry.roster import Registry

_log = logging.getLogger(__name__)


async def read_folder(folder: Path, registry: Registry, registrar: Registrar) -> list[SkippedCard]:
    """Also forgets each agent whose file is gone. A file that is broken costs no agent."""
    for agent in registry.known.values():
        if agent.enrolment and agent.enrolment.is_gone:
            await registry.remove(agent.name)
    skipped = []
    for path in await asyncio.to_thread(_card_files, folder):
        try:
            text = decode(await asyncio.to_thread(read_bytes, path, MAX_CARD_BYTES), path.name)
            if not _is_built_in(text):
                await registrar.enrol(Enrolment(way="folder", source=str(path), text=text))
        except UsageError as error:
            _log.warning("Skipped %s: %s", path, error)
            skipped.append(SkippedCard(source=str(path), reason=str(error)))
    return skipped


def _card_files(folder: Path) -> list[Path]:
    files = folder.expanduser().resolve().glob("[!.]*.[jJ][sS][oO][nN]")
    return sorted(path for path in files if path.is_file())


def _is_built_in(text: str) -> bool:
    """This project's own `cards/` holds those, which get their addresses when they are served."""
    fields = card_fields(text)
    return fields.get("name") in BUILT_IN_NAMES and not {"url", "supportedInterfaces"} & set(fields)
