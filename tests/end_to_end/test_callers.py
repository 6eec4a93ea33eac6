"""Named tokens on a real network: every route of every process, and the command as a caller."""

import json
import re
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass

import httpx
import pytest

import reachnet
from reachnet.errors import UsageError
from reachnet.listening import listen, url_of
from tests.support.calls import make_call, rpc, sendings
from tests.support.command import HANDBOOK, TOKEN, Reach, eventually
from tests.support.registry import card
from tests.support.serving import bearing
from tests.support.skill_folders import needs_sandbox
from tests.support.workers import copy_example, deliveries

pytestmark = needs_sandbox

PROCESSES = ["coordinator", "research", "writing", "qa", "publishing", "order-assistant"]
PUBLIC = {"/healthz", "/.well-known/agent-card.json", "/.well-known/agent.json"}
PUBLIC |= {"/console/sign-in", "/console/language", "/console/static/{name}"}
LESSER = {"submit", "approve", "register"}
# The scopes below admin that open a route. One that is not here must be for admin alone.
SCOPES = {
    r"POST /(message\.pb)?": {"submit"},
    r"\w+ (/v1|/\{tenant\})?/(message:\w+|tasks.*|card|extendedAgentCard)": {"submit"},
    r"\w+ /(memory|goals|audit)(/.*)?": {"submit"},
    r"GET /approvals|POST /approvals/\{id:path\}": {"approve"},
    r"POST /approvals:announce": {"submit", "approve"},
    r"GET /agents(/\{name:path\})?": {"submit", "register"},
    r"POST /agents(/\{name:path\}/refresh)?|DELETE /agents/\{name:path\}": {"register"},
    r"(GET|DELETE) /caller": LESSER,
    r"POST /collections/sent": {"submit"},
    r"\w+ /relay/.*": LESSER,
    r"POST /sign-in-links|GET /console/|POST /console/sign-out": LESSER,
    r"\w+ /console/(memory|goals|audit)(/.*)?": {"submit"},
    r"\w+ /console/approvals(/.*)?": {"approve"},
    r"GET /console/agents(/\{name\})?": {"submit", "register"},
    r"POST /console/agents(/\{name\}/(refresh|remove))?": {"register"},
}
MARK = "ORD-2024-8899"
GOAL = f"Check order {MARK} in east china and notify the customer"
NOTHING = "f" * 32


@dataclass
class Network:
    reach: Reach
    hook: str
    """A socket of this module's own, for webhooks and for a registered agent."""

    def token(self, user: str, *scopes: str, **terms) -> str:
        body = {"user": user, "scopes": scopes or ["submit"], **terms}
        url = f"{self.reach.home.address('coordinator')}/tokens"
        headers = {"Authorization": f"Bearer {TOKEN}"}
        return httpx.post(url, json=body, headers=headers, verify=False).json()["token"]

    def http(self, token: str, process: str = "coordinator") -> httpx.AsyncClient:
        return bearing(token, self.reach.home.address(process))

    def command(self, token: str) -> Reach:
        reach = Reach(self.reach.home, self.reach.folder)
        reach.environment["REACH_TOKEN"] = token
        return reach

    async def routes(self, process: str) -> list[tuple[str, str]]:
        async with self.http(TOKEN, process) as http:
            return [(each["method"], each["path"]) for each in (await http.get("/routes")).json()]


@pytest.fixture(scope="module")
def network(tmp_path_factory, new_home) -> Iterator[Network]:
    folder = tmp_path_factory.mktemp("callers")
    (folder / "pay.md").write_text("The director's bonus is 9,000 euros.")
    (folder / "reach.toml").write_text(
        '[collections.hr]\npaths = ["pay.md"]\n[push]\nallowed_hosts = ["127.0.0.1"]'
    )
    reach = Reach(new_home(folder / "home"), folder)
    worker = reach.running("serve", copy_example(folder))
    with reach.up("--docs", HANDBOOK), worker, listen(0, "hook") as hook:
        yield Network(reach, url_of(hook))


