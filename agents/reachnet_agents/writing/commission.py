"""What the writer has been asked for, read once from the intent."""

from dataclasses import dataclass

from reachnet.contracts.intent import Constraints, Intent
from reachnet.text.form import read_form
from reachnet.text.lengths import BRIEF_SENTENCES
from reachnet.text.question import wants_breadth
from reachnet.text.wording import mentions

BRIEF_WORDS = 100


@dataclass(frozen=True)
class Commission:
    subject: str
    """The goal less its words of form. Empty for a summary of whatever was sent."""
    constraints: Constraints
    wants_breadth: bool

    @classmethod
    def of(cls, intent: Intent) -> "Commission":
        subject = " ".join(read_form(intent.goal)[0].split())
        constraints = intent.constraints
        is_broad = not subject or bool(constraints.sections) or wants_breadth(intent.goal)
        return cls(subject, constraints, is_broad)

    @property
    def is_brief(self) -> bool:
        """Whether it is too short to be worth dividing into sections."""
        sentences, words = self.constraints.max_sentences, self.constraints.max_words
        return (sentences is not None and sentences <= BRIEF_SENTENCES) or (
            words is not None and words <= BRIEF_WORDS
        )

    def forbids(self, text: str) -> bool:
        return any(mentions(text, term) for term in self.constraints.forbidden_terms)
