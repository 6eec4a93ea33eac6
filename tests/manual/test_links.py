import re
import subprocess
from pathlib import Path
from urllib.parse import unquote

import pytest

from tests.support.manual import PAGES, REFERENCE, ROOT, inline_tokens, name_of, tokens_of


def targets(page: Path) -> list[tuple[Path, str]]:
    links = inline_tokens(page, "link_open", "image")
    addresses = [unquote(link.attrs.get("href") or link.attrs["src"]) for link in links]
    relative = [address.partition("#") for address in addresses if "://" not in address]
    return [((page.parent / path).resolve() if path else page, at) for path, _, at in relative]


def anchors(page: Path) -> set[str]:
    """As GitHub names them."""
    tokens = tokens_of(page)
    headings = [
        tokens[n + 1].content for n, each in enumerate(tokens) if each.type == "heading_open"
    ]
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_every_relative_link_and_anchor_resolves(page):
    broken = [
        f"{path}#{anchor}"
        for path, anchor in targets(page)
        if not path.exists() or (anchor and anchor not in anchors(path))
    ]
    assert not broken


@pytest.mark.parametrize(
    ("index", "folder"), [(ROOT / "README.md", ROOT / "docs"), (REFERENCE / "README.md", REFERENCE)]
)
def test_every_page_is_in_its_index(index, folder):
    assert set(folder.glob("*.md")) - {path for path, _ in targets(index)} <= {index}


def test_the_pages_that_messages_name_exist():
    sources = ["shared", "agents", "coordinator", "compose.yaml", "Dockerfile", "cli"]
    search = ["grep", "-rIohE", r"[Ss]ee docs/[a-z/-]+\.md", *sources]
    named = subprocess.check_output(search, cwd=ROOT, text=True).split()[1::2]
    assert not [page for page in named if not (ROOT / page).exists()]
