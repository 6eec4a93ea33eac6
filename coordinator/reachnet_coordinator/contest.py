"""Whether the default documents keep a question that an agent's card also fits.

A card says only what an agent is about, so the documents are searched, and compete on evidence.
"""

import logging
import re
from collections.abc import Sequence

from reachnet.a2a.content import Content
from reachnet.contracts.evidence import Findings, ResearchRequest
from reachnet.errors import BudgetError, ReachError
from reachnet.nodes.context import CallContext
from reachnet.routing.candidate import Candidate
from reachnet.routing.naming import speaks_of
from reachnet.routing.rules import triggered
from reachnet.routing.signs import names_value
from reachnet.routing.synonyms import other_words_for
from reachnet.text.mood import asks_how_it_stands, mood_of
from reachnet.text.phrases import END, START, name_words
from reachnet.text.places import gives_street
from reachnet.text.question import keywords_of
from reachnet.text.references import is_for_documents
from reachnet.text.terms import terms_of
from reachnet_coordinator.dispatch import Dispatcher
from reachnet_coordinator.journal import Goal
from reachnet_coordinator.offers import identifiers_in, skills_of
from reachnet_coordinator.registry import KnownAgent
from reachnet_coordinator.staffing import first_choice
from reachnet_coordinator.terms import Terms

_OF_RULES = re.compile(rf"{START}(?:polic(?:y|ies)|rules|handbook){END}|政策|规定|规则|手册", re.I)
_WHEN_ALLOWED = re.compile(
    r"(?:can|may) (?:i|we)\b.* (?:before|after|until|within) "
    r"|(?<![提然])[前后内]还?(?:可以|能)",
    re.I,
)
_PARTICULARS = re.compile(r"\d{4}|@")
_log = logging.getLogger(__name__)


class DocumentContest:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher = dispatcher

    async def documents_win(
        self,
        goal: Goal,
        rival: KnownAgent,
        agents: Sequence[KnownAgent],
        context: CallContext,
        follows_up: bool = False,
    ) -> bool:
        text, skills = goal.text, skills_of(rival)
        if _is_for_the_agent(text, rival):
            return False
        is_one_case = asks_how_it_stands(text)
        own = " ".join([rival.card.description, *map(_words_of, skills)])
        if _OF_RULES.search(text) and not _OF_RULES.search(own) and not _acts_on(text, skills):
            return True
        actions, lookups = ([s for s in skills if s.acts == acts] for acts in (True, False))
        shared = " ".join(word for skill in lookups for word in name_words(skill.name))
        is_on_action = speaks_of(text, actions, shared)
        if mood_of(text) == "inquiry" and is_on_action and not is_one_case:
            return True
        # "Has my order shipped?" resembles a page on shipping, which cannot answer it.
        known = set(terms_of(own))
        foreign = [k for k in keywords_of(text) if not k.incidental and k.share_in(known) < 1]
        is_own = follows_up or (is_one_case and _is_personal(text))
        needs_foreign = is_own and not _WHEN_ALLOWED.search(text)
        if needs_foreign and not foreign:
            return False
        findings = await self._search(goal, agents, context)
        found = set(terms_of(" ".join(each.quote for each in findings.evidence)))
        if needs_foreign:
            return any(keyword.share_in(found) == 1 for keyword in foreign)
        shares = [keyword.share_in(found) for keyword in keywords_of(text)]
        return bool(found) and (not findings.gaps or 2 * sum(shares) >= len(shares))

    async def _search(
        self, goal: Goal, agents: Sequence[KnownAgent], context: CallContext
    ) -> Findings:
        request = ResearchRequest(question=goal.text, collections=goal.collections, web=goal.web)
        content = Content.of(request, files=goal.files)
        try:
            reader = first_choice("research", agents)
            reply = await self._dispatcher.send(
                "probe", reader, content, context, Terms("research")
            )
        except BudgetError:
            raise
        except ReachError as error:
            _log.warning("The documents were not searched for goal %s. %s", goal.id, error)
            return Findings()
        return (None if reply.failure else reply.content.read(Findings)) or Findings()


def _is_for_the_agent(text: str, agent: KnownAgent) -> bool:
    mood, skills = mood_of(text), skills_of(agent)
    if identifiers_in(text, agent):
        return True
    if is_for_documents(text) and not _acts_on(text, skills):
        return False
    if mood == "inquiry":
        lookups = [skill for skill in skills if skill.answers]
        is_valued = asks_how_it_stands(text) and any(names_value(s, text) for s in lookups)
        return is_valued or bool(triggered(text, lookups))
    return mood == "request" or gives_street(text) or bool(_PARTICULARS.search(text))


def _acts_on(text: str, skills: Sequence[Candidate]) -> bool:
    """The words "Send the report to Ann" speak of a document, and ask nothing of it."""
    verbs = {word for skill in skills for word in name_words(skill.description)[:1]}
    opening = name_words(text)[:3]
    is_led = any(f"{word}s" in verbs for word in opening) or bool(triggered(text, skills))
    is_topic = bool(_OF_RULES.search(text[-12:])) and len(opening) == len(name_words(text))
    return mood_of(text) == "request" and not is_topic and (is_led or not _OF_RULES.search(text))


def _is_personal(text: str) -> bool:
    return bool(re.search(rf"{START}(?:my|our|i){END}|我|了[吗没]", text, re.IGNORECASE))


def _words_of(skill: Candidate) -> str:
    name = name_words(skill.name)
    others = (other for word in name for other in other_words_for(word))
    texts = (skill.description, *skill.examples, *skill.triggers, *skill.values)
    return " ".join([*name, *others, *texts])
