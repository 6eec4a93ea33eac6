"""Talks to one model through pydantic-ai. Slow to import: `ChatNode` loads it on first use."""

import json
import logging
from base64 import b64decode

import httpx2
from genai_prices import calc_price
from pydantic_ai.direct import model_request
from pydantic_ai.messages import (
    BinaryContent,
    ModelRequest,
    ModelResponse,
    SystemPromptPart,
    UserPromptPart,
)
from pydantic_ai.models import Model, ModelRequestParameters
from pydantic_ai.output import OutputObjectDefinition
from pydantic_ai.tools import ToolDefinition
from pydantic_ai.usage import RequestUsage

from reachnet.contracts.budget import Usage
from reachnet.models.failures import node_error
from reachnet.models.pictures import PicturedTurn
from reachnet.models.providers import Endpoint
from reachnet.models.transport import PolicyTransport
from reachnet.models.turn import Reply, Turn, estimate_tokens

# The SDKs insist on a key, and a local server ignores it.
_NO_KEY = "none"
# pydantic-ai would take an unfinished <think> block for the answer, so it is left nothing to split.
_NO_THINKING_TAGS = ("\0", "\0")

_log = logging.getLogger(__name__)


class Connection:
    def __init__(self, endpoint: Endpoint) -> None:
        self._endpoint = endpoint
        # The call path owns time-outs and retries.
        client = httpx2.AsyncClient(
            transport=PolicyTransport(endpoint.url), timeout=None, trust_env=False
        )
        build = _anthropic_model if endpoint.provider.api == "messages" else _openai_model
        self._model = build(endpoint, client)
        if not self.cost(1000, 1000).usd:
            _log.info("No price is known for %s; only its tokens count.", endpoint.model)

    async def send(self, turn: Turn, max_output_tokens: int) -> tuple[Reply, Usage]:
        system, user = SystemPromptPart(turn.system_message), UserPromptPart(_content(turn))
        try:
            response = await model_request(
                self._model,
                [ModelRequest(parts=[system, user])],
                model_settings={"max_tokens": max_output_tokens},
                model_request_parameters=self._parameters(turn),
                instrument=False,
            )
        except Exception as error:
            raise node_error(error, self._endpoint) from error
        reply = Reply(text=_text(response), cut_off=response.finish_reason == "length")
        if response.usage.total_tokens > 0:
            return reply, self._price(response.usage)
        return reply, self.cost(turn.estimated_tokens, estimate_tokens(reply.text))

    def cost(self, input_tokens: int, output_tokens: int) -> Usage:
        return self._price(RequestUsage(input_tokens=input_tokens, output_tokens=output_tokens))

    def _price(self, usage: RequestUsage) -> Usage:
        endpoint = self._endpoint
        try:
            price = calc_price(usage, endpoint.model, provider_id=endpoint.provider.vendor)
        except LookupError:
            return Usage(tokens=usage.total_tokens)
        return Usage(tokens=usage.total_tokens, usd=float(price.total_price))

    def _parameters(self, turn: Turn) -> ModelRequestParameters:
        schema = json.loads(turn.output_schema)
        mode = self._endpoint.provider.output_mode
        tool = ToolDefinition(name="reply", parameters_json_schema=schema, kind="output")
        return ModelRequestParameters(
            output_mode=mode,
            output_object=OutputObjectDefinition(schema, name="reply"),
            output_tools=[tool],
            prompted_output_template=None if turn.spell_out_schema else False,
            allow_text_output=mode != "auto",
        )


def _content(turn: Turn) -> str | list[str | BinaryContent]:
    if isinstance(turn, PicturedTurn):
        return [BinaryContent(b64decode(turn.png), media_type="image/png"), turn.user_message]
    return turn.user_message


def _text(response: ModelResponse) -> str:
    calls = response.tool_calls
    arguments = calls[0].args if calls else response.text
    text = json.dumps(arguments) if isinstance(arguments, dict) else arguments or ""
    return text.encode(errors="replace").decode()


def _openai_model(endpoint: Endpoint, http_client: httpx2.AsyncClient) -> Model:
    from openai import AsyncOpenAI
    from pydantic_ai.models.openai import OpenAIChatModel, OpenAIResponsesModel
    from pydantic_ai.profiles.openai import OpenAIModelProfile
    from pydantic_ai.providers.openai import OpenAIProvider

    client = AsyncOpenAI(
        base_url=endpoint.url,
        api_key=endpoint.key or _NO_KEY,
        http_client=http_client,
        max_retries=0,
        timeout=None,
    )
    profile = OpenAIModelProfile(
        supports_json_schema_output=True,
        supports_json_object_output=True,
        # A local server enforces the schema without showing it to the model.
        native_output_requires_schema_in_instructions=True,
        openai_chat_supports_max_completion_tokens=endpoint.needs_max_completion_tokens,
        # Many chat templates allow one system message only.
        openai_chat_supports_multiple_system_messages=False,
        thinking_tags=_NO_THINKING_TAGS,
    )
    # The SDK imports these on first access, which must not fall to the event loop.
    _ = client.chat.completions, client.responses
    kind = OpenAIResponsesModel if endpoint.provider.api == "responses" else OpenAIChatModel
    return kind(endpoint.model, provider=OpenAIProvider(openai_client=client), profile=profile)


def _anthropic_model(endpoint: Endpoint, http_client: httpx2.AsyncClient) -> Model:
    from anthropic import AsyncAnthropic
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    client = AsyncAnthropic(
        base_url=endpoint.url,
        api_key=endpoint.key or _NO_KEY,
        http_client=http_client,
        max_retries=0,
        timeout=None,
    )
    _ = client.beta.messages
    return AnthropicModel(endpoint.model, provider=AnthropicProvider(anthropic_client=client))
