import pytest

from reachnet.a2a.content import File
from reachnet.channels.catalog import carrier_for
from reachnet.channels.parcels import read_parcel
from reachnet.channels.settings import Channel
from reachnet.contracts.delivery import Consignment

PUBLISHED = [File("report.pdf", b"1"), File("report.manifest.json", b"2")]


def test_only_git_takes_the_manifest(tmp_path):
    git = carrier_for(Channel(kind="git", repository=str(tmp_path)))
    wecom = carrier_for(Channel(kind="wecom", url_variable="URL"))
    hook = carrier_for(Channel(kind="webhook", url_variable="URL", secret_variable="SECRET"))
    assert git.wanted(PUBLISHED) == PUBLISHED
    assert wecom.wanted(PUBLISHED) == hook.wanted(PUBLISHED) == PUBLISHED[:1]


@pytest.mark.parametrize(("text", "sent"), [("周报 Acme", "周报 Acme"), ("Acme", "周报 Acme")])
def test_a_keyword_is_added_only_where_it_is_missing(text, sent):
    chat = carrier_for(Channel(kind="dingtalk", url_variable="URL", keyword="周报"))
    assert chat.pack(read_parcel({"text": text}, []), "goal", "zh").messages == [sent]


@pytest.mark.parametrize(
    ("kind", "shown"), [("email", "<!channel> new_*"), ("webhook", r"\<!channel> new\_\*")]
)
def test_an_approval_shows_the_text_as_its_receiver_gets_it(kind, shown):
    consignment = Consignment(
        channel="c",
        kind=kind,
        destination="d",
        fingerprint="f",
        format="markdown",
        messages=[r"\<!channel> new\_\*"],
    )
    assert consignment.shown("en").endswith(f"| {shown}")