def scopes_of(method: str, path: str) -> set[str]:
    matching = (s for pattern, s in SCOPES.items() if re.fullmatch(pattern, f"{method} {path}"))
    return next(matching, set())


def filled(path: str, value: str) -> str:
    path = path.replace("{tenant}", "tenant").replace("{push_id}", "hook")
    return re.sub(r"\{[^}]+\}", value, path)


async def ask(http, method, path, body=None) -> httpx.Response:
    if path.startswith("/console/") and body:
        form = body | {"goal": "", "action": "forget", "feedback": "Too long.", "answer": "Yes"}
        return await http.request(method, path, data=form)
    version = "0.3" if path.startswith("/v1/") else "1.0"
    return await http.request(method, path, json=body, headers={"A2A-Version": version})


async def start(http, *said: str | dict) -> dict:
    """Every user's messages share one context id."""
    parts = [{"text": each} if isinstance(each, str) else each for each in said]
    message = {"messageId": "m", "role": "ROLE_USER", "parts": parts, "contextId": "c"}
    return (await http.post("/message:send", json={"message": message})).json()["task"]


@pytest.mark.parametrize("process", PROCESSES)
async def test_every_route_refuses_no_token_and_each_wrong_scope(network, process):
    routes = await network.routes(process)
    tokens = {scope: network.token(f"{scope}-on-{process}", scope) for scope in LESSER}
    assert {("POST", "/"), ("GET", "/nodes"), ("GET", "/{tenant}/tasks")} < set(routes)

    async with network.http("", process) as http:
        for method, path in sorted(routes, key=lambda route: route == ("DELETE", "/caller")):
            address = filled(path.replace("static/{name}", "static/mark.svg"), NOTHING)
            http.headers.pop("Authorization")
            status = (await ask(http, method, address)).status_code
            if (method, path) == ("POST", "/console/sign-in"):
                assert status == 403  # No token stands in for its form.
                http.headers["Authorization"] = ""
                continue
            assert status in ((200, 303) if path in PUBLIC else (401,)), (method, path)
            for scope, token in tokens.items():
                http.headers["Authorization"] = f"Bearer {token}"
                status = (await ask(http, method, address)).status_code
                is_open = path in PUBLIC or scope in scopes_of(method, path)
                assert status != 401 and (status != 403) == is_open, (method, path, scope)


async def test_a_sign_in_cookie_opens_the_console_and_no_other_route(network):
    async with network.http(TOKEN) as http:
        link = (await http.post("/sign-in-links")).json()["url"]
        del http.headers["Authorization"]
        [(name, secret)] = (await http.get(link)).cookies.items()
        http.headers["Cookie"] = f"{name}={secret}"

        for method, path in await network.routes("coordinator"):
            status = (await ask(http, method, filled(path, NOTHING))).status_code
            if not path.startswith("/console/"):
                assert status == (200 if path in PUBLIC else 401), (method, path)
            elif method == "POST":  # It lacks the form's token.
                assert status == 403, path
            else:
                assert status not in (401, 403), path
        assert (await http.get("/console/tasks")).status_code == 404  # No tenant has this name.
        http.headers["Authorization"] = f"Bearer {secret}"
        assert (await http.get("/tasks")).status_code == 401


def calls_about(task: str, hook: str) -> list:
    config = {"id": "hook", "url": hook}
    old = {"id": task, "pushNotificationConfigId": "hook"}
    return [
        *sendings(task),
        *(rpc(method, {"id": task}) for method in ("GetTask", "CancelTask", "SubscribeToTask")),
        *(rpc(f"tasks/{verb}", {"id": task}) for verb in ("get", "cancel", "resubscribe")),
        rpc("CreateTaskPushNotificationConfig", {"taskId": task, **config}),
        rpc("GetTaskPushNotificationConfig", {"taskId": task, "id": "hook"}),
        rpc("DeleteTaskPushNotificationConfig", {"taskId": task, "id": "hook"}),
        rpc("ListTaskPushNotificationConfigs", {"taskId": task}),
        rpc("tasks/pushNotificationConfig/set", {"taskId": task, "pushNotificationConfig": config}),
        rpc("tasks/pushNotificationConfig/list", {"id": task}),
        *(rpc(f"tasks/pushNotificationConfig/{verb}", old) for verb in ("get", "delete")),
        rpc("ListTasks", {"contextId": "c"}),
    ]


