import asyncio
import ssl
from contextlib import asynccontextmanager, closing

import httpx
import pytest

from reachnet.a2a.client import AgentClient
from reachnet.a2a.serving.server import serve
from reachnet.errors import NodeError, UsageError
from reachnet.exposure import ServerSettings
from reachnet.listening import listen, url_of
from tests.support.certificates import HOSTNAME, write_certificate
from tests.support.command import HANDBOOK
from tests.support.serving import Scripted


def test_a_network_serves_tls_behind_a_proxy_and_still_reaches_itself(reach, tmp_path):
    write_certificate(tmp_path)
    (tmp_path / "reach.toml").write_text(
        '[server]\ntls_cert = "server.pem"\npublic_url = "https://file.example"'
    )
    reach.environment |= {"REACH_TLS_KEY": "server.key", "REACH_PUBLIC_URL": "https://variable"}
    trust = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    trust.load_verify_locations(tmp_path / "server-ca.pem")

    with (
        reach.up("--docs", HANDBOOK, "--public-url", f"https://{HOSTNAME}/{{name}}/"),
        httpx.Client(verify=trust) as http,
    ):
        address = f"{reach.home.address('qa')}/.well-known/agent-card.json"
        card = http.get(address, extensions={"sni_hostname": HOSTNAME}).json()
        finished = reach("run", "How much annual leave do I get?", "--json")

    assert address.startswith("https://127.0.0.1:")
    assert {each["url"] for each in card["supportedInterfaces"]} == {f"https://{HOSTNAME}/qa"}
    assert finished.json["state"] == "completed"


@asynccontextmanager
async def serving(runtime, recorded: ServerSettings):
    listener, stop, ready = listen(0, runtime.name), asyncio.Event(), asyncio.Event()
    url = url_of(listener, secure=True)
    with closing(recorded.claim(runtime.home, runtime.name, listener)):
        task = asyncio.create_task(serve(Scripted(runtime, None), listener, stop, ready.set))
        await ready.wait()
        client = AgentClient()
        try:
            yield lambda: client.card(runtime.name, url)
        finally:
            await client.close()
            stop.set()
            await task


async def test_only_the_recorded_certificate_is_trusted_even_past_its_date(make_runtime, tmp_path):
    certificate, key = write_certificate(tmp_path, days=-1)
    runtime = make_runtime(server={"tls_cert": certificate, "tls_key": key})
    another = ServerSettings(tls_cert=write_certificate(tmp_path, "another")[0])

    async with serving(runtime, runtime.settings.server) as fetch:
        assert (await fetch()).name == runtime.name
    async with serving(runtime, another) as fetch:
        with pytest.raises(NodeError, match="is not trusted"):
            await fetch()


def test_a_plain_url_is_the_coordinators_in_the_file_and_the_commands_own_in_a_variable(
    monkeypatch,
):
    stated = ServerSettings(public_url="https://a.example", public_urls={"qa": "https://b:{port}"})
    monkeypatch.setenv("REACH_PUBLIC_URL", "https://c.example")
    settings = stated.with_variables("desk")

    with listen(0, "any") as listener:
        names = ("coordinator", "qa", "desk", "writing")
        assert [settings.advertised(name, listener) for name in names] == [
            "https://a.example",
            f"https://b:{listener.getsockname()[1]}",
            "https://c.example",
            url_of(listener),
        ]


@pytest.mark.parametrize(
    ("variables", "cause"),
    [
        ({"TLS_CERT": "gone.pem"}, "Cannot read gone.pem"),
        ({"TLS_KEY": "server.key"}, "needs its certificate"),
        ({"TLS_CERT": "server.pem"}, "that file or --tls-key must hold its own key"),
        ({"TLS_CERT": "server.pem", "TLS_KEY": "locked.key"}, "its own key"),
        ({"TLS_CERT": "locked.pem", "TLS_KEY": "locked.key"}, "no password"),
        *(
            ({"PUBLIC_URL": url}, "public URL")
            for url in ("a.example", "https://u:p@a", "https://a/{agent}", "http://a:x", "ftp://a")
        ),
    ],
)
def test_unusable_settings_are_refused_with_their_cause(tmp_path, monkeypatch, variables, cause):
    write_certificate(tmp_path)
    write_certificate(tmp_path, "locked", password=b"secret")
    monkeypatch.chdir(tmp_path)
    for name, value in variables.items():
        monkeypatch.setenv(f"REACH_{name}", value)

    with pytest.raises(UsageError, match=cause):
        ServerSettings().with_variables("coordinator")


def test_plain_http_beyond_this_machine_is_cautioned_against():
    assert ServerSettings().cautions("coordinator") == []
    unencrypted, unreachable = ServerSettings(host="0.0.0.0").cautions("coordinator")
    assert "unencrypted" in unencrypted and "--public-url" in unreachable
