"""The providers of chat models, as data, and the model that a name and the environment select."""

import difflib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal
from urllib.parse import urlsplit

from reachnet.errors import ConfigurationError
from reachnet.text.patterns import lazy_regex

MODEL_SETTING = "REACH_MODEL (or `model` in reach.toml or agent.toml)"


@dataclass(frozen=True)
class Provider:
    vendor: str
    """As genai-prices spells it. Its variables are VENDOR_API_KEY and VENDOR_BASE_URL."""
    default_url: str
    api: Literal["chat_completions", "responses", "messages"] = "chat_completions"
    output_mode: Literal["native", "prompted", "auto"] = "native"
    """How the schema is sent: as the response format, in words, or as the model prefers."""
    needs_key: bool = True
    """At its default address. A server elsewhere says for itself whether it wants one."""

    @property
    def key_variable(self) -> str:
        return f"{self.vendor.upper()}_API_KEY"

    @property
    def url_variable(self) -> str:
        return f"{self.vendor.upper()}_BASE_URL"


_OPENAI = Provider("openai", "https://api.openai.com/v1")

PROVIDERS = {
    # pydantic-ai would give `openai:` the Responses API, which most compatible servers lack.
    "openai": _OPENAI,
    "openai-chat": _OPENAI,
    "openai-responses": replace(_OPENAI, api="responses"),
    "anthropic": Provider("anthropic", "https://api.anthropic.com", "messages", "auto"),
    "deepseek": Provider("deepseek", "https://api.deepseek.com", output_mode="prompted"),
    "openrouter": Provider("openrouter", "https://openrouter.ai/api/v1"),
    "ollama": Provider("ollama", "http://127.0.0.1:11434/v1", needs_key=False),
}

# These refuse `max_tokens`, while some compatible servers ignore its successor and never stop.
_NEEDS_MAX_COMPLETION_TOKENS = lazy_regex(r"(ft:)?(o\d|gpt-([5-9]|\d\d\b(?!-turbo))|chatgpt)")


@dataclass(frozen=True)
class Endpoint:
    """One model at one address."""

    provider: Provider
    model: str
    url: str
    key: str = field(repr=False)

    @property
    def origin(self) -> str:
        """The address without anything that could be a secret."""
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"

    @property
    def needs_max_completion_tokens(self) -> bool:
        named = _NEEDS_MAX_COMPLETION_TOKENS.match(self.model) is not None
        return named or self.url == _OPENAI.default_url


def resolve_endpoint(name: str, environment: Mapping[str, str]) -> Endpoint:
    provider, model = _parse_name(name)
    url = environment.get(provider.url_variable, "").strip().rstrip("/") or provider.default_url
    key = environment.get(provider.key_variable, "").strip()
    if not _is_http_url(url):
        raise ConfigurationError(
            f"{provider.url_variable} is not an HTTP address. "
            f"Write it like {provider.default_url}, or unset it."
        )
    if not key and provider.needs_key and url == provider.default_url:
        raise ConfigurationError(
            f"The model {name} needs a key. Set {provider.key_variable}, "
            f"or point {provider.url_variable} at a server of your own."
        )
    if not (key.isascii() and key.isprintable()):
        raise ConfigurationError(
            f"{provider.key_variable} holds characters that no key has. Copy the key again."
        )
    return Endpoint(provider, model, url, key)


def _parse_name(name: str) -> tuple[Provider, str]:
    prefix, _, model = (part.strip() for part in name.partition(":"))
    if not prefix or not model or not model.isprintable():
        raise ConfigurationError(
            f"{name[:80]!r} is not a model name. "
            f"Write {MODEL_SETTING} as provider:name, such as openai:gpt-4o-mini."
        )
    if prefix.lower() not in PROVIDERS:
        nearest = difflib.get_close_matches(prefix.lower(), PROVIDERS, n=1)
        guess = f" Did you mean {nearest[0]}?" if nearest else ""
        raise ConfigurationError(
            f"{MODEL_SETTING} names the unknown provider {prefix[:40]!r}.{guess} "
            f"Use one of {', '.join(PROVIDERS)}; for any other compatible server, "
            "use openai:NAME and set OPENAI_BASE_URL."
        )
    return PROVIDERS[prefix.lower()], model


def _is_http_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
