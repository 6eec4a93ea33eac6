import json
import re

import pytest
from aiolimiter import AsyncLimiter
from hypothesis import given, settings
from hypothesis import strategies as st

from reachnet.a2a.content import File
from reachnet.channels.chat import Chat
from reachnet.channels.parcels import as_argument, read_parcel
from reachnet.channels.rendering import as_plain_text
from reachnet.channels.settings import Channel
from reachnet.channels.splitting import split_off

CHATS = ["slack", "dingtalk", "wecom"]
LONG = "".join(f"第{number}条规定：员工每年享有带薪年假😀。[{number}] " for number in range(250))


@pytest.fixture(autouse=True)
def _no_pacing(monkeypatch):
    monkeypatch.setattr("reachnet.channels.chat.AsyncLimiter", lambda *_: AsyncLimiter(1000, 1))


@pytest.mark.parametrize("kind", CHATS)
async def test_a_long_text_arrives_whole_and_as_approved(sending, robot, service, kind):
    service.keyword = "周报"
    table = robot(kind, **({"keyword": "周报"} if kind == "dingtalk" else {}))
    call = sending(table, subject="年假", text=LONG)
    shown = await call.decide()
    receipt = await call.ended()
    assert (receipt.state, service.texts) == ("sent", shown["messages"])
    assert receipt.parts_sent == len(service.texts) > 1
    assert all(text.endswith("]") for text in service.texts)
    joined = "".join(text.partition("\n")[2] for text in service.texts)
    assert "".join(joined.split()) == "年假" + "".join(LONG.split())


@pytest.mark.parametrize("kind", ["slack", "dingtalk"])
async def test_a_cut_is_told_in_the_chat_and_the_receipt(sending, robot, service, kind):
    receipt = await sending(robot(kind, max_messages=1), text=LONG, subject="年假").approved()
    [text] = service.texts
    [left] = re.findall(r"Cut here: ([\d,]+) more", text)
    assert f"The last {left} characters are left out" in receipt.note


async def test_wecom_gets_a_text_that_is_too_long_as_a_file(sending, robot, service):
    receipt = await sending(robot("wecom", max_messages=2), subject="年假", text=LONG).approved()
    assert service.uploads == [("年假.txt", f"年假\n\n{LONG.strip()}".encode())]
    assert service.taken[1] == {"msgtype": "file", "file": {"media_id": "media-1"}}
    assert (receipt.state, service.texts[0].endswith("follows.]")) == ("sent", True)


async def test_a_file_is_refused_by_a_chat_that_takes_none(sending, robot):
    file = as_argument(File("a.csv", b"1,2,3,4"))
    assert "takes no files" in (await sending(robot("slack"), files=[file]).ended()).note


def test_a_file_that_nobody_named_is_left_out_with_a_note(robot):
    parcel = read_parcel({}, [{"text": "Done.", "file": as_argument(File("a.csv", b"1"))}])
    packed = Chat(Channel(**robot("slack"))).pack(parcel, "goal", "en")
    assert (packed.messages, packed.files, "a.csv" in packed.note) == (["Done."], [], True)


async def test_only_the_missing_messages_are_sent_after_a_doubt(sending, robot, service):
    service.faults = [None, (502, "")]
    call = sending(robot("wecom"), subject="年假", text=LONG)
    shown = await call.decide()
    assert ((await call.approved()).state, service.texts) == ("sent", shown["messages"])


@pytest.mark.parametrize("kind", CHATS)
async def test_source_text_mentions_nobody_and_links_nothing(sending, robot, service, kind):
    text = (
        '<!channel> <@U1> 请@all hi@all @所有人 <a href="x">y</a> <http://x|y> a@example.com 1 < 2'
    )
    await sending(robot(kind), text=text, format="markdown").approved()
    body = json.dumps(service.taken, ensure_ascii=False)
    assert not re.search(r"<[!@ah/]|@all|@所有人|\"markdown\"|mentioned|\"at\"", body)
    assert service.texts[0].endswith("a@example.com 1 < 2")


@pytest.mark.parametrize(
    ("kind", "fault", "cause"),
    [
        ("slack", (410, "channel_is_archived"), "channel_is_archived"),
        ("slack", (200, {"ok": False, "error": "invalid_token"}), "invalid_token"),
        ("dingtalk", (200, {"errcode": 310000}), "keyword"),
        ("wecom", (200, {"errcode": 93000}), "left the group"),
    ],
)
async def test_a_refusal_is_named_and_not_retried(sending, robot, service, kind, fault, cause):
    service.faults = [fault]
    receipt = await sending(robot(kind), text="Hello").approved()
    assert (receipt.state, cause in receipt.note, service.requests) == ("failed", True, 1)


@pytest.mark.parametrize(("kind", "code"), [("dingtalk", 410100), ("wecom", 45009), ("wecom", -1)])
async def test_a_throttled_message_is_sent_again(sending, robot, service, kind, code):
    service.faults = [(200, {"errcode": code})]
    await sending(robot(kind), text="Hello").approved()
    assert service.texts == ["Hello"]


def test_markdown_becomes_plain_text():
    markdown = "# A\\_b\n\n> **No.** `http://x`\n\n- one [1]\n    - two\n\n3. go\n\n"
    markdown += "| a | b |\n| - | - |\n| 1 | 2 |"
    plain = "A_b\n\nNo. http://x\n\n• one [1]\n    • two\n\n3. go\n\na | b\n1 | 2"
    assert as_plain_text(markdown) == plain


@settings(deadline=None, max_examples=60)
@given(st.text("ab 华。.\n[1]😀\u0301", max_size=200), st.integers(32, 80))
def test_a_piece_fits_and_nothing_is_lost(text, room):
    piece, rest = split_off(text, room, lambda each: len(each.encode()))
    assert len(piece.encode()) <= room
    assert len(rest) < len(text) or not text
    assert "".join((piece + rest).split()) == "".join(text.split())
