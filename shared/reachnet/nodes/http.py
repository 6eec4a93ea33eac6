"""An HTTP endpoint as a node."""

from collections.abc import Mapping

import httpx
from pydantic import JsonValue

from reachnet.contracts.base import JsonObject
from reachnet.errors import ConfigurationError, NodeError, PermissionNeeded
from reachnet.nodes.context import Call
from reachnet.nodes.definition import Confinement, Node, NodeDefinition
from reachnet.outbound import OutboundPolicy, outbound_client
from reachnet.outbound.failures import as_node_errors, require_success
from reachnet.settings import Profile
from reachnet.skills.access import Access, read_secrets
from reachnet.skills.manifest import Execution, Paging
from reachnet.skills.paging import items_of, next_address
from reachnet.skills.placeholders import require_parameters
from reachnet.skills.requests import FilledRequest, RequestTemplate
from reachnet.skills.results import parse_result, without_secrets

_REFUSALS = (httpx.codes.UNAUTHORIZED, httpx.codes.FORBIDDEN)
_METHOD_LOSING_REDIRECTS = (httpx.codes.MOVED_PERMANENTLY, httpx.codes.FOUND)


class HttpNode(Node):
    def __init__(
        self, definition: NodeDefinition, execution: Execution, access: Access, profile: Profile
    ) -> None:
        url = execution.url_for(profile)
        if url is None:
            raise ConfigurationError(
                f"no address for {profile}. Add execution.endpoints.{profile}."
            )
        self.definition = definition
        self._execution = execution
        self._template = RequestTemplate(execution, url)
        self._policy = OutboundPolicy(access.hosts)
        self.confinement = Confinement(
            isolation="allow-list", hosts=list(access.hosts), variables=list(access.secrets)
        )
        self._check_template(access)

    async def run(self, arguments: JsonObject, call: Call) -> JsonValue:
        secrets = read_secrets(sorted(self._template.secrets))
        limit = self.definition.max_result_bytes
        async with outbound_client(self._policy, timeout=None, max_response_bytes=limit) as client:
            with as_node_errors(self.definition.id):
                request = self._fill(arguments, secrets)
                if paging := self._execution.paging:
                    value = await self._follow_pages(client, request, paging)
                else:
                    value = self._read(await self._send(client, request, request.url))
        return without_secrets(value, secrets.values())

    def _check_template(self, access: Access) -> None:
        template = self._template
        if not self._policy.allows_host(template.origin.host, template.port):
            raise ConfigurationError(
                f"{template.origin.host} is not an allowed host. Add it to security."
                "allowed_domains in agent.toml, or to the hosts of one of the skill's scopes."
            )
        if ungranted := template.secrets - set(access.secrets):
            raise ConfigurationError(
                f"{min(ungranted)} is not granted. Add it to the secrets of one of its scopes."
            )
        require_parameters(template.arguments, self.definition.parameters)

    def _fill(self, arguments: JsonObject, secrets: Mapping[str, str]) -> FilledRequest:
        try:
            return self._template.fill(arguments, secrets)
        except httpx.InvalidURL:
            message = f"{self.definition.id}: the arguments are too long for an address."
            raise NodeError("invalid_arguments", message) from None

    async def _follow_pages(
        self, client: httpx.AsyncClient, request: FilledRequest, paging: Paging
    ) -> JsonValue:
        items: list[JsonValue] = []
        url: httpx.URL | None = request.url
        fetched: list[httpx.URL] = []
        size = 0
        while url and url not in fetched and len(fetched) < paging.max_pages:
            response = await self._send(client, request, url, is_first=not fetched)
            size += len(response.content)
            if size > self.definition.max_result_bytes:
                break
            fetched.append(url)
            page = self._read(response)
            items += items_of(page, paging)
            url = next_address(page, response.links.get("next", {}).get("url"), url, paging)
            if url and request.credentials:
                url = url.copy_merge_params(request.credentials)
        # "complete" sorts first, so a digest that is cut still shows it.
        return {"complete": url is None, "items": items, "pages": len(fetched)}

    async def _send(
        self,
        client: httpx.AsyncClient,
        request: FilledRequest,
        url: httpx.URL,
        is_first: bool = True,
    ) -> httpx.Response:
        name, method = self.definition.id, self._execution.method
        response = await client.request(method, url, headers=request.headers, json=request.body)
        nothing_done = method == "GET" or (is_first and not response.history)
        if response.status_code in _REFUSALS and nothing_done:
            credential = ", ".join(sorted(self._template.secrets)) or "a credential"
            raise PermissionNeeded(
                f"the service answered HTTP {response.status_code}. It needs {credential} "
                "to be valid and to allow this call."
            )
        moved = any(hop.status_code in _METHOD_LOSING_REDIRECTS for hop in response.history)
        if moved and response.request.method != method:
            message = f"{name}'s {method} was redirected, and may have had no effect."
            raise NodeError("failed", f"{message} Give the skill the final address.")
        require_success(response, name)
        return response

    def _read(self, response: httpx.Response) -> JsonValue:
        if not response.content:
            return None
        try:
            return parse_result(response.text)
        except ValueError:
            if "json" not in response.headers.get("Content-Type", ""):
                return response.text
            raise NodeError("invalid_result", f"{self.definition.id} sent broken JSON.") from None
