from reachnet.audit.reading import read_goal
from reachnet.audit.replaying import replay_routes
from reachnet.routing.candidate import Candidate
from reachnet.routing.router import Router
from reachnet.settings import Rule
from tests.support.tasks import new_context

TWINS = [Candidate(name=name, description="Closes tickets.", triggers=["close"]) for name in "ab"]


class Last:
    async def pick(self, request, candidates, context, call_id):
        return candidates[-1].name


async def replayed(runtime, router, candidates, rules=()):
    context = new_context()
    route = await router.route("close it", candidates, context, "route")
    await runtime.audit.flush()
    replay = await replay_routes(runtime.home, await read_goal(runtime.home, context.goal), rules)
    assert (route.node, len(replay.decisions)) == ("b", 1)
    return [(each.then, each.now) for each in replay.differences]


async def test_a_models_pick_is_taken_from_the_record_until_a_rule_overrides_it(runtime):
    router = Router(runtime, picker=Last())

    assert await replayed(runtime, router, TWINS) == []
    assert await replayed(runtime, router, TWINS, [Rule(trigger="it", target="a")]) == [("b", "a")]


async def test_a_candidate_that_was_failing_then_is_avoided_again(runtime):
    failing = TWINS[0].model_copy(update={"success_rate": 0.1})
    assert await replayed(runtime, Router(runtime), [failing, TWINS[1]]) == []
