"""What the operator lets a third party see."""

import json

import pytest

from reachnet.a2a.content import File
from reachnet.contracts.asking import Answers
from reachnet.contracts.collection import Collection
from reachnet.contracts.operating import GrantChange
from reachnet.errors import UsageError
from reachnet_coordinator.journal import Goal
from reachnet_coordinator.outsiders.clearance import Clearance
from tests.support.registry import Office, card, dead_address


class Desk(Office):
    async def grant(self, *collections: object, role: str = "writing", **more) -> None:
        change = GrantChange(roles=[role], collections=list(map(str, collections)), **more)
        await self.registrar.grant("poet", change)

    async def obstacle(self, *paths, name="", role="writing", files=(), by_admin=True) -> str:
        collection = Collection(name=name, paths=paths)
        ids = [await self.runtime.collections.record(collection)] if paths else []
        given = {"collections": ids, "files": files, "by_admin": by_admin, "answers": Answers()}
        goal = Goal(
            id="g", text="?", user="li", budget=self.runtime.settings.limits.budget, **given
        )
        return (await Clearance.of(goal, self.runtime)).obstacle(self.registry.known["poet"], role)


@pytest.fixture
async def desk(make_runtime, tmp_path):
    collections = {"hr": {"paths": [tmp_path / "hr"]}}
    desk = Desk(make_runtime("coordinator", collections=collections, docs=[tmp_path / "misc"]))
    await desk.add(card(dead_address()))
    yield desk
    await desk.client.close()


async def test_a_grant_covers_its_role_and_what_lies_within_its_sources(desk, tmp_path):
    await desk.grant("hr", tmp_path / "sales")
    await desk.grant(tmp_path / "legal", role="research")

    assert not await desk.obstacle(tmp_path / "hr/leave.md", name="hr")
    assert not await desk.obstacle(tmp_path / "sales/2026")
    for path in (tmp_path, tmp_path / "sales-private", tmp_path / "legal", tmp_path / "sales/../x"):
        assert await desk.obstacle(tmp_path / "sales", path)
    assert await desk.obstacle(tmp_path / "another-project/hr", name="hr")


async def test_attachments_and_the_default_collection_need_grants_too(desk, tmp_path):
    attached = [File("a.md", b"Private.")]
    await desk.grant("hr")
    assert (await desk.obstacle(files=attached)).endswith("poet --role writing --attachments")
    assert (await desk.obstacle()).endswith(f"--collection {tmp_path / 'misc'}")
    assert (await desk.obstacle(by_admin=False)).endswith("--collection default")

    await desk.grant("default", attachments=True)

    assert not await desk.obstacle(files=attached) + await desk.obstacle()
    assert str(tmp_path / "misc") in (await desk.entry()).grants["writing"]


async def test_only_the_operator_may_name_a_reviewer_that_has_no_grant(desk):
    assert not await desk.obstacle(role="qa")
    assert "--role qa" in await desk.obstacle(role="qa", by_admin=False)


async def test_revoking_never_claims_to_hide_what_is_still_granted(desk, tmp_path):
    await desk.grant("hr", tmp_path / "sales")

    with pytest.raises(UsageError, match="is part of collection:hr"):
        await desk.registrar.revoke("poet", GrantChange(collections=[str(tmp_path / "hr/pay")]))
    less = await desk.registrar.revoke("poet", GrantChange(collections=["hr"]))
    none = await desk.registrar.revoke("poet", GrantChange())

    assert (less.grants, none.grants) == ({"writing": [str(tmp_path / "sales")]}, {})
    with pytest.raises(UsageError, match="Did you mean the collection 'hr'"):
        await desk.grant("hrr")


@pytest.mark.parametrize(
    ("changed", "while_held", "once_accepted"),
    [("description", True, True), ("url", True, False), ("name", False, False)],
)
async def test_grants_stay_with_the_party_and_address(desk, changed, while_held, once_accepted):
    await desk.grant("default")
    old = desk.registry.known["poet"].url
    new = card(old) | {changed: dead_address()}

    held = await desk.registrar.offer("poet", json.dumps(new))
    assert (not await desk.obstacle(), held.url) == (while_held, old)
    await desk.registrar.accept("poet", held.enrolment.held.id)

    assert (not await desk.obstacle()) == once_accepted


async def test_an_agent_that_is_removed_and_registered_again_starts_with_nothing(desk):
    await desk.grant("hr")
    await desk.registry.records.note("poet", 1.0)
    url = desk.registry.known["poet"].url

    await desk.registry.remove("poet")
    again = await desk.add(card(url))

    assert (again.grants, again.calls) == ({}, 0)
