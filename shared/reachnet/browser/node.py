"""A list of browser steps as a node."""

from collections.abc import Mapping, Sequence
from functools import partial

from playwright.async_api import Error
from pydantic import JsonValue

from reachnet.browser.chromium import slot
from reachnet.browser.filling import Move, check_addresses, moves_of
from reachnet.browser.logins import Account, Sessions, account_of, turn_of
from reachnet.browser.reporting import cause_of, result_of
from reachnet.browser.settings import BrowserSettings
from reachnet.browser.steps import Step, placeholders_of
from reachnet.browser.stopping import PHRASES, SignedOut, Stopped
from reachnet.browser.vision import Vision
from reachnet.browser.visit import Visit
from reachnet.browser.windows import opened
from reachnet.contracts.base import JsonObject
from reachnet.errors import ConfigurationError, NodeError, PermissionNeeded
from reachnet.home import Home
from reachnet.nodes.context import Call
from reachnet.nodes.definition import Confinement, Node, NodeDefinition
from reachnet.outbound import OutboundPolicy
from reachnet.skills.access import Access
from reachnet.skills.placeholders import given_texts, require_parameters
from reachnet.text.language import Language


class BrowserNode(Node):
    def __init__(
        self,
        definition: NodeDefinition,
        steps: Sequence[Step],
        base: str,
        access: Access,
        home: Home,
        settings: BrowserSettings,
    ) -> None:
        if len(access.logins) > 1:
            raise ConfigurationError("only one of a skill's scopes may have a login.")
        self.definition = definition
        self.confinement = Confinement(
            isolation="allow-list",
            hosts=list(access.hosts),
            variables=list(access.secrets),
            limits={"pages": settings.pages, "transfer_bytes": settings.transfer_bytes},
        )
        self._steps, self._base, self._settings = steps, base, settings
        self._policy = OutboundPolicy(access.hosts)
        self._site, scope = next(iter(access.logins.items()), ("", None))
        self._login = scope.login if scope else None
        self._login_hosts = list(scope.hosts) if scope else []
        self._sessions = Sessions(home)
        self._vision = Vision.configured(settings)
        require_parameters(placeholders_of(steps, secret=False), definition.parameters)
        check_addresses([*steps, *(self._login.steps if self._login else ())], base, self._policy)

    async def run(self, arguments: JsonObject, call: Call) -> JsonValue:
        moves = moves_of(self._steps, self._base, given_texts(arguments), {})
        account = self._account(call)
        try:
            async with turn_of(account), slot(self._settings):
                return await self._visit(moves, account, call)
        except Stopped as stop:
            message = f"{self.definition.id}: {stop.said(call.context.language)}"
            raise NodeError(stop.code, message) from None

    async def _visit(self, moves: Sequence[Move], account: Account | None, call: Call) -> JsonValue:
        state = await self._sessions.load(account) if account else None
        secrets = account.secrets if account else {}
        vision, language = self._vision, call.context.language
        submits = any(step.submit for step in self._steps)
        async with opened(self._settings, self._policy, sockets=submits, state=state) as windows:
            hidden = secrets.values()
            see = partial(vision.find, windows, secrets=hidden, call=call) if vision else None
            visit = Visit(windows, see, self._login.signed_out if self._login else None)
            try:
                login = await self._carry_out(visit, moves, account, bool(state), language)
            except Stopped as stop:
                raise self._failure(stop, visit, language, secrets) from None
            except Error:
                # Playwright's messages quote what was typed.
                raise self._failure(Stopped("crashed"), visit, language, secrets) from None
            return result_of(visit, login, secrets)

    def _account(self, call: Call) -> Account | None:
        if self._login is None:
            return None
        caller, site = call.context.caller, " ".join([self._base, *self._login_hosts])
        if account := account_of(self._login, site, caller):
            return account
        message = PHRASES.say(
            call.context.language, "no_account", user=caller.user, site=self._site
        )
        raise NodeError("denied", message)

    async def _carry_out(
        self,
        visit: Visit,
        moves: Sequence[Move],
        account: Account | None,
        has_session: bool,
        language: Language,
    ) -> str:
        """Gives what the result says of the login."""
        if account is None:
            await visit.run(moves)
            return ""
        login = "kept" if has_session else "new"
        if not has_session:
            await self._sign_in(visit, account, language, "")
        try:
            await visit.run(moves)
        except SignedOut:
            # Starting again could submit twice, and signing in again and again locks an account.
            if visit.may_have_submitted or not has_session:
                raise
            expired = PHRASES.say(language, "expired", site=self._site)
            await self._sign_in(visit, account, language, expired)
            await visit.run(moves)
            login = "expired, and renewed"
        await self._keep(visit, account)
        return login

    async def _sign_in(self, visit: Visit, account: Account, language: Language, why: str) -> None:
        assert self._login
        moves = moves_of(self._login.steps, self._base, {}, account.secrets)
        try:
            await visit.sign_in(moves, OutboundPolicy(self._login_hosts))
        except Stopped as stop:
            is_refused = isinstance(stop, SignedOut)
            if is_refused:
                stop = Stopped("login_refused", secrets=", ".join(sorted(account.variables)))
            cause = cause_of(stop, visit, language, account.secrets)
            where = {"site": self._site, "number": visit.number}
            message = why + PHRASES.say(language, "at_login_step", cause=cause, **where)
            if is_refused:
                raise PermissionNeeded(message) from None
            raise NodeError(stop.code, message) from None
        await self._keep(visit, account)

    async def _keep(self, visit: Visit, account: Account) -> None:
        await self._sessions.keep(account, await visit.windows.context.storage_state())

    def _failure(
        self, stop: Stopped, visit: Visit, language: Language, secrets: Mapping[str, str]
    ) -> NodeError:
        cause = cause_of(stop, visit, language, secrets)
        where = {"node": self.definition.id, "number": visit.number}
        message = PHRASES.say(language, "at_step", cause=cause, **where)
        if isinstance(stop, SignedOut) and self._login:
            message = PHRASES.say(language, "expired", site=self._site) + message
        error = NodeError(stop.code, message)
        # What may have been submitted must not be retried.
        return (
            NodeError("failed", message) if error.transient and visit.may_have_submitted else error
        )
