"""`reach doctor`."""

from typing import Annotated

import typer

from reachnet_cli.options import Json
from reachnet_cli.terminal import show, show_json


def doctor(
    port: Annotated[
        int | None, typer.Option(min=1, max=65_531, help="The port that `reach up` is to use.")
    ] = None,
    offline: Annotated[
        bool, typer.Option("--offline", help="Ask no chat model and no registered agent.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Check the set-up and name each fix. Changes nothing; exits 1 if something is broken."""
    import asyncio

    from reachnet.home import Home
    from reachnet_cli.doctor.examining import examine

    areas = asyncio.run(examine(Home.locate(), port, offline))
    statuses = [each.status for findings in areas.values() for each in findings]
    if as_json:
        checks = [{"area": area, **dict(each)} for area in areas for each in areas[area]]
        show_json({"ok": "broken" not in statuses, "checks": checks})
    else:
        for area, findings in areas.items():
            show(area.capitalize())
            for each in findings:
                label = "" if each.name == area else f"{each.name}: "
                show(f"  {each.status:<8}{label}{each.detail}")
                if each.fix:
                    show(f"{'':<10}Fix: {each.fix}")
        show(f"\nBroken: {statuses.count('broken')}. Warnings: {statuses.count('warning')}.")
    raise typer.Exit(int("broken" in statuses))
