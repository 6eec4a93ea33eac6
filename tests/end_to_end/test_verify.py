import json

import pytest
from a2a.types import Part

from reachnet.a2a.tasks import result_of
from tests.support.command import HANDBOOK, TOKEN
from tests.support.encoders import require_encoders
from tests.support.reports import save
from tests.support.serving import bearing, saying, send, stock_client

ALPHA = "The Alpha kettle has a warranty of 2 years."
BETA = "The Beta toaster has a warranty of 5 years."
SOURCES = {
    "alpha.md": ALPHA,
    "beta.md": f"# Beta\n\n{BETA}\n\n售后服务由总部负责。",
    "scan.pdf": b"",
}


@pytest.fixture(autouse=True)
def _encoders():
    require_encoders()


def verdicts(result):
    return [(each["verdict"], each["source"]) for each in result.json["sentences"]]


def test_each_sentence_gets_a_verdict_and_one_failure_fails_the_document(standing, tmp_path):
    memo = f"# Warranties\n\n{ALPHA} {BETA.replace('5', '2')}\n\n- 售后服务由总部负责。\n"
    docs = save(tmp_path / "docs", SOURCES | {"memo.md": memo})

    result = standing("verify", docs / "memo.md", "--docs", docs, "--json")

    assert (result.code, result.json["passed"]) == (1, False)
    assert verdicts(result) == [
        ("supported", "alpha.md"),
        ("contradicted", "beta.md"),
        ("supported", "beta.md"),
    ]
    assert result.json["sentences"][1]["quote"] == BETA
    assert [each["source"] for each in result.json["skipped"]] == ["scan.pdf"]


def test_a_sentence_is_held_to_the_source_that_it_cites(standing, tmp_path):
    docs = save(tmp_path / "docs", SOURCES)
    memo = f"{ALPHA} [1] {BETA} [2]\n\n## Sources\n\n1. {{}}\n2. {{}}\n"
    save(tmp_path, {"a.md": memo.format(*SOURCES), "b.md": memo.format("beta.md", "alpha.md")})

    right, swapped = (standing("verify", name, "--docs", docs) for name in ("a.md", "b.md"))

    assert (right.code, swapped.code) == (0, 1)
    assert "Supported: 2 of 2" in right.stdout
    assert "Supported: 0 of 2" in swapped.stdout
    assert "It cites beta.md." in swapped.stdout


def test_headings_on_both_sides_say_what_a_sentence_is_about(standing, tmp_path):
    sheet = (
        "<title>Falcon {0} data sheet</title><h2>Battery</h2><p>The battery lasts {1} hours.</p>"
    )
    sources = {
        "x100.html": sheet.format("X100", 8),
        "x200.html": sheet.format("X200", 14),
        "stock.csv": "Depot,Product,Stock\nNorth,Falcon X200,14\n",
        "shanghai.md": "# Shanghai office\n\nThe office opens early. There are 120 desks.",
        "shenzhen.md": "# Shenzhen office\n\nThe office opens late. There are 60 desks.",
    }
    memo = (
        "The Falcon X200 battery lasts 14 hours. The Shanghai office has 120 desks.\n\n"
        "## Falcon X100\n\n### Details\n\nThe battery lasts 14 hours.\n\n"
        "## Shenzhen office\n\nThere are 120 desks. There are 60 desks.\n\n"
        "## Summary\n\nThere are 120 desks.\n"
    )
    save(tmp_path, {"memo.md": memo})

    result = standing("verify", "memo.md", "--docs", save(tmp_path / "docs", sources), "--json")

    assert verdicts(result) == [
        ("supported", "x200.html"),
        ("supported", "shanghai.md"),
        ("contradicted", "x100.html"),
        ("contradicted", "shenzhen.md"),
        ("supported", "shenzhen.md"),
        ("supported", "shanghai.md"),
    ]
    assert all(each["publishable"] for each in result.json["sentences"][:2])


