"""Documents and skills by number. The same number always gives the same one."""

import random
import tomllib
from dataclasses import dataclass
from pathlib import Path

_WORDS = tomllib.loads(Path(__file__).with_name("words.toml").read_text("utf-8"))


@dataclass(frozen=True)
class Fact:
    topic: str
    sentence: str
    paraphrase: str
    question: str
    answer: str


def name_of(number: int) -> str:
    return "".join(random.Random(number).choices(_WORDS["syllables"], k=4)).capitalize()


def facts_of(branch: int) -> list[Fact]:
    """Every fourth branch's are in Chinese."""
    chance, facts = random.Random(branch), []
    for wordings in _WORDS["zh" if branch % 4 == 3 else "en"]:
        fields = {"name": name_of(branch), "figure": chance.randrange(11, 990)}
        texts = {key: text.format(**fields) for key, text in wordings.items()}
        facts.append(Fact(**texts, answer=str(fields["figure"])))
    return facts


def write_handbooks(folder: Path, branches: range) -> None:
    folder.mkdir(exist_ok=True)
    for branch in branches:
        chance, name = random.Random(branch), name_of(branch)
        asides = _WORDS["asides"]["zh" if branch % 4 == 3 else "en"]
        sections = [
            f"## {fact.topic}\n\n{fact.sentence} {' '.join(chance.sample(asides, 3))}\n"
            for fact in facts_of(branch)
        ]
        (folder / f"{branch}.md").write_text("\n".join([f"# {name}\n", *sections]), "utf-8")


def digest(sections: int) -> str:
    """Each section has ten sentences, steps and rows, in both languages."""
    return "\n".join(_WORDS["digest"].format(name=name_of(n)) for n in range(sections))


def skill(number: int) -> dict[str, object]:
    row, column = divmod(number, len(_WORDS["things"]))
    verb, thing = _WORDS["verbs"][row], _WORDS["things"][column]
    return {
        "name": f"{verb}_{thing}".replace(" ", "_"),
        "description": f"Can {verb} one {thing}, given its number.",
        "examples": [f"Please {verb} {thing} 42"],
        "parameters": {"type": "object", "properties": {"number": {"type": "integer"}}},
        "execution": {"command": "true"},
    }
