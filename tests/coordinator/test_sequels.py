import pytest
from a2a.types import Role

from reachnet.a2a.agent import Assignment
from reachnet.a2a.content import Content
from reachnet.a2a.serving import transitions
from reachnet.a2a.serving.store import TaskStore
from reachnet.a2a.tasks import new_message
from reachnet.contracts.budget import Usage
from reachnet.contracts.goal import Basis, GoalRequest, GoalResult
from reachnet.contracts.intent import Intent
from reachnet.contracts.report import Report, ReportSentence
from reachnet.errors import UsageError
from reachnet.identity.caller import Caller
from reachnet.nodes.context import CallContext, Meter
from reachnet_coordinator.conversation import Conversations
from reachnet_coordinator.planning import Item, build_plan
from reachnet_coordinator.sequels import sequel_of
from tests.support.encoders import require_encoders

LEAVE = "How many days of annual leave do employees get?"
STAGES = {kind: kind for kind in ("research", "write", "check", "publish")}


def ended(goal, agent="research", **request):
    return GoalResult(
        id="first",
        state="completed",
        intent=Intent(goal=goal),
        plan=build_plan([Item(id="a", agent=agent, instruction=goal)], STAGES),
        report=Report(
            markdown="", sentences=[ReportSentence(text="A.", grade="quoted", citations=[])] * 6
        ),
        basis=Basis(request=GoalRequest(**request)),
    )


@pytest.mark.parametrize(
    ("said", "form"),
    [
        ("shorter", {"length": {"max_sentences": 3}}),
        ("Can you make that a bit shorter, please?", {"length": {"max_sentences": 3}}),
        ("再短一点", {"length": {"max_sentences": 3}}),
        ("in one sentence", {"length": {"max_sentences": 1}}),
        ("now in Chinese", {"language": "zh"}),
        ("What about in Chinese?", {"language": "zh"}),
        ("翻译成英文", {"language": "en"}),
        ("as bullet points", {"as_list": True}),
        ("Thanks! Now send it as a Word document", {"formats": ["docx"]}),
        ("without mentioning sick leave", {"avoided_terms": ["sick leave"]}),
        ("without the guests part", {"avoided_terms": ["guests"]}),
        ("drop the bit about lockers", {"avoided_terms": ["lockers"]}),
        ("same but without guests", {"avoided_terms": ["guests"]}),
        ("去掉押金", {"avoided_terms": ["押金"]}),
    ],
)
async def test_words_of_form_alone_rework_the_earlier_report(said, form):
    sequel = await sequel_of(said, ended(LEAVE))

    assert (sequel.text, sequel.form.model_dump(exclude_defaults=True)) == (LEAVE, form)


@pytest.mark.parametrize(
    ("earlier", "said", "meant"),
    [
        (LEAVE, "what about contractors?", LEAVE.replace("employees", "contractors")),
        (LEAVE, "And sick leave?", LEAVE.replace("annual", "sick")),
        (LEAVE, "and in Shanghai?", LEAVE.replace("?", " in Shanghai?")),
        ("Who approves leave?", "How about interns?", "Who approves leave for interns?"),
        ("What is the hotel limit in London?", "and Paris?", "What is the hotel limit in Paris?"),
        ("员工每年有多少天年假？", "那病假呢？", "员工每年有多少天病假？"),
        ("员工每年有多少天年假？", "外包人员呢", "外包人员每年有多少天年假？"),
        ("How much is the gym fee?", "and locker fees?", "How much are the locker fees?"),
        ("How much is gym membership?", "what about lockers?", "How much are gym lockers?"),
        (LEAVE, "How do I say thanks in French?", None),
        (LEAVE, "Does it carry over?", "Does annual leave carry over?"),
        (LEAVE, "Summarize the travel policy briefly", None),
        (LEAVE, "How long is parental leave?", None),
        (LEAVE, "Can I upload a PDF?", None),
        (LEAVE, "报销需要多长时间呢？", None),
        (LEAVE, "refund it", None),
    ],
)
async def test_a_follow_up_becomes_a_goal_that_stands_alone(earlier, said, meant):
    require_encoders()

    assert (await sequel_of(said, ended(earlier))).text == (meant or said)


@pytest.mark.parametrize(
    ("said", "reason"),
    [
        ("now in French", "English or Chinese only"),
        ("翻译成日语", "只能用中文或英文"),
        ("at least 500 words", "minimum length"),
    ],
)
async def test_a_form_that_no_report_can_have_is_refused_with_the_reason(said, reason):
    with pytest.raises(UsageError, match=reason):
        await sequel_of(said, ended(LEAVE))


async def test_a_follow_up_never_repeats_an_action():
    refund = ended("Refund ORD-1", agent="orders")

    assert (await sequel_of("what about ORD-2?", refund)).text == "what about ORD-2?"
    with pytest.raises(UsageError, match="no report"):
        await sequel_of("now in Chinese", refund)


async def test_inherited_collections_are_checked_against_the_token_that_follows_up(runtime):
    message = new_message(Content(LEAVE), Role.ROLE_USER, context="talk")
    result = Content.of(ended(LEAVE, collections=["default.hr"], formats=["pdf"]))
    stored = transitions.opened("first", message, Caller(user="ann"))
    await TaskStore(runtime.database).save(transitions.ended(stored, result, Usage()))

    def follow_up(collections):
        caller = Caller(user="ann", scopes=["submit"], collections=collections)
        context = CallContext("second", caller, Meter(runtime.settings.limits.budget))
        return Conversations(runtime).read(Assignment(Content("shorter"), context, print, "talk"))

    goal = (await follow_up(["default.hr"])).goal
    assert (goal.collections, goal.form.formats) == (["default.hr"], ["pdf"])
    with pytest.raises(UsageError, match="No collection"):
        await follow_up(["default.sales"])
