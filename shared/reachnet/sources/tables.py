"""The tables of `reach.toml` that say where evidence comes from."""

import os
import re
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt, model_validator

from reachnet.configfile import Section
from reachnet.contracts.base import JsonObject
from reachnet.contracts.collection import DEFAULT_COLLECTION, Collection, SkillSource, Trust
from reachnet.errors import UsageError
from reachnet.skills.scopes import Host, SecretName
from reachnet.sources.links import is_fetchable, is_url

MAX_URLS = 200

_KEYS_BY_ENGINE = {
    "searxng": {"url"},
    "tavily": {"url", "key_variable"},
    "ddgs": {"backends", "allowed_hosts"},
}


def is_collection_name(text: str) -> bool:
    return bool(re.fullmatch(r"\w[\w -]{0,59}", text))


def _checked_name(name: str) -> str:
    if name == DEFAULT_COLLECTION:
        raise ValueError(f"{name!r} stands for the collections in `docs`. Choose another name")
    if not is_collection_name(name):
        raise ValueError("a name has up to 60 letters, digits, spaces, '-' and '_'")
    return name


def _checked_url(url: str) -> str:
    if not is_fetchable(url.strip()):
        raise ValueError("write a URL like https://example.com/page")
    return url.strip()


def _checked_path(path: object) -> object:
    if isinstance(path, str) and is_url(path):
        raise ValueError("this is a URL. List it in `urls`")
    if isinstance(path, str) and (not path.strip() or "\0" in path):
        raise ValueError("give a folder or a file")
    return path


def absolute(path: Path) -> Path:
    try:
        # Unlike `Path.expanduser`, this leaves a name such as "~$report.docx" alone.
        return Path(os.path.expanduser(path)).resolve()  # noqa: PTH111
    except UnicodeEncodeError:
        raise UsageError(f"{str(path)!a} needs a UTF-8 locale. Set LC_ALL=C.UTF-8.") from None
    except RuntimeError:
        raise UsageError(f"{path} is a loop of symbolic links. Correct them.") from None


CollectionName = Annotated[str, AfterValidator(_checked_name)]
Url = Annotated[str, AfterValidator(_checked_url)]
LocalPath = Annotated[Path, BeforeValidator(_checked_path)]


class SkillTable(Section):
    path: LocalPath
    parameter: str | None = None
    arguments: JsonObject = {}

    @model_validator(mode="before")
    @classmethod
    def _from_path_alone(cls, stated: object) -> object:
        return {"path": stated} if isinstance(stated, str | Path) else stated


class NamedCollection(Section):
    paths: list[LocalPath] = []
    urls: list[Url] = Field([], max_length=MAX_URLS, repr=False)
    skills: list[SkillTable] = []
    trust: Trust = "normal"
    whole: bool = False

    def collection(self, name: str) -> Collection:
        skills = [
            SkillSource(
                path=absolute(each.path), parameter=each.parameter, arguments=each.arguments
            )
            for each in self.skills
        ]
        paths = list(dict.fromkeys(map(absolute, self.paths)))
        return Collection(
            name=name,
            paths=paths,
            urls=self.urls,
            skills=skills,
            trust=self.trust,
            whole=self.whole,
        )


class Engine(Section):
    kind: Literal["searxng", "tavily", "ddgs"]
    url: Url | None = Field(None, repr=False)
    key_variable: SecretName = "TAVILY_API_KEY"
    backends: list[str] = []
    """The services that ddgs asks. With none, it chooses."""
    allowed_hosts: list[Host] = ["*"]
    """Where ddgs may connect."""

    @model_validator(mode="after")
    def _fits_its_kind(self) -> Self:
        if foreign := self.model_fields_set - {"kind"} - _KEYS_BY_ENGINE[self.kind]:
            raise ValueError(f"'{min(foreign)}' has no meaning for {self.kind}")
        if self.kind == "searxng" and not self.url:
            raise ValueError("give the 'url' of the SearXNG instance")
        return self


class WebSettings(Section):
    engines: list[Engine] = []
    """In the order in which they are tried."""
    trust: Trust = "low"
    pages: int = Field(6, ge=1, le=20)
    """How many results of a search are read."""
    allowed_hosts: list[Host] = ["*"]
    """Where a search result, a caller's URL or a redirect may lead."""
    timeout_seconds: float = Field(20, gt=0, le=600)
    page_bytes: PositiveInt = 20 * 2**20
    scripts: Literal["named", "all", "never"] = "named"
    """Whose scripts a browser runs, if a page needs them: only the operator's URLs, or anyone's."""
    script_hosts: list[Host] = []
    """Their pages always go through the browser, however complete they look."""
