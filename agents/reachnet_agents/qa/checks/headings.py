"""A title or a heading may name a topic, and may claim nothing that its evidence does not."""

from collections.abc import Sequence

from reachnet.contracts.draft import Sentence
from reachnet.contracts.standards import Standard
from reachnet.standards.catalog import using
from reachnet.text.form import read_form
from reachnet_agents.qa.checks.review import Objection, Objections, Review
from reachnet_agents.qa.support import only_names_a_topic


def headings_supported(review: Review, _: Standard) -> Objections:
    for number in unsafe_headings(review):
        of_section = f"The heading of section {number} says what its evidence does not."
        of_title = "The title says what neither the goal nor the evidence does."
        yield Objection(of_section if number else of_title, heading=number)


def unsafe_headings(review: Review) -> list[int]:
    """As `Failure.heading` counts them."""
    asked = _asked_for(review)
    below = [
        [sentence for block in section.blocks for sentence in block.sentences]
        for section in review.draft.sections
    ]
    headed = enumerate(zip(review.headings, [review.sentences, *below], strict=True))
    return [number for number, pair in headed if not _is_safe(*pair, asked, review)]


def bare(heading: str) -> str:
    return " ".join(heading.split()).strip(" .?!:。？！：").casefold()


def _asked_for(review: Review) -> list[str]:
    """The caller's own words, which need no evidence."""
    goal = review.request.goal
    subject, form = read_form(goal)
    required = using("required_sections", review.standards)
    sections = [name for standard in required for name in standard.sections]
    own_parts = [part for part in review.request.parts if bare(part) in bare(goal)]
    return [goal, subject, *form.sections, *form.compare, *sections, *own_parts]


def _is_safe(
    heading: str, sentences: Sequence[Sentence], asked: Sequence[str], review: Review
) -> bool:
    stated = bare(heading)
    is_shortened = stated.endswith("…") and any(bare(a).startswith(stated[:-1]) for a in asked)
    if not stated or is_shortened or stated in map(bare, asked):
        return True
    cited = [each for sentence in sentences for each in review.cited(sentence)]
    # Rejected evidence fails its sentences, and they take the heading with them when they go.
    own = {heading for each in cited for heading in each.headings}
    quotes = [each.text for each in cited]
    return heading in own or all(
        part in own or part in quotes or only_names_a_topic(part, [*asked, *own, *quotes])
        for part in heading.split(" › ")
    )
