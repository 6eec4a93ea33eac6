"""Fits a goal's briefing and its evidence to what the user has asked for, now and before."""

from collections.abc import Sequence
from dataclasses import replace

from cachetools import LRUCache
from pydantic import ValidationError

from reachnet.a2a.content import Content
from reachnet.contracts.evidence import Evidence, Findings
from reachnet.contracts.intent import Constraints, Form, Length
from reachnet.contracts.plan import Subtask
from reachnet.contracts.ruling import Ruling
from reachnet.errors import ConfigurationError
from reachnet.memory.footprints import PHRASES
from reachnet.memory.forms import combine, constrain, formats_of
from reachnet.memory.preferring import prefer, topics_of
from reachnet.nodes.context import CallContext
from reachnet.reports.formats import require_publishable
from reachnet.standards.catalog import standards_of
from reachnet.standards.screening import shown_of
from reachnet.text.form import read_form, stated_form
from reachnet.text.language import Language, language_of
from reachnet.text.terms import terms_of
from reachnet.text.wording import mentions
from reachnet_coordinator.dossier import Dossier
from reachnet_coordinator.journal import Briefing, Goal
from reachnet_coordinator.memory.service import Memories

_GOALS_IN_FLIGHT = 256


class Tailor:
    def __init__(self, memories: Memories) -> None:
        self._memories = memories
        self._unshaped: LRUCache[str, Form] = LRUCache(_GOALS_IN_FLIGHT)
        """The forms of goals whose user had no rules, which screening need not recall again."""

    async def fit(self, briefing: Briefing, goal: Goal, context: CallContext) -> Briefing:
        if not briefing.plan.of_kind("research"):
            return briefing
        intent, plan = briefing.intent, briefing.plan
        form, applied, has_rules = await self._form(goal, intent.constraints, context)
        if not has_rules and intent.constraints == read_form(goal.text)[1]:
            self._unshaped[goal.id] = form
        rulings = briefing.rulings
        if "pdf" in formats_of(form) and "pdf" not in formats_of(_asked(goal, intent.constraints)):
            try:
                await require_publishable(formats_of(form), goal.text, None)
            except ConfigurationError as error:
                # A rule that this machine cannot follow must not fail every goal from now on.
                form = combine(form, Form(unwanted_formats=["pdf"]))
                # The fix names a path of this machine, and the reason is published.
                cause = str(error).partition(". ")[0]
                reason = f"The remembered PDF was left out. {cause}. `reach doctor` has the fix."
                ruling = Ruling(
                    kind="plan", standard="plan_valid", decision="degrade", reason=reason
                )
                rulings = [*rulings, ruling]
        changes = {
            "constraints": constrain(intent.constraints, form),
            "memories": [*intent.memories, *applied],
        }
        subtasks = [_answered_in(form.language, subtask) for subtask in plan.subtasks]
        return briefing.model_copy(
            update={
                "intent": intent.model_copy(update=changes),
                "plan": plan.model_copy(update={"subtasks": subtasks}),
                "formats": formats_of(form),
                "rulings": rulings,
            }
        )

    async def screen(self, content: Content, goal: Goal, context: CallContext) -> Content:
        """Research's findings, less what the user wants left out. Other replies are unchanged.

        It is done here and not by the writer, so that no agent stores a remembered term.
        """
        unshaped, findings = self._unshaped.pop(goal.id, None), _findings_in(content)
        if findings is None:
            return content
        constraints = read_form(goal.text)[1]
        form = unshaped or (await self._form(goal, constraints, context))[0]
        screened = _screened(findings, form, goal.case, constraints.language)
        return replace(content, data=screened.model_dump(mode="json"))

    async def _form(
        self, goal: Goal, read: Constraints, context: CallContext
    ) -> tuple[Form, list[str], bool]:
        """With the memories that shaped it, and whether the user has any rules."""
        rules = await self._memories.rules(context)
        form, applied = prefer(
            goal.text, _asked(goal, read), rules, await topics_of(goal.text, rules)
        )
        return form, applied, bool(rules)


def _screened(findings: Findings, form: Form, case: str, default: Language) -> Findings:
    def is_barred(each: Evidence) -> bool:
        shown = [*shown_of(each), *each.headings[1:]]
        return any(mentions(text, term) for term in form.avoided_terms for text in shown) or any(
            mentions(heading, name)
            for name in form.unwanted_sections
            for heading in each.headings[1:]
        )

    barred = [each.id for each in (*findings.evidence, *findings.related) if is_barred(each)]
    evidence, related = (
        Dossier(Findings(evidence=quotes), [], default).without(barred).evidence
        if barred
        else quotes
        for quotes in (findings.evidence, findings.related)
    )
    remarks = ["all_avoided"] if not evidence else []
    if form.language and any(language_of(each.text) != form.language for each in evidence[:1]):
        remarks.append("untranslated")
    if case and _are_silent_on(case, evidence):
        remarks.append("unmentioned")
    said = (PHRASES.say(form.language or default, key, name=case) for key in remarks)
    notices = [*findings.notices, *said]
    changes = {"evidence": evidence, "related": related, "notices": notices}
    return findings.model_copy(update=changes)


def _are_silent_on(case: str, evidence: Sequence[Evidence]) -> bool:
    """Words can tell this only of quotes in the same language."""
    said = " ".join(text for each in evidence for text in (each.text, *each.headings))
    is_comparable = bool(said) and language_of(said) == language_of(case)
    return is_comparable and not set(terms_of(said)).issuperset(terms_of(case))


def _findings_in(content: Content) -> Findings | None:
    try:
        findings = Findings.model_validate(content.data or {})
    except ValidationError:
        return None
    return findings if findings.evidence else None


def _asked(goal: Goal, read: Constraints) -> Form:
    """The goal's words as rules or a model read them, then its follow-ups, then its flags."""
    form = stated_form(goal.text)
    if read.max_sentences or read.max_words:
        length = Length(max_sentences=read.max_sentences, max_words=read.max_words)
        form = combine(form, Form(length=length))
    if read.language != language_of(goal.text):
        form = combine(form, Form(language=read.language))
    form = combine(combine(form, goal.form), Form(formats=goal.formats or None))
    for each in standards_of(goal.standards):
        if each.language:
            form = combine(form, Form(language=each.language))
        if each.max_sentences or each.max_words or each.min_words:
            form = combine(Form(length=Length()), form)
    return form


def _answered_in(language: Language | None, subtask: Subtask) -> Subtask:
    """Research prefers sources in the language that its question asks for."""
    asked = subtask.instruction
    if subtask.kind != "research" or not language or read_form(asked)[1].language == language:
        return subtask
    stop = " " if asked.endswith(tuple(".?!。？！")) else ". "
    return subtask.model_copy(
        update={"instruction": asked + stop + PHRASES.say(language, "answer_in")}
    )
