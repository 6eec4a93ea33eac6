import pytest

from reachnet.identity.caller import Caller
from reachnet.nodes.context import CallContext, Meter
from reachnet.routing.candidate import Candidate
from reachnet.routing.courtesy import is_small_talk
from reachnet.routing.router import Router

MAIL = Candidate(
    name="send_email",
    description="Sends an e-mail to an address.",
    examples=['Email it@example.com saying "Thanks"', "给 it@example.com 发邮件“谢谢”"],
)
GREET = Candidate(name="greet", description="Greets a person.", examples=["Hello", "你好"])


@pytest.mark.parametrize(
    "text", ["Hey there!", "Many thanks for your help.", "Bye, see you", "非常感谢！", "晚上好啊"]
)
def test_a_courtesy_alone_is_small_talk(text):
    assert is_small_talk(text)


@pytest.mark.parametrize(
    "text",
    ["Hi, is the wiki up?", "Thank the customer", "help", "你好，查一下库存", "发邮件说谢谢"],
)
def test_a_request_is_no_small_talk_for_being_polite(text):
    assert not is_small_talk(text)


@pytest.mark.parametrize(
    ("text", "skill"), [("Thanks a lot", None), ("谢谢你啦", None), ("Hello!", "greet")]
)
async def test_small_talk_goes_only_to_a_skill_that_is_there_for_it(runtime, text, skill):
    context = CallContext("task", Caller(), Meter(runtime.settings.limits.budget))
    candidates = [MAIL, GREET] if skill else [MAIL, Candidate(name="add", description="Adds up.")]
    assert (await Router(runtime).route(text, candidates, context, "route")).node == skill
