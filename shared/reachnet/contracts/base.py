"""What all contracts share."""

import hashlib
import json
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, GetPydanticSchema, JsonValue, ValidationError

JsonObject = dict[str, JsonValue]

# For fields that only ever hold parsed JSON or a model's dump. pydantic checks a `JsonValue` by
# calling Python for each of its parts, each time that a model is built around it.
ParsedValue = Annotated[JsonValue, GetPydanticSchema(lambda _, schema_of: schema_of(Any))]
ParsedObject = Annotated[
    JsonObject, GetPydanticSchema(lambda _, schema_of: schema_of(dict[str, Any]))
]


class Contract(BaseModel):
    # Unknown fields are ignored, so that a newer peer can add some. Validators are built on first
    # use, because each process needs only a few of them and start-up time counts.
    model_config = ConfigDict(
        frozen=True, defer_build=True, ser_json_bytes="base64", val_json_bytes="base64"
    )


def canonical_json(value: JsonValue) -> str:
    return json.dumps(value, ensure_ascii=False, sort_keys=True, separators=(",", ":"))


def sha256(content: str | bytes) -> str:
    return hashlib.sha256(content.encode() if isinstance(content, str) else content).hexdigest()


def explain(error: ValidationError) -> str:
    """The first few problems, by field, without the offending values."""
    problems = []
    for problem in error.errors()[:3]:
        field = ".".join(str(step) for step in problem["loc"])
        message = problem["msg"].removeprefix("Value error, ")
        problems.append(f"{field}: {message}" if field else message)
    return "; ".join(problems)
