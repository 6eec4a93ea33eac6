import ssl

import pytest

from reachnet.a2a.content import File
from reachnet.channels.parcels import as_argument
from tests.support.certificates import write_certificate
from tests.support.receivers import HANG_UP, mail_server

# aiosmtpd sets a deprecated attribute of its own at each login.
pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data")

LOGIN = {"username": "reach", "password_variable": "SIGNING"}


def table(box, **more):
    addresses = {"sender": "周报 <reach@example.com>", "to": ["me@example.com"]}
    return {
        "kind": "email",
        "host": "127.0.0.1",
        "port": box.port,
        "security": "none",
        **addresses,
    } | more


@pytest.fixture
def box():
    with mail_server(data_size_limit=50_000) as mailbox:
        yield mailbox


@pytest.fixture
def tls(tmp_path, monkeypatch):
    monkeypatch.setattr("tests.support.certificates.HOSTNAME", "localhost")
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(*write_certificate(tmp_path))
    return context, {"host": "localhost", "ca_file": tmp_path / "server-ca.pem"}


async def test_chinese_arrives_in_the_subject_both_bodies_and_a_files_name(sending, box):
    subject, name = (
        "华东区第三季度退款明细与分析" * 4,
        "华东区第三季度退款明细（含售后与补偿）.xlsx",
    )
    files = [as_argument(File(name, bytes(range(256))))]
    text = "## 退款\n\n共 **12** 笔\n.\n完"
    await sending(table(box), subject=subject, text=text, format="markdown", files=files).approved()
    [message] = box.messages
    [attachment] = message.iter_attachments()
    assert (message["Subject"], message["From"]) == (subject, "周报 <reach@example.com>")
    assert message.get_body("plain").get_content().split() == ["退款", "共", "12", "笔", ".", "完"]
    assert "<strong>12</strong>" in message.get_body("html").get_content()
    assert (attachment.get_filename(), attachment.get_content()) == (name, bytes(range(256)))
    assert box.envelopes[0].content.isascii()


@pytest.mark.parametrize("text_format", ["text", "markdown"])
async def test_source_text_adds_no_header_and_loads_nothing(sending, box, text_format):
    subject = "Hi\r\nBcc: x@example.com =?utf-8?q?=0ACc:_y@example.com?="
    text = '![a](http://x/a.png) <img src="http://x/b.png"> [c](http://x) <http://x>'
    await sending(table(box), subject=subject, text=text, format=text_format).approved()
    [message] = box.messages
    assert (message["Bcc"], message["Cc"], box.envelopes[0].rcpt_tos) == (
        None,
        None,
        ["me@example.com"],
    )
    assert not any(tag in message.get_body("html").get_content() for tag in ("<img", "<a "))


@pytest.mark.parametrize("security", ["starttls", "tls"])
async def test_it_logs_in_over_tls(sending, tls, security):
    context, trust = tls
    with mail_server(context, starttls=security == "starttls") as box:
        channel = table(box, security=security, **trust, **LOGIN)
        receipt = await sending(channel, text="Hello").approved()
    assert (receipt.state, len(box.messages)) == ("sent", 1)


@pytest.mark.parametrize(
    ("wrong", "cause"),
    [({"ca_file": None}, "TLS with"), ({"username": "x"}, "or SIGNING (SMTP 535)")],
)
async def test_a_wrong_certificate_or_password_is_named(sending, tls, wrong, cause):
    with mail_server(tls[0]) as box:
        channel = table(box, security="starttls", **tls[1], **LOGIN) | wrong
        receipt = await sending(channel, text="Hello").approved()
    assert (receipt.state, box.messages) == ("failed", [])
    assert cause in receipt.note


@pytest.mark.parametrize(
    ("changes", "text", "cause"),
    [
        ({"security": "starttls"}, "Hello", "offers no STARTTLS"),
        ({"to": ["me@example.com", "nobody@example.com"]}, "Hello", "recipient nobody@"),
        ({}, "long " * 9_000, "the server takes 50,000"),
    ],
    ids=["no downgrade", "one bad recipient", "too large"],
)
async def test_nobody_gets_a_mail_that_cannot_go_as_approved(sending, box, changes, text, cause):
    receipt = await sending(table(box, **changes), text=text).approved()
    assert (receipt.state, box.messages) == ("failed", [])
    assert cause in receipt.note


async def test_a_deferral_is_retried_and_a_lost_reply_is_not(sending, box):
    box.replies = ["451 Try later", HANG_UP]
    call = sending(table(box), text="Hello")
    await call.decide()
    assert ((await call.asked()).attempt, len(box.messages)) == (1, 1)


async def test_a_user_with_an_address_gets_it_there(sending, box):
    await sending(table(box, to_by_user={"operator": "own@example.com"}), text="Hello").approved()
    assert box.envelopes[0].rcpt_tos == ["own@example.com"]