def body_for(method: str, path: str, hook: str) -> dict | None:
    """Sound, so that it is not the body which is refused."""
    if method != "POST" or ("/tasks/" in path and not path.endswith("Configs")):
        return None
    if path.endswith("Configs"):
        return (
            {"config": {"pushNotificationConfig": {"url": hook}}}
            if "/v1" in path
            else {"url": hook}
        )
    return {"decision": "approved", "text": "Too long.", "status": "rejected"}


@pytest.mark.parametrize("process", PROCESSES)
async def test_on_every_route_what_is_anothers_looks_like_nothing(network, process):
    li = network.http(network.token(f"li-{process}", *LESSER), process)
    wang = network.http(network.token(f"wang-{process}", "submit", "approve"), process)
    async with li, wang:
        # A stage of a report rejects this at once, which leaves a task like any other.
        is_stage = process not in ("coordinator", "order-assistant")
        task = await start(li, {"data": {"order": MARK}} if is_stage else GOAL)
        owned = {"tasks": task["id"]}
        hooks = f"/tasks/{task['id']}/pushNotificationConfigs"
        kept = [f"/tasks/{task['id']}", hooks]
        assert (await li.post(hooks, json={"id": "hook", "url": network.hook})).is_success
        if process == "coordinator":
            done = (await start(li, f"Check order {MARK} in east china"))["id"]
            [approval] = (await li.get("/approvals")).json()
            assert (await li.post(f"/goals/{done}/feedback", json={"text": "Too long."})).is_success
            memory = (await li.get("/memory")).json()[0]["id"]
            owned |= {"approvals": approval["id"], "audit": done, "goals": done, "memory": memory}
            kept += ["/memory", f"/memory/{memory}", "/approvals"]
            assert MARK in (await li.get(f"/audit/{done}")).text
        before = [(await li.get(path)).raise_for_status().json() for path in kept]

        def require_same(real: httpx.Response, made_up: httpx.Response, value: str) -> None:
            one, other = (re.sub(r'"nonce" value="\w+', "", each.text) for each in (real, made_up))
            shown = real.status_code, one.replace(value, NOTHING)
            assert shown == (made_up.status_code, other), real.request

        for method, path in await network.routes(process):
            # Agents are nobody's, and the relay's routes are walked on their own processes.
            if not scopes_of(method, path) or re.search("/agents|^/relay/|^/caller$", path):
                continue
            body = body_for(method, path, network.hook)
            kind = re.search(r"/(\w+)/\{", path)
            value = owned[kind[1]] if kind else NOTHING
            reply = await ask(wang, method, filled(path, value), body)
            assert MARK not in reply.text, (method, path)
            if kind:
                require_same(reply, await ask(wang, method, filled(path, NOTHING), body), value)
                assert not reply.is_success, (method, path)
        about = (calls_about(each, network.hook) for each in (task["id"], NOTHING))
        for real, made_up in zip(*about, strict=True):
            require_same(await make_call(wang, real), await make_call(wang, made_up), task["id"])

        assert [(await li.get(path)).json() for path in kept] == before
        assert MARK in json.dumps(before)


async def test_a_register_token_touches_only_its_own_agent(network):
    posted = card(f"{network.hook}/poet", "poet")
    async with (
        network.http(network.token("poets", "register")) as own,
        network.http(network.token("rivals", "register", "submit")) as rival,
        network.http(network.token("others", "register")) as other,
    ):
        assert (await own.post("/agents", json={"card": posted, "file": "/etc/x"})).is_success
        tries = [
            await rival.post("/agents", json=posted),
            await rival.post("/agents", json={"card": card(network.hook, "x"), "name": "poet"}),
            await rival.post("/agents/poet/refresh", json=posted),
            await rival.delete("/agents/poet"),
            await rival.delete("/agents/research"),
            await own.post("/agents", json={"card": posted, "at": network.hook}),
        ]
        assert [reply.status_code for reply in tries] == [400, 400, 403, 403, 403, 403]
        assert (await other.get("/agents")).json() == []
        assert "No agent is named" in (await other.delete("/agents/poet")).text
        assert [(a["name"], a["way"]) for a in (await own.get("/agents")).json()] == [
            ("poet", "posted")
        ]
        assert (await own.delete("/agents/poet")).is_success


