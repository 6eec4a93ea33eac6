"""The sandbox, the disk, ports, extras and fonts."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

from reachnet.errors import ReachError
from reachnet.extras import Extra, how_to_install, is_installed
from reachnet.home import BUILT_IN_NAMES, COORDINATOR, Home
from reachnet.listening import DEFAULT_PORT, listen
from reachnet.settings import Settings
from reachnet_cli.doctor.findings import Finding, broken, of_error, ok, warning

_GIGABYTE = 2**30
_FULL_BYTES = 100 * 2**20
_LOW_BYTES = 2 * _GIGABYTE
_USES: dict[Extra, str] = {
    "pdf": "PDF reports",
    "mcp": "MCP tools and `reach mcp`",
    "web": "keyless web search",
    "browser": "the browser",
    "otel": "exporting traces",
    "postgres": "PostgreSQL",
}


def is_writable(folder: Path) -> bool:
    """Or could be made."""
    nearest = _nearest(folder)
    return nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)


async def sandbox(home: Home) -> list[Finding]:
    from reachnet.sandbox.running import Sandbox

    stderr = bytearray()
    try:
        with tempfile.TemporaryDirectory() as empty:
            trial = Sandbox("A trial command", Path(empty), home.root)
            outcome = await trial.run(["true"], {}, b"", stderr)
    except ReachError as error:
        told = stderr.decode(errors="replace").strip()[:200]
        fix = of_error("sandbox", error).fix.removeprefix(
            "The sandbox did not start; the log says why. "
        )
        return [broken("sandbox", f"Command skills cannot run here. {told}".strip(), fix)]
    if outcome.status:
        detail = f"A trial command ended with status {outcome.status}."
        return [broken("sandbox", detail, "See docs/reference/sandbox.md.")]
    return [ok("sandbox", "A trial command ran in it.")]


def disk(home: Home) -> Iterator[Finding]:
    if not is_writable(home.root):
        fix = "Set REACH_HOME to a folder that you can write to."
        yield broken("home", f"{home.root} cannot be written.", fix)
        return
    has_secrets = (token := home.root / "token").exists()
    if has_secrets and token.stat().st_mode & 0o077:
        yield warning("home", "Others can read the operator's token.", f"Run: chmod 600 {token}")
    else:
        yield ok("home", f"{home.root} can be written.")
    free = shutil.disk_usage(_nearest(home.root)).free
    detail = f"{free / _GIGABYTE:,.1f} GB is free."
    fix = "Free some space, or see what `reach prune --dry-run` would remove."
    if free < _LOW_BYTES:
        yield (broken if free < _FULL_BYTES else warning)("space", detail, fix)
    else:
        yield ok("space", detail)


def ports(settings: Settings, running: dict[str, str], stated: int | None) -> Iterator[Finding]:
    """Only `reach up` needs the usual ones, so it is no fault if another program has them."""
    first, problems = stated or DEFAULT_PORT, 0
    if COORDINATOR in running and not stated:
        yield ok("ports", f"The network is listening, at {running[COORDINATOR]}.")
        return
    host = settings.server.with_variables(COORDINATOR).host
    for port, name in enumerate(BUILT_IN_NAMES, first):
        try:
            if not running.get(name, "").endswith(f":{port}"):
                listen(port, name, host).close()
        except ReachError as error:
            problems += 1
            yield of_error(f"port {port}", error, "broken" if stated else "warning")
    if not problems:
        yield ok(
            "ports", f"{first} to {first + len(BUILT_IN_NAMES) - 1} can be used by `reach up`."
        )


def extras(home: Home, settings: Settings) -> Iterator[Finding]:
    needed = {
        "web": any(engine.kind == "ddgs" for engine in settings.web.engines),
        "otel": bool(settings.telemetry.otlp_endpoint),
        "postgres": bool(home.database_url),
    }
    for extra, use in _USES.items():
        fix = how_to_install(extra)
        if is_installed(extra):
            yield ok(extra, "Installed.")
        elif needed.get(extra):
            yield broken(extra, f"Not installed, and the configuration asks for {use}.", fix)
        else:
            yield warning(extra, f"Not installed. It is only for {use}.", fix)
    yield from _what_extras_need(settings)


def _what_extras_need(settings: Settings) -> Iterator[Finding]:
    from reachnet.browser.settings import find_chromium
    from reachnet.reports.formats import require_formats

    try:
        if is_installed("pdf"):
            require_formats(["pdf"], "汉语")
            yield ok("fonts", "A PDF can show Chinese.")
    except ReachError as error:
        yield of_error("fonts", error, "warning")
    try:
        if is_installed("browser"):
            yield ok("chromium", f"At {find_chromium(settings.browser)}.")
    except ReachError as error:
        yield of_error("chromium", error, "warning")


def _nearest(folder: Path) -> Path:
    return next(each for each in (folder, *folder.parents) if os.path.exists(each))  # noqa: PTH110
