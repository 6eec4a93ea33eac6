"""The ddgs library, which reads the result pages of several public search engines."""

import asyncio

from reachnet.errors import NodeError
from reachnet.extras import missing_extra
from reachnet.outbound import OutboundPolicy
from reachnet.outbound.resolving import system_resolver
from reachnet.sandbox.proxy import Proxy
from reachnet.sources.engines.engine import Query, Result, SearchEngine

# It asks its services a few at a time, so one that hangs must leave time for the next.
_SECONDS_FOR_EACH_SERVICE = 5


class Ddgs(SearchEngine):
    async def find(self, query: Query) -> list[Result]:
        # ddgs has its own HTTP client, so a proxy holds it to the policy for one search.
        proxy = Proxy(self.name, OutboundPolicy(self.table.allowed_hosts), system_resolver)
        async with proxy.on_loopback() as address:
            return await asyncio.to_thread(self._ask, query, address)

    def _ask(self, query: Query, proxy: str) -> list[Result]:
        try:
            from ddgs import DDGS
            from ddgs.engines import ENGINES
            from ddgs.exceptions import DDGSException
        except ImportError:
            raise NodeError("failed", missing_extra("web", "Searching with ddgs")) from None
        # Given only names that it does not know, it would ask every service that it has.
        if unknown := set(self.table.backends) - set(ENGINES["text"]):
            known = ", ".join(sorted(ENGINES["text"]))
            raise NodeError("failed", f"ddgs has no backend {min(unknown)!r}. It has: {known}.")
        try:
            found = DDGS(proxy, _SECONDS_FOR_EACH_SERVICE).text(
                query.text, max_results=query.limit, backend=",".join(self.table.backends) or "auto"
            )
        except DDGSException:
            # It raises the same for no results as for a refusal.
            message = (
                f"{self.name} got no results: its services are unreachable, refused, or had none."
            )
            raise NodeError("failed", message) from None
        return [Result(url=each.get("href")) for each in found]
