"""Reads a TOML or JSON configuration file into a model, with errors that name the fix."""

import difflib
import json
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, TypeVar, get_args

from pydantic import BaseModel, ConfigDict, ValidationError

from reachnet.contracts.base import explain
from reachnet.errors import ConfigurationError
from reachnet.files import read_bytes
from reachnet.text.decoding import decode


class Section(BaseModel):
    """A table of a configuration file: an unknown key is an error."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)


SectionT = TypeVar("SectionT", bound=Section)


def read_text(path: Path) -> str:
    return decode(read_bytes(path), str(path))


def load_config(path: Path, model: type[SectionT]) -> SectionT:
    parse = json.loads if path.suffix.lower() == ".json" else tomllib.loads
    try:
        return model.model_validate(parse(read_text(path)))
    except ValidationError as error:
        raise ConfigurationError(f"{path}: {_describe(error, model)}") from error
    except (ValueError, RecursionError) as error:
        raise ConfigurationError(f"{path} has a syntax error: {error}") from error


def _describe(error: ValidationError, model: type[Section]) -> str:
    for problem in error.errors():
        if problem["type"] == "extra_forbidden":
            *tables, key = problem["loc"]
            nearest = difflib.get_close_matches(str(key), _keys_at(model, tables), 1, 0)
            name = ".".join(str(step) for step in problem["loc"])
            return f"unknown key '{name}'." + "".join(f" Did you mean '{k}'?" for k in nearest)
    return explain(error)


def _keys_at(model: type[BaseModel], tables: Sequence[str | int]) -> list[str]:
    for step in tables:
        # A step that is no field is a list index or a name that the user chose.
        if field := model.model_fields.get(str(step)):
            model = _model_in(field.annotation) or model
    return [field.alias or name for name, field in model.model_fields.items()]


def _model_in(annotation: Any) -> type[BaseModel] | None:
    if isinstance(annotation, type) and issubclass(annotation, BaseModel):
        return annotation
    return next(filter(None, map(_model_in, get_args(annotation))), None)
