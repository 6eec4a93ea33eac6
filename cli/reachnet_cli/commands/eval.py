"""`reach eval`: run cases, and compare two runs."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer
from typer.core import TyperGroup

from reachnet.errors import UsageError
from reachnet_cli.commands.cases import CASES, add, drafts
from reachnet_cli.options import Json
from reachnet_cli.terminal import show_json, tell

if TYPE_CHECKING:
    from reachnet_cli.evaluation.configuration import Configuration
    from reachnet_cli.evaluation.outcomes import CaseOutcome, Evaluation
    from reachnet_cli.evaluation.suites import Entry

MAX_WRONG_PERCENT = 5.0


class _RunsByDefault(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        is_named = bool(args) and args[0] in (*self.commands, "--help")
        return super().parse_args(ctx, args if is_named else ["run", *args])


app = typer.Typer(
    cls=_RunsByDefault,
    help="Judge the steps and the answers of cases. `reach eval PATH` is `reach eval run PATH`.",
)

Paths = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[PATH]...", help="Files or folders of cases. Default: evals."),
]
AtLevel = Annotated[
    Literal["node", "routing", "end_to_end"] | None, typer.Option(help="Only cases at this level.")
]
Only = Annotated[
    list[str] | None,
    typer.Option(metavar="WORD", help="Only cases with this tag, or with this in their name."),
]


@app.command()
def run(
    paths: Paths = None,
    level: AtLevel = None,
    only: Only = None,
    config: Annotated[
        Path | None, typer.Option(metavar="PATH", help="A settings file, or a worker's folder.")
    ] = None,
    max_wrong_calls: Annotated[
        float, typer.Option(metavar="PERCENT", min=0, max=100, help="Known failures count too.")
    ] = MAX_WRONG_PERCENT,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Write JUnit XML.")] = None,
    save: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the JSON.")] = None,
    as_json: Json = False,
) -> None:
    """Run cases on a scratch home. Dangerous nodes are recorded, not run."""
    from reachnet_cli.evaluation import reporting, saving
    from reachnet_cli.evaluation.configuration import Configuration

    entries, configuration = _entries(paths, level, only), Configuration.at(config)
    evaluation = _evaluate(entries, configuration, max_wrong_calls)
    if as_json:
        show_json(evaluation.model_dump(mode="json"))
    else:
        reporting.show_evaluation(evaluation)
    if save:
        saving.save(save, evaluation.model_dump_json(indent=1).encode())
    if junit:
        saving.save(junit, reporting.junit(evaluation))
    raise typer.Exit(0 if evaluation.passed else 1)


@app.command()
def compare(
    baseline: Annotated[Path, typer.Argument(help="A saved .json result, or a configuration.")],
    candidate: Annotated[Path, typer.Argument(help="The same, after the change.")],
    paths: Paths = None,
    level: AtLevel = None,
    only: Only = None,
    allow_noise: Annotated[
        bool, typer.Option("--allow-noise", help="Fail only if the whole interval is under 50%.")
    ] = False,
    as_json: Json = False,
) -> None:
    """Give the candidate's win rate, and fail if it breaks a case."""
    from reachnet_cli.evaluation import comparing, reporting, saving
    from reachnet_cli.evaluation.configuration import Configuration

    # Both are read before either runs, so that a slip in the second costs no wait.
    sides = [
        saving.read_result(side) if side.suffix.lower() == ".json" else Configuration.at(side)
        for side in (baseline, candidate)
    ]
    must_run = any(isinstance(side, Configuration) for side in sides)
    if not must_run and (paths or level or only):
        raise UsageError("Two saved results are compared whole. Give no cases, --level or --only.")
    entries = _entries(paths, level, only) if must_run else []
    sides = [
        side if isinstance(side, Configuration) else comparing.narrowed(side, level, only or [])
        for side in sides
    ]
    before, after = (_evaluate(entries, s) if isinstance(s, Configuration) else s for s in sides)
    comparison = comparing.compare(before, after, allow_noise)
    if as_json:
        show_json(comparison.model_dump(mode="json"))
    else:
        reporting.show_comparison(comparison)
    raise typer.Exit(1 if comparison.regressed else 0)


app.command()(drafts)
app.command()(add)


def _entries(paths: list[Path] | None, level: str | None, only: list[str] | None) -> list["Entry"]:
    from reachnet_cli.evaluation.suites import chosen, read_entries

    return chosen(read_entries(paths or [CASES]), level, only or [])


def _evaluate(
    entries: list["Entry"], configuration: "Configuration", percent: float = MAX_WRONG_PERCENT
) -> "Evaluation":
    from reachnet_cli.evaluation.outcomes import Evaluation
    from reachnet_cli.evaluation.running import run_cases

    def mark(outcome: "CaseOutcome") -> None:
        print("." if outcome.passed else "F", end="", file=sys.stderr, flush=True)

    count = "1 case" if len(entries) == 1 else f"{len(entries)} cases"
    tell(f"Running {count} (configuration: {configuration.name}).")
    try:
        cases = run_cases(entries, configuration, mark)
    finally:
        tell("")
    return Evaluation(configuration=configuration.name, max_wrong_calls=percent / 100, cases=cases)
