"""What one worker can do, and the card that says so."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from importlib.metadata import version

from a2a.types import AgentCard, AgentSkill

from reachnet.contracts.procedure import SavedProcedure
from reachnet.errors import ConfigurationError
from reachnet.nodes.definition import NodeDefinition
from reachnet.routing.candidate import Candidate
from reachnet.routing.tags import tags_of
from reachnet.skills.agentfile import AgentFile, Procedure, ProcedureStep
from reachnet.skills.placeholders import as_text
from reachnet.text.phrases import name_words
from reachnet_agents.worker.arguments.parameters import Parameter, identifiers_of, parameters_of
from reachnet_agents.worker.clauses import would_split
from reachnet_agents.worker.procedures import check_procedure

_MODES = ["text/plain", "text/markdown", "application/json"]


class Repertoire:
    def __init__(
        self,
        file: AgentFile,
        definitions: Iterable[NodeDefinition],
        saved: Sequence[SavedProcedure] = (),
    ) -> None:
        self.agent = file.agent
        self.declared = file.procedures
        self.saved = {each.name: each for each in saved}
        self.procedures = file.procedures | {each.name: _procedure(each) for each in saved}
        self._file = file
        self.nodes: dict[str, NodeDefinition] = {}
        for definition in definitions:
            if definition.id in self.nodes or definition.id in self.procedures:
                raise ConfigurationError(
                    f"{definition.id!r} names more than one skill, procedure or agent. Rename one."
                )
            self.nodes[definition.id] = definition
        for name, procedure in self.procedures.items():
            check_procedure(name, procedure, self.nodes)
        self.parameters = {name: parameters_of(node) for name, node in self.nodes.items()}
        self.offers: Mapping[str, Candidate] = {
            name: Candidate.of(node)
            for name, node in self.nodes.items()
            if node.visibility == "public"
        } | {
            name: Candidate(
                name=name,
                parts=[Candidate.of(self.nodes[step.skill]) for step in procedure.steps],
                **procedure.model_dump(exclude={"steps"}),
            )
            for name, procedure in self.procedures.items()
        }
        if not self.offers:
            raise ConfigurationError(
                "the worker can do nothing. Add a public skill to the folder skills/ beside it."
            )

    def including(self, saved: Sequence[SavedProcedure]) -> "Repertoire":
        """With those of the saved procedures that today's skills can still run."""
        sound = [each for each in saved if not self.problem_with(each)]
        return Repertoire(self._file, self.nodes.values(), sound)

    def problem_with(self, saved: SavedProcedure) -> str:
        if saved.name in self.nodes or saved.name in self.declared:
            return "a skill or a procedure of agent.toml has the same name."
        try:
            check_procedure(saved.name, _procedure(saved), self.nodes)
        except ConfigurationError as error:
            return str(error)
        return ""

    @cached_property
    def single_offers(self) -> list[Candidate]:
        return [offer for offer in self.offers.values() if not offer.parts]

    @cached_property
    def spoken_offers(self) -> Mapping[str, Candidate]:
        return {name: with_own_name(offer) for name, offer in self.offers.items()}

    @cached_property
    def first_words(self) -> Mapping[str, set[str]]:
        """Of each offer's name and description. Those of a saved procedure are anyone's words."""
        return {
            name: {*name_words(name)[:1], *name_words(offer.description)[:1]}
            for name, offer in self.offers.items()
            if name not in self.saved
        }

    @cached_property
    def whole_phrases(self) -> list[str]:
        """The triggers and choices that would otherwise be taken for two clauses."""
        phrases = [phrase for offer in self.offers.values() for phrase in offer.triggers]
        for parameter in self.every_parameter:
            phrases += map(as_text, parameter.choices)
            phrases += [alias for aliases in parameter.aliases.values() for alias in aliases]
        return list(filter(would_split, dict.fromkeys(phrases)))

    @cached_property
    def every_parameter(self) -> list[Parameter]:
        return [parameter for listed in self.parameters.values() for parameter in listed]

    @cached_property
    def identifiers(self) -> list[Parameter]:
        """One of each name and pattern."""
        listed = (parameter for skill in self.nodes for parameter in self.identifiers_of(skill))
        return list({(each.name, each.pattern): each for each in listed}.values())

    def identifiers_of(self, skill: str) -> list[Parameter]:
        return identifiers_of(self.parameters[skill], self.nodes[skill].dangerous)

    def steps(self, offer: str) -> list[ProcedureStep]:
        procedure = self.procedures.get(offer)
        return procedure.steps if procedure else [ProcedureStep(skill=offer)]

    def skills(self, offer: str) -> list[str]:
        return [step.skill for step in self.steps(offer)] if offer in self.procedures else [offer]

    def all_parameters(self, offer: str) -> list[Parameter]:
        """Those that a request can give: not those that a procedure fixes."""
        if offer not in self.procedures:
            return self.parameters[offer]
        steps = self.steps(offer)
        listed = (p for s in steps for p in self.parameters[s.skill] if p.name not in s.arguments)
        return list({parameter.name: parameter for parameter in listed}.values())

    def is_dangerous(self, offer: str) -> bool:
        return any(self.nodes[skill].dangerous for skill in self.skills(offer))

    def is_agent(self, offer: str) -> bool:
        return offer in self.nodes and self.nodes[offer].type == "agent"

    def card(self) -> AgentCard:
        skills = [
            AgentSkill(
                id=offer.name,
                name=offer.name,
                description=offer.description,
                examples=offer.examples,
                tags=tags_of(offer),
            )
            for offer in self.offers.values()
        ]
        return AgentCard(
            name=self.agent.name,
            description=self.agent.description,
            version=version("reachnet"),
            default_input_modes=_MODES,
            default_output_modes=_MODES,
            skills=skills,
        )


def with_own_name(offer: Candidate) -> Candidate:
    """Has "close the ticket" trigger close_ticket. One word alone is too common to be a trigger."""
    words = name_words(offer.name)
    if len(words) < 2:
        return offer
    articles: tuple[list[str], ...] = ([], ["a"], ["an"], ["the"], ["my"], ["a", "new"])
    spoken = [" ".join([words[0], *article, *words[1:]]) for article in articles]
    return offer.model_copy(update={"triggers": [*offer.triggers, offer.name, *spoken]})


def _procedure(saved: SavedProcedure) -> Procedure:
    skills = ", ".join(step.skill for step in saved.steps)
    return Procedure(
        description=saved.description.strip() or f"A saved procedure: {skills}.",
        triggers=[*dict.fromkeys([saved.name, " ".join(name_words(saved.name))]), *saved.triggers],
        steps=[ProcedureStep(**step.model_dump()) for step in saved.steps],
    )
