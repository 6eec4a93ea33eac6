"""Decides where an agent is called. A card states an address, but is never simply believed."""

import re
from urllib.parse import urljoin

import httpx
from a2a.types import AgentCard, AgentInterface

from reachnet.errors import UsageError
from reachnet.home import Home
from reachnet.outbound.policy import DEFAULT_PORTS, origin_of, parse_address

CARD_PATHS = ("/.well-known/agent-card.json", "/.well-known/agent.json")
"""Since A2A 0.3, and before."""

_BINDINGS = {
    **dict.fromkeys(("", "JSONRPC", "JSONRPC2", "JSONRPC20"), "JSONRPC"),
    **dict.fromkeys(("HTTPJSON", "REST", "HTTP"), "HTTP+JSON"),
}
_AT = "Say where it is called with `reach agents add URL|FILE --at ADDRESS`."


def checked_url(text: str) -> str:
    """An address that the operator gave. It is stored and shown, so it may hold no secret."""
    url = _parsed(text)
    if url is None:
        raise UsageError("An address must be like http://host:port or https://host/path.")
    if url.userinfo or url.query:
        raise UsageError(
            "An address may hold no user name, password or query. "
            "Give a credential with `reach agents auth`."
        )
    return str(_on_this_machine(url).copy_with(fragment=None))


def base_of(url: str) -> str:
    for path in CARD_PATHS:
        url = url.removesuffix(path)
    return url.rstrip("/")


def origin(url: str | httpx.URL) -> str:
    scheme, host, port = origin_of(httpx.URL(url))
    return str(httpx.URL(scheme=scheme, host=host, port=port))


def is_loopback(url: str | httpx.URL) -> bool:
    host = httpx.URL(url).host
    address = parse_address(host)
    return address.is_loopback if address else host == "localhost"


def name_at(home: Home, url: str) -> str | None:
    """The process of this network that listens there."""
    spelled = origin(url).replace("//localhost:", "//127.0.0.1:")
    own = (name for name, address in home.own_addresses().items() if address == spelled)
    return next(own, None) or next(
        (each.name for each in home.others() if origin(each.url) in (spelled, origin(url))), None
    )


def address_of(card: AgentCard) -> str:
    """Of a card that has been `located`."""
    return card.supported_interfaces[0].url.rstrip("/")


def located(card: AgentCard, came_from: str = "", at: str = "") -> AgentCard:
    """The card with only the interfaces that we can call, corrected, and all on one origin.

    `came_from` is where the card was fetched. `at` is the operator's word, which wins.
    """
    spoken = [each for each in map(_spoken, card.supported_interfaces) if each is not None]
    if not spoken:
        offered = ", ".join(each.protocol_binding[:20] for each in card.supported_interfaces[:5])
        raise UsageError(f"The card offers {offered}, and neither JSON-RPC nor HTTP+JSON.")
    stated = spoken[0].url
    for each in spoken:
        each.url = _corrected(each.url, at or came_from)
    usable = [each for each in spoken if each.url]
    if not usable:
        what = "no address" if stated in ("", "/") else "an address that is not a plain HTTP URL"
        raise UsageError(f"The card has {what}. {_AT}")
    wanted = origin(at or came_from or usable[0].url)
    kept = [each for each in usable if origin(each.url) == wanted]
    if at and not (kept and _is_under(kept[0].url, at)):
        kept = usable[:1]
        kept[0].url = at if base_of(at) != wanted else _moved(httpx.URL(kept[0].url), at)
    result = AgentCard()
    result.CopyFrom(card)
    del result.supported_interfaces[:]
    result.supported_interfaces.extend(
        kept or [each for each in usable if origin(each.url) == origin(usable[0].url)]
    )
    return result


def require_origin(card: AgentCard, came_from: str) -> None:
    if (stated := origin(address_of(card))) != origin(came_from):
        raise UsageError(
            f"The card at {origin(came_from)} sends its callers to another origin, {stated}. {_AT}"
        )


def _spoken(interface: AgentInterface) -> AgentInterface | None:
    binding = _BINDINGS.get(re.sub(r"[\W_]", "", interface.protocol_binding).upper())
    if binding is None:
        return None
    # The calls of 0.2 are those of 0.3.
    version = "0.3" if interface.protocol_version.lstrip("v").startswith("0") else "1.0"
    return AgentInterface(
        url=interface.url.strip(),
        protocol_binding=binding,
        protocol_version=version,
        tenant=interface.tenant,
    )


def _corrected(stated: str, known: str) -> str:
    """Empty when the card gives no usable address and none is known."""
    url = _parsed(stated)
    if url is None or url.userinfo:
        is_path = re.fullmatch(r"(/[\w.~:-]+)+/?", stated)
        beside = known.rpartition("/")[0] if base_of(known).endswith(".json") else base_of(known)
        return urljoin(known, stated) if known and is_path else beside
    if known and _means(url, httpx.URL(known)):
        return _moved(url, known)
    return str(_on_this_machine(url))


def _means(stated: httpx.URL, known: httpx.URL) -> bool:
    """Whether it is how a server, from the inside, spells the origin that we reached it at."""
    if _on_this_machine(stated) != stated:
        return True
    if is_loopback(stated):
        return not is_loopback(known) or stated.port == known.port
    return stated.host == known.host and (stated.scheme, known.scheme) == ("http", "https")


def _is_under(url: str, base: str) -> bool:
    return f"{url}/".startswith(f"{base_of(base)}/")


def _moved(url: httpx.URL, to: str) -> str:
    return origin(to) + url.raw_path.decode()


def _on_this_machine(url: httpx.URL) -> httpx.URL:
    address = parse_address(url.host)
    return url.copy_with(host="127.0.0.1") if address and address.is_unspecified else url


def _parsed(text: str) -> httpx.URL | None:
    try:
        url = httpx.URL(text.strip())
        is_host = parse_address(url.host) or re.fullmatch(r"[\w-]+(\.[\w-]+)*\.?", url.host)
    except (httpx.InvalidURL, ValueError):
        return None
    is_port = url.port is None or 0 < url.port < 2**16
    return url if url.scheme in DEFAULT_PORTS and is_host and is_port else None
