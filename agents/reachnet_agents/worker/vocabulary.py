"""Which skills and procedures a clause names by its words alone, with no router."""

from dataclasses import dataclass, field

from reachnet.routing.naming import named_skill, notifiers_among
from reachnet.routing.rules import triggered
from reachnet.routing.verbs import verb_of
from reachnet.skills.placeholders import as_text
from reachnet.text.fragments import asks_to_repeat
from reachnet.text.mood import is_inquiry
from reachnet.text.notices import notice_in
from reachnet.text.phrases import QUOTED, half_width, without_filler
from reachnet.text.places import is_street, is_surely_street, speaks_of_moving
from reachnet.text.references import codes_in, only_names_another
from reachnet_agents.worker.arguments.reading import read
from reachnet_agents.worker.arguments.shapes import shapes
from reachnet_agents.worker.repertoire import Repertoire


@dataclass(frozen=True)
class Vocabulary:
    """For one run of one task."""

    repertoire: Repertoire
    noun: str = ""
    """What "it" stands for, if an earlier task tells."""
    _named: dict[str, set[str]] = field(default_factory=dict, init=False)

    def names_action(self, clause: str) -> bool:
        return bool(self.named(clause) or self.by_place(own_words(clause)))

    def named(self, clause: str) -> set[str]:
        if clause not in self._named:
            text, offers = own_words(clause), self.repertoire.offers
            named = {*self.triggered(text), *self.led_by_verb(text), self.by_word(text)}
            is_asked = is_inquiry(text)
            self._named[clause] = {n for n in named if n and (offers[n].answers or not is_asked)}
        return self._named[clause]

    def triggered(self, text: str) -> list[str]:
        return triggered(text, list(self.repertoire.spoken_offers.values()))

    def led_by_verb(self, text: str) -> list[str]:
        """The offers whose name or description starts with the clause's first word."""
        if (verb := verb_of(text)) == self.noun:
            return []
        forms, repertoire = {verb, f"{verb}s", f"{verb}es"}, self.repertoire
        led = [name for name, words in repertoire.first_words.items() if forms & words]
        return [name for name in led if name not in repertoire.procedures] or led

    def by_word(self, text: str) -> str | None:
        """The one skill that a word of its name tells, if it is clear what thing is meant."""
        has_subject = self.noun or codes_in(text)
        return named_skill(text, self.repertoire.single_offers, self.noun) if has_subject else None

    def by_place(self, text: str) -> str | None:
        """The only skill that needs an address, if a follow-up gives one."""
        takers = [
            (skill.name, parameter)
            for skill in (self.repertoire.single_offers if self.noun else ())
            for parameter in self.repertoire.parameters[skill.name]
            if parameter.required and parameter.is_place
        ]
        if len(takers) != 1:
            return None
        [(skill, parameter)] = takers
        place = read([parameter], text).values.get(parameter.name)
        return skill if place and is_surely_street(str(place)) else None

    def notifier(self, text: str) -> str | None:
        """The skill for "tell them the new address", whatever trigger the news itself holds."""
        notice, offers = notice_in(text), self.repertoire.single_offers
        named = self.by_word(text) if notice else None
        if not named or set(self.triggered(notice)) - {named}:
            return None
        is_notifier = any(skill.name == named for skill in notifiers_among(offers))
        is_procedure = any(name in self.repertoire.procedures for name in self.triggered(text))
        return named if is_notifier and not is_procedure else None

    def only_names_another(self, text: str) -> bool:
        """As "next, ORD-2 in east china" does, which gives a choice too."""
        text = self.with_subjects_as_codes(text)
        return only_names_another(text) or asks_to_repeat(text)

    def with_subjects_as_codes(self, text: str) -> str:
        """A choice that is the thing itself, as "the wiki" is, reads as a code. Others go."""
        for parameter in (p for p in self.repertoire.every_parameter if p.kind == "choice"):
            code = "ID-0" if parameter.is_subject else ""
            spans = {shape[:2] for shape in shapes(parameter, half_width(text))}
            for start, end in sorted(spans, reverse=True):
                text = f"{text[:start]} {code} {text[end:]}"
        return " ".join(text.split())

    def lacks_place(self, offer: str, text: str) -> bool:
        """Talk of a delivery resembles a change of address, even with no change and no address."""
        places = [p for p in self.repertoire.all_parameters(offer) if p.required and p.is_place]
        is_alone = len(self.repertoire.offers) == 1
        if not places or is_alone or offer in self.named(text) or speaks_of_moving(text):
            return False
        return not is_street(as_text(read(places, text).values.get(places[0].name, "")))

    def without_places(self, text: str) -> str:
        """A long address would outweigh the few words that say what to do with it."""
        places = [parameter for parameter in self.repertoire.every_parameter if parameter.is_place]
        for mention in read(places[:1], text).spans[:1]:
            return f"{text[: mention.start]}{' '.join(places[0].words)}{text[mention.end :]}"
        return text

    def with_codes_named(self, text: str) -> str:
        """The classifier makes nothing of "check TCK-12", and much of "check ticket"."""
        for parameter in self.repertoire.every_parameter:
            if parameter.kind == "pattern":
                noun = " ".join(parameter.words[:-1] if parameter.is_code else parameter.words)
                for start, end, _ in reversed(list(shapes(parameter, half_width(text)))):
                    text = f"{text[:start]} {noun} {text[end:]}"
        return text


def own_words(clause: str) -> str:
    """A quotation is a value, and a trigger inside one means nothing."""
    unquoted = QUOTED.sub(" ", clause)
    return unquoted if without_filler(unquoted) else clause
