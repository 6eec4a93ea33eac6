import base64
import io
import re
from datetime import date, datetime
from pathlib import Path
from zipfile import ZipFile

import pytest
from python_calamine import CalamineWorkbook

from reachnet.errors import NodeError
from reachnet.skills.loading import load_skills
from tests.support.skill_folders import call, needs_sandbox

pytestmark = needs_sandbox

SKILL = Path(__file__).parents[2] / "skills/make_spreadsheet"


@pytest.fixture
def make(home):
    [node] = load_skills(
        SKILL, scopes={}, base=SKILL, allowed_domains=[], profile="test", home=home
    )
    return node


def opened(result):
    content = base64.b64decode(result["base64"])
    with ZipFile(io.BytesIO(content)) as parts:
        xml = parts.read("xl/worksheets/sheet1.xml").decode()
    book = CalamineWorkbook.from_filelike(io.BytesIO(content))
    return book.get_sheet_by_index(0, load_merged_cells=False), xml


async def test_text_stays_text(make):
    texts = ["=1+1", "{=A1}", "+86 21", "-5", "@SUM(A1)", "007", "1" * 18, "1e5", "2026-03-09"]
    texts += ["https://example.com", "<r><t>x</t></r>", " 两端有空格 ", "a\nb", "TRUE"]
    sheet, xml = opened(await call(make, columns=["=title"], rows=[[each] for each in texts]))
    assert [cell for [cell] in sheet.to_python()] == ["=title", *texts]
    assert not re.search("<f[ >]|<hyperlink", xml)


async def test_numbers_and_dates_are_typed_unless_a_cell_would_alter_them(make):
    columns = ["n", "when", {"title": "sum", "type": "money"}, {"title": "day", "type": "date"}]
    rows = [
        [3, "2026-03-09", "12.50", "2026-03-09"],
        [2**62 + 1, "2026-03-09 14:30:00", "012", "1899-01-01"],
        [-0.5, None, "1234567890123456.78", "2026-03-09T14:30:00+08:00"],
    ]
    sheet, _ = opened(await call(make, columns=columns, rows=rows))
    assert sheet.to_python()[1:] == [
        [3, date(2026, 3, 9), 12.5, date(2026, 3, 9)],
        [str(2**62 + 1), datetime(2026, 3, 9, 14, 30), "012", "1899-01-01"],
        [-0.5, "", "1234567890123456.78", "2026-03-09T14:30:00+08:00"],
    ]


async def test_it_is_laid_out_and_safely_named_and_the_same_each_time(make):
    table = {"columns": ["a", "b"], "rows": [["x" * 12, "退" * 12]], "sheet": "Q3/Q4 [退款]"}
    result = await call(make, name="../Q3/Q4.XLSX", **table)
    sheet, xml = opened(result)
    latin, chinese = map(float, re.findall(r'<col [^>]*\bwidth="([\d.]+)"', xml))
    assert latin > 12 and chinese > 24 > latin
    assert 'state="frozen"' in xml and '<autoFilter ref="A1:B2"' in xml
    assert (result["name"], sheet.name) == ("-Q3-Q4.xlsx", "Q3 Q4  退款")
    assert await call(make, name="../Q3/Q4.XLSX", **table) == result


@pytest.mark.parametrize(
    ("row", "cause"), [([1, 2], "Row 1 has 2 values"), (["x" * 32_768], "32,767 characters")]
)
async def test_what_would_be_cut_is_refused(make, row, cause):
    with pytest.raises(NodeError, match=cause):
        await call(make, columns=["a"], rows=[row])
