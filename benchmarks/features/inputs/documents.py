"""Folders to ask, texts to check and reports to publish."""

import json
from pathlib import Path

from benchmarks.features import generating
from benchmarks.features.cases import Values
from benchmarks.features.inputs.base import Input
from benchmarks.features.network import DIGEST_SECTIONS
from tests.support.pages import evidence_in, request_of


class _Handbooks(Input):
    async def write(self, name: str, branches: range) -> Values:
        generating.write_handbooks(folder := self.network.reach.folder / name, branches)
        recorded = await self.post("/collections", {"paths": [str(folder)]})
        return {"folder": str(folder), "collection": recorded["id"]}

    async def index(self, name: str, branches: range) -> None:
        self.written = await self.write(name, branches)
        await self.interfaces.cli(["index", self.written["folder"]], False)

    def next_fact(self, branches: int) -> generating.Fact:
        turn, branch = divmod(next(self.rounds), branches)
        facts = generating.facts_of(branch)
        return facts[(turn + branch) % len(facts)]


class Folder(_Handbooks):
    usual, unit = 30, "indexed files"

    async def add(self, numbers: range) -> None:
        await self.index(f"handbooks-{self.size}", range(self.size))

    async def values(self) -> Values:
        return {**self.written, **vars(self.next_fact(self.size))}


class NewFolder(_Handbooks):
    usual, unit = 5, "new files"

    async def values(self) -> Values:
        first = 1_000 * (1 + next(self.rounds))
        written = await self.write(f"new-{first}", range(first, first + self.size))
        return {**written, **vars(generating.facts_of(first)[0])}


class Claims(_Handbooks):
    usual, unit = 2, "sentences, half reworded"
    branches = 60

    async def add(self, numbers: range) -> None:
        if not numbers.start:
            await self.index("sources", range(self.branches))

    async def values(self) -> Values:
        facts = [self.next_fact(self.branches) for _ in range(self.size)]
        claims = [each.paraphrase if n % 2 else each.sentence for n, each in enumerate(facts)]
        rows = [{"claim": c, "evidence": f.sentence} for c, f in zip(claims, facts, strict=True)]
        text = "\n\n".join(claims)
        _save("draft.md", text)
        _save("claims.jsonl", "\n".join(map(json.dumps, rows)))
        return {**self.written, "text": text, "rows": rows}


class Digest(Input):
    """A collection that is quoted whole, so its report grows with it."""

    usual, unit = DIGEST_SECTIONS, "sections of ten sentences"

    async def add(self, numbers: range) -> None:
        goal, name = "Write a digest of the travel rules", f"digest-{self.size}"
        run = ["run", goal, "--docs", name, "--out", f"published-{self.size}"]
        result = json.loads(await self.interfaces.cli(run, False))
        self._values = {"goal": goal, "name": name, "report": result["outputs"][0]}
        self._values |= {"id": result["id"], "last": f"West {generating.name_of(self.size - 1)}"}

    async def values(self) -> Values:
        return self._values


class Manuscript(Input):
    usual, unit = 200, "checked sentences"

    async def add(self, numbers: range) -> None:
        text = generating.digest(self.size // 10)
        with self.runtime("manuscripts") as runtime:
            await runtime.sources.put("default", {"digest.md": text.encode()})
        self._request = request_of(evidence_in({"digest.md": text})).model_dump(mode="json")

    async def values(self) -> Values:
        return self._request


def _save(name: str, text: str) -> None:
    Path(name).write_text(text, "utf-8")
