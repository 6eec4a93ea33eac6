"""Runs git on one repository, with no shell, no hook and none of the caller's GIT_ variables."""

import asyncio
import logging
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from reachnet.channels.carrier import Unsure, failure, phrase
from reachnet.errors import ConfigurationError

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class GitCommand:
    root: Path
    name: str
    address: str
    seconds: float

    async def __call__(
        self,
        *words: str,
        stdin: bytes = b"",
        at: Path | None = None,
        index: str = "",
        may_fail: bool = False,
    ) -> str:
        """Its output, which is empty if it `may_fail` and does."""
        folder = at or self.root
        done = await asyncio.to_thread(self._run, words, stdin, folder, index)
        if done.returncode and not may_fail:
            _log.warning("git %s: %s", words[0], done.stderr.decode(errors="replace").strip())
            if b".lock" in done.stderr or b"cannot lock" in done.stderr:
                raise failure("unavailable", "git_locked")
            raise failure("failed", "git_failed", command=words[0])
        return "" if done.returncode else os.fsdecode(done.stdout).rstrip("\n")

    def _run(
        self, words: tuple[str, ...], stdin: bytes, folder: Path, index: str
    ) -> subprocess.CompletedProcess[bytes]:
        # In a thread, since uvloop fails to write to a process that has already ended.
        command = ("git", "-c", f"core.hooksPath={os.devnull}", "-C", str(folder), *words)
        environment = self._environment(folder) | ({"GIT_INDEX_FILE": index} if index else {})
        try:
            return subprocess.run(
                command, input=stdin, capture_output=True, env=environment, timeout=self.seconds
            )
        except FileNotFoundError:
            raise ConfigurationError("git is not installed. Install it.") from None
        except subprocess.TimeoutExpired:
            reason = phrase("git_slow", command=words[0], seconds=self.seconds)
            raise Unsure("timeout", reason) from None

    def _environment(self, folder: Path) -> dict[str, str]:
        environment = {k: v for k, v in os.environ.items() if not k.startswith("GIT_")}
        for role in ("AUTHOR", "COMMITTER"):
            environment[f"GIT_{role}_NAME"] = self.name or self.address
            environment[f"GIT_{role}_EMAIL"] = self.address
        # The ceiling keeps a mistyped folder from finding the repository around it.
        return environment | {
            "GIT_CEILING_DIRECTORIES": str(folder.parent),
            "GIT_LITERAL_PATHSPECS": "1",
            "LC_ALL": "C",
        }
