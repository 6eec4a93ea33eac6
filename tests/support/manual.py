"""The README and the manual's pages, their fenced blocks, and the commands in those."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

ROOT = Path(__file__).parents[2]
REFERENCE = ROOT / "docs/reference"
PAGES = sorted(
    [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("examples/*/README.md")],
)

_HERE_DOCUMENT = re.compile(r"<<'(\w+)'\n.*?\n\1\n", re.DOTALL)


@dataclass(frozen=True)
class Block:
    page: Path
    line: int
    language: str
    marks: dict[str, str]
    """The words after the language on its fence, such as `run` and `as=skill`."""
    text: str

    def __str__(self) -> str:
        return f"{name_of(self.page)}:{self.line}"

    @property
    def commands(self) -> list[tuple[str, str]]:
        """Each command of a shell block, with the output that is shown for it."""
        text = self.text.replace("\\\n", "")
        if self.language == "console":
            return [step.partition("\n")[::2] for step in re.split(r"(?m)^\$ ", text)[1:]]
        commands = [""]
        for line in _HERE_DOCUMENT.sub("\n", text).splitlines():
            commands[-1] += f"{line}\n"
            if not _is_in_quotes(commands[-1]):
                commands.append("")
        return [(each.strip(), "") for each in commands if each.strip()[:1] not in ("", "#")]


def name_of(page: Path) -> str:
    return str(page.relative_to(ROOT))


@cache
def tokens_of(page: Path) -> list[Token]:
    return MarkdownIt().enable("table").parse(page.read_text("utf-8"))


def inline_tokens(page: Path, *kinds: str) -> list[Token]:
    return [
        child for each in tokens_of(page) for child in each.children or [] if child.type in kinds
    ]


def blocks(*languages: str, pages: list[Path] = PAGES) -> list[Block]:
    found = []
    for page in pages:
        for fence in (token for token in tokens_of(page) if token.type == "fence"):
            language, *words = fence.info.split() or [""]
            marks = dict(word.partition("=")[::2] for word in words)
            found.append(Block(page, fence.map[0] + 1, language, marks, fence.content))
    return [block for block in found if block.language in languages or not languages]


def _is_in_quotes(command: str) -> bool:
    return "'" in re.sub(r"""'[^']*'|"[^"]*"|(?<!\S)#.*""", "", command)
