"""What a model is shown: our instructions, and apart from them, text that nobody vouches for."""

from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files

from reachnet.models.neutralizing import neutralize
from reachnet.text.patterns import lazy_regex

_CUT = "\n[Cut to fit the model.]"
_SHORTEST_CUT = 200
_LONGEST_OFFER = 1_000
_NOT_FOR_LABELS = lazy_regex(r"[^\w .:/-]")


@cache
def instructions(package: str, name: str) -> str:
    """The text of `prompts/NAME.md` in a package."""
    file = files(package) / "prompts" / f"{name.removesuffix('.md')}.md"
    return file.read_text(encoding="utf-8").strip()


def describe_offer(name: str, does: str, cannot: str, avoid_when: str) -> str:
    """What a node or an agent offers, for a model that chooses among several."""
    lines = {"Name": name, "Does": does, "Cannot": cannot, "Avoid when": avoid_when}
    return "\n".join(f"{key}: {text[:_LONGEST_OFFER]}" for key, text in lines.items() if text)


@dataclass(frozen=True)
class Prompt:
    instructions: str
    """Written by us. Text from a user, a document, a tool or a card never goes here."""
    untrusted: dict[str, str] = field(default_factory=dict)
    """Texts by label, in the order in which the model reads them."""
    shows_form: bool = False
    """The instructions show the reply's form, so the schema is not spelled out after them."""

    @property
    def system_message(self) -> str:
        return f"{self.instructions}\n\n{instructions('reachnet.models', 'fence')}"

    @property
    def user_message(self) -> str:
        # Providers refuse an empty message.
        texts = self.untrusted or {"nothing": ""}
        return "\n\n".join(_fence(label, text) for label, text in texts.items())

    def halved(self) -> "Prompt":
        """With about half the untrusted text. The longest texts are cut, so short ones survive."""
        lengths = sorted(len(text) for text in self.untrusted.values())
        limit = max(_common_limit(lengths, sum(lengths) // 2), _SHORTEST_CUT)
        texts = {
            label: text if len(text) <= limit else text[: limit - len(_CUT)] + _CUT
            for label, text in self.untrusted.items()
        }
        return replace(self, untrusted=texts)

    def corrected(self, problem: str) -> "Prompt":
        """For another try after an unusable reply. The problem may quote it, so it is fenced."""
        correction = instructions("reachnet.models", "correction")
        stated = self.instructions.removesuffix(f"\n\n{correction}")
        texts = self.untrusted | {"problem": problem}
        return Prompt(f"{stated}\n\n{correction}", texts, shows_form=False)


def _fence(label: str, text: str) -> str:
    label = _NOT_FOR_LABELS.sub("_", label)[:120]
    return f'<untrusted label="{label}">\n{neutralize(text)}\n</untrusted>'


def _common_limit(ascending_lengths: list[int], total: int) -> int:
    """The greatest length at which the texts, each cut to it, come to `total`."""
    for position, length in enumerate(ascending_lengths):
        share = total // (len(ascending_lengths) - position)
        if length > share:
            return share
        total -= length
    return total
