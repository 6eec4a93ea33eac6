"""The built wheel, away from the checkout, with only the packages that it requires."""

import sysconfig
import venv
import zipfile
from importlib.metadata import Distribution, distribution
from pathlib import Path

from hatchling.builders.wheel import WheelBuilder
from packaging.requirements import Requirement

from tests.support.command import Reach
from tests.support.manual import ROOT

FOLDERS = {
    **dict.fromkeys(("shared", "agents", "coordinator", "cli"), ""),
    **{folder: f"reachnet_data/{folder}/" for folder in ("cards", "skills")},
}


def required_by(package: Distribution, extras: set[str], found: dict[str, Distribution]) -> None:
    for need in map(Requirement, package.requires or []):
        key, marker = f"{need.name}{sorted(need.extras)}", need.marker
        applies = not marker or any(marker.evaluate({"extra": each}) for each in {"", *extras})
        if applies and key not in found:
            found[key] = distribution(need.name)
            required_by(found[key], need.extras, found)


def install(wheel: str, prefix: Path) -> Path:
    """As an installer would, but its requirements are links into this environment."""
    venv.create(prefix, symlinks=True)
    site = Path(sysconfig.get_path("purelib", "venv", {"base": prefix}))
    with zipfile.ZipFile(wheel) as archive:
        archive.extractall(site)
    required: dict[str, Distribution] = {}
    required_by(Distribution.at(next(site.glob("*.dist-info"))), set(), required)
    tops = {file.parts[0]: each for each in required.values() for file in each.files}
    for top in tops.keys() - {"..", "__pycache__"}:
        (site / top).symlink_to(tops[top].locate_file(top))
    return site


def test_the_wheel_has_every_file_and_runs_a_goal_by_itself(reach: Reach, tmp_path, monkeypatch):
    [wheel] = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    site = install(wheel, tmp_path / "environment")
    for folder, place in FOLDERS.items():
        files = [each for each in (ROOT / folder).rglob("*.*") if "__pycache__" not in each.parts]
        assert not [f for f in files if not (site / place / f.relative_to(ROOT / folder)).exists()]

    python, script = tmp_path / "environment/bin/python", tmp_path / "environment/bin/reach"
    [entry] = Distribution.at(next(site.glob("reachnet-*"))).entry_points.select(name="reach")
    script.write_text(f"#!{python}\nimport {entry.module}\n{entry.module}.{entry.attr}()\n")
    script.chmod(0o755)
    monkeypatch.setattr("tests.support.command.REACH", str(script))
    for name in ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE"):
        reach.environment.pop(name, None)

    assert reach("init", "project").code == 0
    reach.folder /= "project"
    done = reach("run", "When are refunds paid?", "--format", "md,html,docx", "--json")
    assert (done.json["state"], done.json["notices"]) == ("completed", [])
    assert "within 14 days" in (reach.folder / "out/report.html").read_text("utf-8")
    refused = reach("mcp")
    assert refused.code == 2 and "MCP needs the mcp extra" in refused.stderr
