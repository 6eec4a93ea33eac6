import pytest
from jinja2 import Template

from tests.support.command import EXAMPLES


@pytest.mark.parametrize(
    ("language", "title"),
    [("en", "# Storefront: Weekly report, 2027-01-04"), ("zh", "# 商城项目周报（2027-01-04）")],
)
def test_the_weekly_reports_title_does_not_repeat_the_request(language, title):
    layout = (EXAMPLES / "weekly-report" / language / "layout.md.jinja").read_text("utf-8")
    page = Template(layout).render(title="What did the team get done?", date="2027-01-04")
    assert page.splitlines()[0] == title
