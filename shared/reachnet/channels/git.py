"""A git commit. It is built apart from the user's index, so it holds none of their work."""

import asyncio
import os
import re
import tempfile
from dataclasses import replace
from pathlib import Path, PurePosixPath

from reachnet.a2a.content import File
from reachnet.channels.carrier import Carrier, Destination, Parcel, Shipment, failure
from reachnet.channels.git_command import GitCommand
from reachnet.channels.naming import safely_named
from reachnet.channels.settings import Channel, mailbox_of
from reachnet.errors import ConfigurationError, NodeError
from reachnet.text.language import Language
from reachnet.text.slugs import slug_of

_TRAILER = "Reach-Delivery"
_UNDER_WAY = ("MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD", "rebase-merge", "rebase-apply")
# A forge acts on these in a commit's message: it mentions, closes an issue, or skips its checks.
_ACTIVE = re.compile(r"@|#(?=\d)|\[(?=(?:skip|ci|no|actions)[ -])", re.IGNORECASE)
_WIDE = {"@": "＠", "#": "＃", "[": "［"}


class Git(Carrier):
    def __init__(self, channel: Channel) -> None:
        super().__init__(channel)
        self._root = Path(channel.repository).expanduser().resolve()
        self._git = GitCommand(self._root, *mailbox_of(channel.author), channel.timeout_seconds)
        self._committing = asyncio.Lock()

    async def destination(self, user: str) -> Destination:
        branch = await self._branch()
        return Destination(f"{self.channel.repository}, branch {branch}", f"{self._root} {branch}")

    async def probe(self) -> str:
        if not os.access(await self._git("rev-parse", "--absolute-git-dir"), os.W_OK):
            raise failure("denied", "git_read_only", repository=self.channel.repository)
        return "The repository can be written to."

    def wanted(self, published: list[File]) -> list[File]:
        """With the manifest, so that whoever has the repository can recheck the report."""
        return published

    def pack(self, parcel: Parcel, goal: str, language: Language) -> Parcel:
        files = list(parcel.files)
        if not any(parcel.text.encode() in file.content for file in files):
            name = "report.md" if parcel.format == "markdown" else "report.txt"
            files = safely_named([*files, File(name, f"{parcel.text}\n".encode(), "text/plain")])
        folder = self.channel.folder.replace("{subject}", slug_of(parcel.subject) or "report")
        return Parcel(
            subject=_ACTIVE.sub(lambda active: _WIDE[active[0]], parcel.subject),
            # The text is in the files. It is kept so that the approval shows it.
            messages=parcel.messages,
            format=parcel.format,
            files=[replace(file, name=str(PurePosixPath(folder, file.name))) for file in files],
        )

    async def send(self, shipment: Shipment, part: int) -> str:
        async with self._committing:
            ref = f"refs/heads/{await self._branch()}"
            tip = await self._commit_at(ref)
            trailer = f"{_TRAILER}: {shipment.id}"
            search = ("rev-list", "-1", f"--grep=^{trailer}$", tip, "--")
            if tip and (made := await self._git(*search)):
                return made
            parent = tip or await self._commit_at("HEAD")
            before = await self._git(
                *(("rev-parse", f"{parent}^{{tree}}") if parent else ["mktree"])
            )
            after = await self._tree(before, shipment.files)
            if tip and after == before:
                return f"{tip} (unchanged)"
            message = f"{shipment.consignment.subject}\n\n{trailer}\n".encode()
            parents = ("-p", parent) if parent else ()
            commit = await self._git("commit-tree", after, *parents, stdin=message)
            await self._advance(ref, tip, commit, before, shipment.files)
            return commit

    async def _advance(self, ref: str, tip: str, commit: str, tree: str, files: list[File]) -> None:
        """As a fast-forward would: a checked-out branch gets the files, and nothing else moves."""
        if work := await self._checkout_of(ref):
            await self._require_untouched(work, files)
            await self._git("read-tree", "-m", "-u", tree, commit, at=work)
        try:
            await self._git("update-ref", "-m", "reach: delivery", ref, commit, tip)
        except NodeError:
            if work:
                await self._git("read-tree", "-m", "-u", commit, tree, at=work)
            raise

    async def _require_untouched(self, work: Path, files: list[File]) -> None:
        state = Path(await self._git("rev-parse", "--absolute-git-dir", at=work))
        if any((state / name).exists() for name in _UNDER_WAY):
            raise failure("failed", "git_under_way")
        for file in files:
            status = ("status", "--porcelain", "--ignored", "-uall", "--", file.name)
            if not (changed := await self._git(*status, at=work)):
                continue
            # An attempt that was cut short may have staged this very content.
            is_ours = (
                changed[:2] in ("A ", "M ") and (work / file.name).read_bytes() == file.content
            )
            if not is_ours:
                raise failure("failed", "git_uncommitted", name=file.name)
        await self._git("update-index", "-q", "--refresh", at=work, may_fail=True)

    async def _tree(self, base: str, files: list[File]) -> str:
        with tempfile.TemporaryDirectory() as scratch:
            index = str(Path(scratch, "index"))
            await self._git("read-tree", base, index=index)
            for file in files:
                blob = await self._git("hash-object", "-w", "--stdin", stdin=file.content)
                entry = f"100644,{blob},{file.name}"
                await self._git("update-index", "--add", "--cacheinfo", entry, index=index)
            return await self._git("write-tree", index=index)

    async def _checkout_of(self, ref: str) -> Path | None:
        for entry in (await self._git("worktree", "list", "--porcelain")).split("\n\n"):
            if f"branch {ref}" in (lines := entry.splitlines()):
                return Path(lines[0].removeprefix("worktree "))
        return None

    async def _commit_at(self, ref: str) -> str:
        return await self._git("rev-parse", "-q", "--verify", f"{ref}^{{commit}}", may_fail=True)

    async def _branch(self) -> str:
        stated = self.channel.repository
        if not (self._root.is_dir() and await self._git("rev-parse", "--git-dir", may_fail=True)):
            raise ConfigurationError(
                f"{stated} is not the top folder of a git repository of yours."
            )
        head = await self._git("symbolic-ref", "-q", "HEAD", may_fail=True)
        if not (branch := self.channel.branch or head.removeprefix("refs/heads/")):
            raise ConfigurationError(f"{stated} is on no branch. Check one out, or set branch.")
        check = ("check-ref-format", "--normalize", ref := f"refs/heads/{branch}")
        if branch.startswith("-") or await self._git(*check, may_fail=True) != ref:
            raise ConfigurationError(f"{branch!r} cannot be a branch's name.")
        return branch