@pytest.mark.parametrize("goal", ["Brief me on leave and expenses", "出差住宿的报销上限是多少？"])
def test_a_published_report_verifies_until_it_is_added_to(standing, tmp_path, goal):
    [output] = standing("run", goal, "--docs", HANDBOOK, "--json").json["outputs"]
    report = tmp_path / output

    clean = standing("verify", report, "--docs", HANDBOOK, "--strict")
    report.write_text(report.read_text() + "\nEvery employee gets 3 company cars.\n")
    edited = standing("verify", report, "--docs", HANDBOOK, "--json")

    assert clean.code == 0, clean.stdout
    failed = [each["text"] for each in edited.json["sentences"] if each["verdict"] != "supported"]
    assert (edited.code, failed) == (1, ["Every employee gets 3 company cars."])


def test_rows_are_judged_in_order_and_keep_their_ids(standing, tmp_path):
    rows = [
        {"id": 2**60 + 1, "claim": ALPHA, "evidence": [BETA, ALPHA], "label": "ignored"},
        {"id": "b", "claim": ALPHA.replace("2", "3"), "evidence": ALPHA},
        *({"id": number, "claim": BETA, "evidence": ""} for number in range(60)),
    ]
    save(tmp_path, {"rows.jsonl": "\r\n".join(map(json.dumps, rows)).encode("utf-16")})

    result = standing("verify", "--claims", "rows.jsonl")

    assert result.code == 0
    assert [each["id"] for each in result.lines] == [row["id"] for row in rows]
    assert [(each["verdict"], each["score"]) for each in result.lines[:3]] == [
        ("supported", 1),
        ("contradicted", 0),
        ("unsupported", 0),
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--claims", "bad.jsonl"], "bad.jsonl, line 3: evidence: Field required"),
        (["--claims", "memo.md"], "memo.md, line 1: Invalid JSON"),
        (["--claims", "bad.jsonl", "memo.md"], "--claims takes no FILE"),
        (["gone.md", "--docs", "."], "Cannot read gone.md"),
        (["memo.md", "--docs", "memo.md"], "cannot be its own source"),
        (["empty.md", "--docs", "."], "Cannot check empty.md: the file is empty"),
        ([], "Give a FILE"),
    ],
)
def test_wrong_usage_is_named(standing, tmp_path, arguments, message):
    rows = '{"claim": "a", "evidence": "a"}\n\n{"claim": "a"}'
    save(tmp_path, {"bad.jsonl": rows, "memo.md": ALPHA, "empty.md": ""})

    result = standing("verify", *arguments)

    assert (result.code, result.stdout) == (2, "")
    assert message in result.stderr


async def test_a_stock_client_verifies_text_and_claims(standing):
    source = Part(raw=ALPHA.encode(), filename="alpha.md", media_type="text/markdown")
    rows = Part()
    rows.data.struct_value.update({"claims": [{"id": 7, "claim": BETA, "evidence": BETA}]})
    url = standing.home.address("qa")

    async with bearing(TOKEN) as http:
        client = await stock_client(http, url)
        text = result_of(await send(client, saying(ALPHA, source)))
        claims = result_of(await send(client, saying("Judge these.", rows)))
        card = (await http.get(f"{url}/.well-known/agent-card.json")).json()

    assert (text.data["passed"], text.data["sentences"][0]["source"]) == (True, "alpha.md")
    assert [(each["id"], each["verdict"]) for each in claims.data["results"]] == [(7, "supported")]
    assert {"verify_document", "verify_claims"} <= {skill["id"] for skill in card["skills"]}


def test_lists_tables_and_questions_are_read_as_their_sources_mean_them(standing, tmp_path):
    sources = {
        "rules.md": "Staff must not:\n\n- Smoke indoors.\n- Share passwords with colleagues.\n",
        "sales.md": "单位：万元\n\n| 地区 | 收入 |\n|---|---|\n| 华北 | 1250 |\n| 华南 | 980 |\n",
        "faq.md": "# FAQ\n\n## Can I bring my dog to the office?\n\nNo.\n",
    }
    true = "华北收入为1250万元。\n\nYou cannot bring your dog to the office.\n\n"
    false = (
        "华北收入为1250元。\n\n华南收入为1250万元。\n\nYou can bring your dog to the office.\n\n"
    )
    item = "- Share passwords with colleagues.\n"
    save(tmp_path, {"true.md": f"{true}Staff must not:\n\n{item}", "false.md": false + item})
    docs = save(tmp_path / "docs", sources)

    right, wrong = (standing("verify", name, "--docs", docs) for name in ("true.md", "false.md"))

    assert right.code == 0, right.stdout
    assert "Supported: 0 of 4" in wrong.stdout
