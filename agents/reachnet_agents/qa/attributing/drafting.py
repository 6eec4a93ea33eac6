"""Builds the draft. It never changes what a sentence says, or the evidence that it names."""

import datetime
from collections.abc import Sequence

from reachnet.contracts.draft import AttributionRequest, Block, Draft, Section, Sentence
from reachnet.contracts.evidence import Evidence
from reachnet.contracts.manuscript import CheckRequest, Manuscript
from reachnet.contracts.standards import Standard
from reachnet.errors import UsageError
from reachnet.text.form import read_form
from reachnet.text.markup import render
from reachnet.text.sentences import is_finished
from reachnet_agents.qa.attributing.markers import Marked, sentences_in, unmarked, with_marks
from reachnet_agents.qa.attributing.matching import Matcher
from reachnet_agents.qa.attributing.reading import Piece, is_chatter, pieces_of
from reachnet_agents.qa.checks.headings import bare, unsafe_headings
from reachnet_agents.qa.checks.review import Review

MAX_SENTENCES = 200

_LONGEST_TITLE = 80
_LONGEST_LABEL = 40


def attribute(request: AttributionRequest) -> Draft:
    evidence, matcher = request.evidence, Matcher(request.evidence)
    pieces = pieces_of(with_marks(request.reply, (each.text for each in evidence)))
    split = [_split(piece, matcher) for piece in pieces]
    if sum(map(len, split)) > MAX_SENTENCES:
        raise UsageError(f"The text is over {MAX_SENTENCES} sentences.")
    title = ""
    sections: list[tuple[str, list[Block]]] = [("", [])]
    for piece, marked in zip(pieces, split, strict=True):
        words = render(unmarked(piece.text).text).rstrip(":：")
        if piece.kind == "title" and not title and not any(blocks for _, blocks in sections):
            title = words
        elif piece.kind in ("title", "heading") or _is_label(piece, marked, request):
            sections.append((words, []))
        else:
            cited = (_sentence(each, piece.depth, evidence, matcher) for each in marked)
            _add(sections[-1][1], piece, list(filter(None, cited)))
    draft = Draft(
        title=title,
        language=request.intent.constraints.language,
        sections=[Section(heading=name, blocks=blocks) for name, blocks in sections if blocks],
    )
    return _with_safe_headings(draft, request)


def _split(piece: Piece, matcher: Matcher) -> list[Marked]:
    whole = unmarked(piece.text)
    if piece.kind == "table":
        row = render(whole.text, "row")
        return [Marked(row.removesuffix(" | –") if whole.numbers else row, whole.numbers)]
    # Before any markup is read, since a quote's own asterisks and angle brackets are text.
    if piece.kind == "code" or matcher.quoted_by(whole.text):
        return [whole] if whole.text else []
    return [each for each in sentences_in(piece.text) if any(map(str.isalnum, each.text))]


def _is_label(piece: Piece, marked: Sequence[Marked], request: AttributionRequest) -> bool:
    """Whether it is a heading that was written without markup."""
    if piece.kind != "paragraph" or len(marked) != 1 or marked[0].numbers:
        return False
    text = marked[0].text
    if bare(text) in map(bare, request.intent.constraints.sections):
        return True
    is_quote = any(bare(text) == bare(each.text) for each in request.evidence)
    is_short = len(text.encode()) <= _LONGEST_LABEL and not any(map(str.isdigit, text))
    return is_short and not is_quote and not is_finished(text) and len(text.split()) < 5


def _sentence(
    marked: Marked, depth: int, evidence: Sequence[Evidence], matcher: Matcher
) -> Sentence | None:
    numbers = list(dict.fromkeys(marked.numbers))
    cited = [evidence[number - 1] for number in numbers if 0 < number <= len(evidence)]
    # A number that was never given stays, and fails the check of citations.
    unknown = [f"[{number}]" for number in numbers if not 0 < number <= len(evidence)]
    quote = matcher.quoted_by(marked.text, cited) if cited or not numbers else None
    if not numbers:
        if not quote and is_chatter(marked.text):
            return None
        cited = [quote] if quote else matcher.match(marked.text)
    names = [each.id for each in cited] + unknown
    return Sentence(text=quote.text if quote else marked.text, evidence=names, depth=depth)


def _add(blocks: list[Block], piece: Piece, sentences: list[Sentence]) -> None:
    if not sentences:
        return
    is_own = piece.kind == "code" or (piece.kind == "paragraph" and piece.opens)
    if blocks and blocks[-1].kind == piece.kind and not is_own:
        sentences = blocks.pop().sentences + sentences
    blocks.append(Block.model_validate({"kind": piece.kind, "sentences": sentences}))


def _with_safe_headings(draft: Draft, request: AttributionRequest) -> Draft:
    """A heading that would fail its check is left out, which is cheaper than a round of rework."""
    intent, manuscript = request.intent, Manuscript(draft=draft, evidence=request.evidence)
    required = Standard(
        id="required_sections", check="required_sections", sections=intent.constraints.sections
    )
    asked = CheckRequest(manuscript=manuscript, goal=intent.goal)
    review = Review(asked, [required], {}, lambda _: "normal", datetime.date.today())
    unsafe = unsafe_headings(review)
    sections = [
        section.model_copy(update={"heading": ""}) if number in unsafe else section
        for number, section in enumerate(draft.sections, start=1)
    ]
    title = draft.title if draft.title and 0 not in unsafe else _title_for(intent.goal)
    return draft.model_copy(update={"title": title, "sections": sections})


def _title_for(goal: str) -> str:
    subject = " ".join((read_form(goal)[0] or goal).split()).rstrip(".。")
    return subject if len(subject) <= _LONGEST_TITLE else subject[:_LONGEST_TITLE].rstrip() + "…"
