"""QA's comparison of stored sources."""

import pytest

from reachnet.contracts.evidence import Evidence, Findings
from reachnet.documents.reading import read_document
from reachnet.models.encoders.weights import EncoderUnavailable
from reachnet.search.excerpts import sentences_of
from reachnet_agents.qa.conflicts.comparing import compare
from reachnet_agents.qa.conflicts.supersession import Source, supersedes
from tests.support.encoders import require_encoders

TABLE = "| Plan | Monthly price | Storage |\n|---|---|---|\n| Pro | $29 | 100 GB |\n"


def compared(*texts):
    documents = [read_document(f"{n}.md", text.encode()) for n, text in enumerate(texts)]
    evidence = [
        Evidence(
            id=f"{document.name}:{span.start}",
            collection="c",
            source=document.name,
            hash=document.hash,
            confidence=1,
            headings=list(passage.headings),
            **{key: getattr(span, key) for key in ("locator", "start", "end", "quote", "kind")},
        )
        for document in documents
        for passage in document.passages
        for span in sentences_of(passage)
    ]
    sources = {document.hash: Source.of(document) for document in documents}
    return compare(Findings(evidence=evidence), sources, lambda _: "normal")


@pytest.fixture
def loads(monkeypatch):
    """Makes every model unavailable, and lists the attempts to load one."""
    attempts = []

    def refuse(*_):
        attempts.append(1)
        raise EncoderUnavailable("It cannot be downloaded.")

    monkeypatch.setattr("reachnet.models.encoders.embedder.session_of", refuse)
    monkeypatch.setattr("reachnet.models.encoders.session.session_of", refuse)
    return attempts


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Staff get 27 days of leave.", "Staff get 30 days of leave."),
        ("Dogs are allowed in the office.", "Dogs are not allowed in the office."),
        ("Delivery takes 3-5 days.", "Delivery takes 7-10 days."),
        ("Notice is one month.", "Notice is 60 days."),
        ("The fee is $5.", "The fee has been raised from $5 to $8."),
        ("# Leave\n\n27 days a year.", "# Leave\n\n30 days a year."),
        ("允许携带宠物。", "不允许携带宠物。"),
        ("试用期为三个月。", "试用期为六个月。"),
        (TABLE, TABLE.replace("100 GB", "1 TB")),
    ],
)
def test_a_clash_in_the_same_words_needs_no_model(loads, first, second):
    assert (len(compared(first, second).conflicts), loads) == (1, [])


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("The warranty lasts 24 months.", "The warranty lasts two years."),
        ("Delivery takes 3-5 days.", "Delivery takes 4 days."),
        ("Notice is one month.", "Notice is 30 days."),
        ("The fee is $8.", "The fee has been raised from $5 to $8."),
        ("The fee is 100 dollars.", "The fee is 92 euros."),
        ("Revenue in 2022 was $38 million.", "Revenue in 2023 was $41 million."),
        ("# UK staff\n\nStaff get 28 days of leave.", "# US staff\n\nStaff get 15 days of leave."),
        ("# Leave\n\nDate: 2021-04-01", "# Leave\n\nDate: 2025-04-01"),
        ("Logs are kept for 9 days. Audit logs are kept for 90 days.", "Logs are kept for 9 days."),
        ("状态更新的默认值为 10 秒。", "当值设置为 0 时，状态更新停止。"),
        ("Staff get 25 days of leave.", "员工享有 25 天年假。"),
        (
            "# Ehretia\n\nEhretia is a genus of shrubs. It has about 50 species.",
            "# Zeltnera\n\nZeltnera is a genus of herbs. It has about 25 species.",
        ),
        (
            "# Ada Lin\n\nAda Mei Lin (born 3 May 1975) is a singer.",
            "# Mei Lin (painter)\n\nMei Lin Wu (born 9 June 1947) is a singer.",
        ),
    ],
)
def test_a_look_alike_raises_no_conflict_and_loads_no_model(loads, first, second):
    assert (compared(first, second).conflicts, loads) == ([], [])


def test_without_the_model_it_finds_what_it_can_and_says_so(loads):
    comparison = compared(
        "The fee is $5. Backups are kept for 9 days.",
        "The fee is $8. We retain backups for 3 days.",
    )
    assert len(comparison.conflicts) == 1
    assert "cannot be downloaded" in comparison.notices[0]


@pytest.mark.parametrize(
    ("first", "second", "count"),
    [
        ("Backups are kept for 90 days.", "We retain backups for 30 days.", 1),
        ("Employees get 27 days of annual leave.", "员工每年享有 30 天年假。", 1),
        ("Pets are allowed in the office.", "办公室禁止携带宠物。", 1),
        (TABLE, "The Pro plan costs $24 per month.", 1),
        ("Audit logs are kept for 365 days.", "Debug logs are kept for 7 days.", 0),
        ("The meal allowance is 150 yuan a day.", "交通补贴为每天 80 元。", 0),
        ("1550年，法国的改革派成员被称为新教徒。", "1700年，数百位法国新教徒迁居美洲。", 0),
        ("20世纪70年代初，他出演了一部舞台剧。", "20世纪80年代初，喜剧推动了该电视网的发展。", 0),
        ("In 2019, the firm opened its plant.", "In 2021, the firm opened its plant at last.", 1),
    ],
)
def test_the_model_tells_a_rewording_from_another_subject(first, second, count):
    require_encoders()
    assert len(compared(first, second).conflicts) == count


@pytest.mark.parametrize(
    ("notice", "expected"),
    [
        ("This policy supersedes the Leave Policy 2023.", True),
        ("This notice replaces all previous leave policies.", True),
        ("Where it conflicts with the Leave Policy 2023, this notice prevails.", True),
        ("此前规定与本通知不一致的，以本通知为准。", True),
        ("Supersedes: leave-2023.md", True),
        ("This policy does not replace the Leave Policy 2023.", False),
        ("This policy supersedes the Travel Policy 2019.", False),
        ("Laptops are replaced by IT every three years.", False),
    ],
)
def test_only_a_notice_that_names_the_other_source_supersedes_it(notice, expected):
    older = Source("leave-2023.md", "Leave Policy 2023", "Staff get 27 days of leave.")
    assert supersedes(Source("new.md", "Time off", notice), older) is expected


@pytest.mark.parametrize(
    ("opening", "expected"),
    [
        ("---\nstatus: deprecated\n---", True),
        ("**SUPERSEDED** - do not use", True),
        ("This document has been superseded by a newer one.", True),
        ("本文件已作废。", True),
        ("This flag is deprecated.", False),
    ],
)
def test_a_source_that_withdraws_itself_is_superseded(opening, expected):
    assert supersedes(Source("b.md", "B", ""), Source("a.md", "A", opening)) is expected


@pytest.mark.parametrize(
    ("text", "marks", "count"),
    [
        ("# Plant {}\n\nThe shift has {} staff.", "AB", 0),
        ("Boiler {} produces {} tonnes an hour.", "23", 0),
        ("# {}号仓库\n\n库存上限为{}箱。", "12", 0),
        ("# 工厂 {}\n\n日产量为{}件。", "AB", 0),
        ("# Plant {}\n\nThe shift has {} staff.", "AA", 1),
        ("# Leave policy, revision {}\n\nStaff get {} days of leave.", "23", 1),
        ("Check-in closes {1} minutes before departure.", "AB", 1),
    ],
)
def test_things_with_other_marks_do_not_conflict_but_editions_do(loads, text, marks, count):
    first, second = map(text.format, marks, (45, 60))
    assert len(compared(first, second).conflicts) == count