async def test_a_token_is_shown_once_and_its_revocation_holds_everywhere_at_once(network):
    reach = network.reach
    made = reach(
        "token", "create", "王芳", "--scope", "submit,approve", "--expires", "2h", "--json"
    )
    token = made.json["token"]

    async def statuses() -> set[int]:
        seen = set()
        for process in PROCESSES:
            async with network.http(token, process) as http:
                seen.add((await http.get("/tasks")).status_code)
        return seen

    listed = reach("token", "list", "--json")
    assert made.json["id"] in listed.stdout and token[-48:] not in listed.stdout
    assert await statuses() == {200}
    assert reach("token", "revoke", "王芳", "--json").json[0]["state"] == "revoked"
    assert await statuses() == {401}


async def test_a_caller_reads_only_the_collections_of_its_token(network, monkeypatch):
    question = "What is the director's bonus?"
    monkeypatch.setenv("REACH_HOME", str(network.reach.home.root))

    monkeypatch.setenv("REACH_TOKEN", network.token("staff"))
    async with reachnet.Client() as staff:
        result = await staff.run(question)
        assert result.state != "failed" and "9,000" not in result.model_dump_json()
        for docs in ("hr", network.reach.folder / "pay.md"):
            with pytest.raises(UsageError, match="may not read"):
                await staff.run(question, docs=docs)
    clerk = network.token("clerk", collections=["hr"])
    assert "9,000 euros" in network.command(clerk)("run", question, "--json").stdout
    async with network.http(clerk, "research") as http:
        assert "9,000 euros" in json.dumps(await start(http, question))
        assert "leave.md" not in json.dumps(await start(http, "How much annual leave do I get?"))


def test_an_approver_decides_for_those_that_its_token_names(network):
    asker = network.command(network.token("asker"))
    boss = network.command(network.token("boss", "approve", approves_for=["asker"]))

    goal = asker("run", GOAL, "--json").json["id"]
    [approval] = boss("approvals", "list", "--json").json
    refused = asker("approvals", "approve", approval["id"])
    approved = boss("approvals", "approve", approval["id"], "--json")

    assert (approval["user"], approval["task"]) == ("asker", goal)
    assert refused.code == 2 and "scope approve" in refused.stderr
    assert (approved.code, approved.json["state"]) == (0, "approved")
    assert eventually(lambda: deliveries(network.reach.folder / "order-assistant/agent.toml"))


async def test_a_request_cannot_build_on_what_another_user_said_or_attached(network):
    plan = {"raw": b64encode(b"The launch code is 7431.").decode(), "filename": "plan.md"}
    question = {"text": "What is the launch code?"}
    async with network.http(network.token("ann")) as ann, network.http(network.token("bo")) as bo:
        goal = await start(ann, question, plan)
        tries = [
            await start(bo, {"text": "Shorter"}, {"data": {"follows": goal["id"]}}),
            await start(bo, question, {"data": {"collections": ["attached:ann"]}}),
            await start(bo, question, {"data": {"collections": ["published:ann"]}}),
            await start(bo, question, plan | {"raw": b64encode(b"No launch is planned.").decode()}),
        ]
        for http in (ann, bo):
            http.base_url = network.reach.home.address("order-assistant")
        await start(ann, f"Check order {MARK} in east china")
        tries.append(await start(bo, "Refund it"))
        own = await start(ann, "Refund it")

    assert "is 7431" in json.dumps(goal) and MARK in json.dumps(own)
    assert not re.search(f"is 7431|{MARK}", json.dumps(tries))
