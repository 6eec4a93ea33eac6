"""A stage that does no work, under a built-in agent's card: NAME PORT

It is served with the defaults, and returns the least that the real coordinator will accept.
"""

import sys
from functools import cache

from reachnet.a2a.agent import Agent, Assignment, Service
from reachnet.a2a.cards import built_in_card
from reachnet.a2a.content import Content, File
from reachnet.a2a.serving.process import run_alone
from reachnet.contracts.base import sha256
from reachnet.contracts.draft import Block, Draft, Section, Sentence
from reachnet.contracts.evidence import Evidence, Findings
from reachnet.contracts.manuscript import CheckRequest
from reachnet.contracts.report import Citation, Report, ReportSentence
from reachnet.contracts.verdict import Verdict

QUOTE = "Staff get 25 days of leave."
CITATION = Citation(source="leave.md", locator="line 1", quote=QUOTE)


@cache
def research() -> Content:
    place = {"collection": "default", "hash": sha256(QUOTE), "start": 0, "end": len(QUOTE)}
    evidence = Evidence(id="e1", confidence=0.9, **place, **dict(CITATION))
    return Content.of(Findings(evidence=[evidence]))


@cache
def writing() -> Content:
    block = Block(sentences=[Sentence(text=QUOTE, evidence=["e1"])])
    return Content.of(Draft(title="Leave", sections=[Section(blocks=[block])]))


def qa(content: Content) -> Content:
    request = content.read(CheckRequest)
    standards = [standard.id for standard in request.standards]
    hash_ = request.manuscript.hash
    return Content.of(Verdict(manuscript_hash=hash_, standards=standards, grades=["quoted"]))


@cache
def publishing() -> Content:
    sentence = ReportSentence(text=QUOTE, grade="quoted", citations=[CITATION])
    report = Report(markdown=f"{QUOTE} Done by publishing.", sentences=[sentence])
    return Content.of(report, report.markdown, [File("report.md", report.markdown.encode())])


name, port = sys.argv[1:]
canned = {each.__name__: each for each in (research, writing, publishing)}.get(name)


class Stage(Agent):
    card = built_in_card(name)

    async def handle(self, assignment: Assignment) -> Content:
        return canned() if canned else qa(assignment.content)


run_alone(Service(name, Stage), int(port))
