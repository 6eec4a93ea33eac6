"""How to sign in to one agent. It names where a secret is, and never holds one."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from reachnet.contracts.base import Contract


def _checked_variable(name: str) -> str:
    if name.startswith("REACH_TOKEN"):
        raise ValueError("the operator's own token never goes to another party")
    if name == "REACH_DATABASE_URL":
        raise ValueError("the database's address never goes to another party")
    # Capitals only, so that a secret given by mistake is hardly ever taken for a name and stored.
    if not (name.isascii() and name.isidentifier() and name.isupper()):
        raise ValueError("give the name of an environment variable, in capitals, not its value")
    return name


class Credential(Contract):
    kind: Literal["bearer", "api_key", "oauth2"]
    variable: Annotated[str, AfterValidator(_checked_variable)]
    """Holds the token, the key or the client secret."""
    origin: str = ""
    """The only one that it is sent to. The registry sets it."""
    key_in: Literal["header", "query", "cookie"] = "header"
    key_name: str = Field("", pattern=r"^[A-Za-z0-9_.-]*$")
    """Of an API key's header, parameter or cookie. If empty, the registry takes the card's."""
    client_id: str = ""
    token_url: str = ""
    """Never taken from a card, which could then have the client secret sent anywhere."""
    scope: str = ""
    allow_http: bool = False

    @model_validator(mode="after")
    def _complete(self) -> Self:
        if self.kind == "oauth2" and not (self.client_id and self.token_url):
            raise ValueError("OAuth2 needs a client id and a token URL")
        return self
