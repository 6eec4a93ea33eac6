"""The encoders' files, and each chat model's setting and key."""

import asyncio
import os
from contextlib import suppress
from importlib.util import find_spec

import httpx

from reachnet.errors import NodeError, ReachError
from reachnet.models.encoders.catalog import ENCODERS, Encoder
from reachnet.models.encoders.weights import CACHE_VARIABLE, cache_folder, is_checked
from reachnet.models.providers import MODEL_SETTING, Endpoint, resolve_endpoint
from reachnet.outbound import OutboundPolicy, outbound_client
from reachnet.settings import Settings
from reachnet_cli.doctor.findings import PROBE_SECONDS, Finding, broken, of_error, ok, warning
from reachnet_cli.doctor.machine import is_writable


def encoders() -> list[Finding]:
    if missing := [name for name in ("onnxruntime", "tokenizers") if not find_spec(name)]:
        return [broken("encoders", f"{missing[0]} is not installed.", "Install reachnet again.")]
    return [_encoder(each) for each in {each.name: each for each in ENCODERS}.values()]


async def chat_models(settings: Settings, offline: bool) -> list[Finding]:
    names = dict.fromkeys(filter(None, [settings.model, *settings.models.values()]))
    if not names:
        return [ok("chat model", "None is set, so reports are made of quotes.")]
    return list(await asyncio.gather(*(_chat_model(name, offline) for name in names)))


def _encoder(encoder: Encoder) -> Finding:
    folder = cache_folder(encoder)
    if is_checked(encoder, folder):
        return ok(encoder.name, "Downloaded and checked.")
    if not is_writable(folder):
        fix = f"Set {CACHE_VARIABLE} to a folder that you can write to."
        return broken(encoder.name, f"It cannot be stored in {folder}.", fix)
    has_files = any((folder / name).exists() for name in encoder.hashes)
    return warning(
        encoder.name,
        "Its files are partial or changed." if has_files else "Not downloaded yet.",
        f"It is fetched when first needed ({encoder.megabytes} MB). With no internet, set "
        f"HF_ENDPOINT to a mirror, or copy {encoder.repository} to {folder}.",
    )


async def _chat_model(name: str, offline: bool) -> Finding:
    try:
        endpoint = resolve_endpoint(name, os.environ)
    except ReachError as error:
        return of_error("chat model", error)
    if offline:
        return ok("chat model", f"{name} is set. Its server was not asked.")
    provider, subject = endpoint.provider, f"{name} at {endpoint.origin}"
    try:
        reply = await _list_models(endpoint)
    except (NodeError, httpx.HTTPError, TimeoutError):
        fix = f"Check that it runs, the network, and {provider.url_variable}."
        return broken("chat model", f"{subject} cannot be reached.", fix)
    if reply.status_code == httpx.codes.UNAUTHORIZED:
        return broken(
            "chat model", f"{subject} refused the key.", f"Check {provider.key_variable}."
        )
    if not reply.is_success:
        # Some servers list no models, and some keys may not list them.
        detail = f"{subject} answers HTTP {reply.status_code} when asked for its models."
        fix = f"If goals fail, check {provider.url_variable} and {provider.key_variable}."
        return warning("chat model", detail, fix)
    with suppress(ValueError, KeyError, TypeError):
        offered = [str(each["id"]) for each in reply.json()["data"]]
        if offered and not any(each.startswith(endpoint.model) for each in offered):
            detail = f"{endpoint.origin} does not list {endpoint.model}."
            return warning("chat model", detail, f"Check {MODEL_SETTING}.")
    return ok("chat model", f"{subject} answers.")


async def _list_models(endpoint: Endpoint) -> httpx.Response:
    """It costs nothing, and needs the same key as a prompt."""
    path, headers = "/models", {"Authorization": f"Bearer {endpoint.key or 'none'}"}
    if endpoint.provider.api == "messages":
        path = "/v1/models?limit=1000"
        headers = {"x-api-key": endpoint.key or "none", "anthropic-version": "2023-06-01"}
    policy = OutboundPolicy.for_url(endpoint.url)
    async with asyncio.timeout(PROBE_SECONDS), outbound_client(policy) as client:
        return await client.get(endpoint.url + path, headers=headers)
