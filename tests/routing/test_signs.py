import pytest
from a2a.types import AgentSkill

from reachnet.nodes.definition import NodeDefinition
from reachnet.routing.candidate import Candidate
from reachnet.routing.decision import Score
from reachnet.routing.router import choose
from reachnet.routing.signs import identifiers_for, with_signs
from reachnet.routing.tags import candidate_of, tags_of

BOOKING = {"booking_id": "(?:BK-[0-9]{4})"}
LOOKUP = Candidate(name="status", description="", patterns=BOOKING, values=["vpn"])
CANCEL = Candidate(name="cancel", description="", patterns=BOOKING, acts=True, triggers=["cancel"])


def fitting(request):
    scores = with_signs(request, [Score(LOOKUP, -3), Score(CANCEL, -3)])
    return [score.name for score in scores if score.log_odds >= 0]


@pytest.mark.parametrize("text", ["look up bk-2000", "BK-2000 呢？", "Is the VPN down?"])
def test_a_value_makes_a_lookup_fit(text):
    assert fitting(text) == ["status"]


@pytest.mark.parametrize("text", ["Upgrade BK-2000", "look up BK-20001", "Who invented the VPN?"])
def test_a_value_alone_makes_nothing_fit(text):
    assert fitting(text) == []


def test_a_lookup_of_other_identifiers_gives_way_however_alike_it_reads():
    tickets = Candidate(name="tickets", description="", patterns={"ticket_id": r"TCK-\d+"})
    own, other = with_signs("check BK-2000", [Score(LOOKUP, -3), Score(tickets, 3)])
    assert other.log_odds < 0 < own.log_odds


def test_a_bare_number_is_no_evidence():
    zone = Candidate(name="zone", description="", patterns={"code": r"\d{4}"})
    assert identifiers_for(zone, "What happened in 2024?") == []


async def test_a_question_does_not_trigger_an_action():
    assert (await choose("Did you cancel it?", [CANCEL], [], None)).node is None
    assert (await choose("Can you cancel it?", [CANCEL], [], None)).node == "cancel"


@pytest.mark.parametrize(
    ("name", "description", "dangerous", "acts"),
    [
        ("refund_status", "Looks up a refund.", False, False),
        ("weather", "The forecast for a city.", True, False),
        ("update_status", "For a ticket.", True, True),
        ("check_in", "Checks a guest in.", True, True),
        ("water_plants", "Waters the plants.", True, True),
        ("cancel_booking", "Cancels a booking.", False, True),
    ],
)
def test_needing_approval_does_not_settle_whether_a_skill_acts(name, description, dangerous, acts):
    definition = NodeDefinition(
        id=name,
        type="function",
        protocol="python",
        description=description,
        parameters={},
        dangerous=dangerous,
    )
    assert Candidate.of(definition).acts is acts


def test_a_card_carries_the_signs_and_a_strangers_are_ignored():
    for offer in (LOOKUP, CANCEL):
        skill = AgentSkill(id=offer.name, tags=tags_of(offer))
        assert candidate_of(skill, is_trusted=True) == offer
        assert candidate_of(skill, is_trusted=False).patterns == {}
