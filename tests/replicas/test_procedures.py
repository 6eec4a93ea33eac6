from reachnet.a2a.addresses import CARD_PATHS
from reachnet.contracts.procedure import SaveRequest
from reachnet_agents.worker.agent import load
from tests.support.serving import served
from tests.support.skill_folders import needs_sandbox
from tests.support.workers import ask, copy_example


@needs_sandbox
async def test_a_procedure_is_offered_and_withdrawn_by_every_replica(make_replica, tmp_path):
    service = load(copy_example(tmp_path))
    saver, other = (service.create(make_replica()) for _ in range(2))

    async with served(saver), served(other) as server:

        async def offered() -> list[str]:
            return [each["id"] for each in (await server.http.get(CARD_PATHS[0])).json()["skills"]]

        task = await ask(saver, "Check order ORD-2024-8899 in east china")
        await saver.library.save(SaveRequest(name="巡检", goal="goal", steps=task.result.steps))
        assert "巡检" in await offered()

        await saver.library.forget("巡检")
        assert "巡检" not in await offered()
