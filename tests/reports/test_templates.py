import io
import re
from pathlib import Path

import docx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.shared import Pt
from lxml import html

from reachnet.contracts.report import Template
from reachnet.errors import UsageError
from reachnet.reports.loading import load_template
from reachnet.reports.page import Source
from reachnet.reports.rendering import Rendering
from tests.support.pages import FORMATS, page_of, text_in

REST = "{{ conflicts }}\n{{ notes }}\n{{ references }}\n"
LAYOUT = "# Acme: {{ title }}\n\n**Internal**, {{ date }}\n{{ alerts }}\n\n{{ body }}\n" + REST
FRAME = (
    "<style>h1 { color: red }</style><h1>{{ title }}</h1>{{ alerts }}<div>{{ body }}</div>" + REST
)


def rendered(wanted, title="Guide", **template):
    return Rendering(page_of(title=title, fell_back=True), Template(**template)).files([wanted])[
        wanted
    ]


def saved(document):
    document.save(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("wanted", FORMATS)
def test_one_layout_shapes_every_format(wanted):
    text = text_in(rendered(wanted, "*a* <b> ![c](d) [3]", layout=LAYOUT), wanted)

    assert re.search(r"Acme: \*a\* <b> !\[c\]\(d\) .*Internal, 2026-03-09.*Degraded.*\[1\]", text)


def test_the_documented_templates_work():
    page = (Path(__file__).parents[2] / "docs/reference/templates.md").read_text()
    layout, frame = re.findall(r"```jinja\n(.*?)```", page, re.DOTALL)

    assert rendered("md", layout=layout).startswith(b"# Acme briefing: Guide")
    assert "9 March 2026 · 1 source Degraded" in text_in(rendered("html", html=frame), "html")


def test_sections_may_be_placed_one_by_one():
    loop = "{% for section in sections | reverse %}\n{{ section }}\n\n---\n{% endfor %}"

    markdown = rendered("md", layout=LAYOUT.replace("{{ body }}", loop)).decode()

    assert markdown.index("## Claiming") < markdown.index("***") < markdown.index("## Rates")


@pytest.mark.parametrize(
    ("old", "new", "problem"),
    [
        ("{{ alerts }}", "", "alerts }} exactly once"),
        ("{{ alerts }}", "<!-- {{ alerts }} -->", "html block"),
        ("{{ alerts }}", "```\n{{ alerts }}\n```", "fence"),
        ("{{ alerts }}", "\n[x]: {{ alerts }}", "alerts }} exactly once"),
        ("{{ body }}", "{{ sections | first }}", "body }} exactly once"),
        ("{{ body }}", "{{ body | upper }}", "body }} exactly once"),
        ("{{ body }}", "{{ body }} {{ body }}", "body }} exactly once"),
        ("{{ body }}", "It is false that {{ body }}", "body }} exactly once"),
        ("Acme", "All get cars [1]", "citation"),
        ("Acme", "All get cars &#91;**1**]", "citation"),
        ("Acme", "![a](https://h.test/a.png)", "image"),
        ("{{ date }}", "{{ date.__class__ }}", "unsafe"),
        ("{{ date }}", "{{ 'a' * 9999999999 }}", "Mul is not allowed"),
        ("{{ date }}", "{{ date | center(9999999999) }}", "center is not allowed"),
        ("{{ date }}", "{% include '/etc/passwd' %}", "Include is not allowed"),
        ("{{ date }}", "{% for a in title %}{% for b in title %}{% endfor %}{% endfor %}", "loop"),
        ("{{ date }}", "{{ author }}", "'author' is undefined"),
        ("{{ date }}", "{% if %}", "Line 3"),
    ],
)
def test_a_layout_can_neither_change_the_report_nor_run_code(old, new, problem):
    with pytest.raises(UsageError, match=problem):
        rendered("md", layout=LAYOUT.replace(old, new))


def test_an_html_template_frames_the_report_under_a_policy():
    root = html.fromstring(rendered("html", "<i>标题</i>", html=FRAME).decode())

    assert root.xpath("//h1/text()") == root.xpath("//title/text()") == ["<i>标题</i>"]
    assert root.xpath("//meta[@http-equiv]/@content")[0].startswith("default-src 'none'")
    assert root.xpath("//div//button/@popovertarget")[0] == "quote-1"
    assert root.find_class("alert")


@pytest.mark.parametrize(
    ("alerts", "problem"),
    [
        ("<!-- {{ alerts }} -->", "alerts }} exactly once"),
        ("<div title='{{ alerts }}'>{{ alerts }}</div>", "alerts }} exactly once"),
        ("<style>{{ alerts }}</style>", "alerts }} exactly once"),
        ("<div hidden>{{ alerts }}</div>", "attribute hidden"),
        ("<details>{{ alerts }}</details>", "<details>"),
        ("<style>.alert { display:/**/ NONE }</style>{{ alerts }}", "could hide"),
        ("<script>x()</script>{{ alerts }}", "<script>"),
        ("<img src='https://h.test/a.png'>{{ alerts }}", "from elsewhere"),
        ("<p style='background: url(//h.test/a)'></p>{{ alerts }}", "from elsewhere"),
        ("<meta http-equiv=refresh content='0;https://h.test'>{{ alerts }}", "http-equiv"),
        ("<a href='javascript:x()'>a</a>{{ alerts }}", "must start with"),
        ("<p>All get cars [<b>1</b>]</p>{{ alerts }}", "citation"),
    ],
)
def test_an_html_template_can_neither_hide_nor_fetch(alerts, problem):
    with pytest.raises(UsageError, match=problem):
        rendered("html", html=FRAME.replace("{{ alerts }}", alerts))


def test_a_reference_document_gives_its_look_and_none_of_its_text():
    reference = docx.Document()
    reference.add_paragraph("Last year's secret plan.")
    reference.sections[0].header.paragraphs[0].text = "Acme Ltd"
    heading = reference.styles["Heading 1"]
    heading.font.size, heading.font.hidden, heading.style_id = Pt(31), True, "1"

    file = rendered("docx", docx=saved(reference))

    document = docx.Document(io.BytesIO(file))
    font = next(each for each in document.paragraphs if each.text == "Rates").style.font
    assert (font.size, font.hidden) == (Pt(31), None)
    assert document.sections[0].header.paragraphs[0].text == "Acme Ltd"
    assert "secret" not in text_in(file, "docx")
    assert document.styles["Report Alert"]


def test_a_published_document_serves_as_the_reference_for_the_next():
    first = rendered("docx", "First")

    second = rendered("docx", "Second", docx=first)

    assert text_in(second, "docx") == text_in(first, "docx").replace("First", "Second")


def test_a_reference_document_that_loads_a_picture_is_refused():
    reference = docx.Document()
    header = reference.sections[0].header.part
    header.relate_to("https://h.test/a.png", RELATIONSHIP_TYPE.IMAGE, is_external=True)

    with pytest.raises(UsageError, match="from elsewhere"):
        rendered("docx", docx=saved(reference))


def test_templates_are_read_as_people_save_them_and_survive_the_wire(tmp_path):
    (tmp_path / "a.md.jinja").write_bytes(
        ("周报\n\n" + LAYOUT).replace("\n", "\r\n").encode("utf-16")
    )
    (tmp_path / "b.docx").write_bytes(reference := saved(docx.Document()))

    template = load_template([tmp_path / "a.md.jinja", tmp_path / "b.docx"])

    assert template == Template(layout="周报\n\n" + LAYOUT, docx=reference)
    assert Template.model_validate(template.model_dump(mode="json")) == template


@pytest.mark.parametrize(
    ("name", "problem"),
    [("a.md", "a.md: The template must show"), ("a.docx", "not a Word file"), ("a.typ", "end in")],
)
def test_a_bad_template_is_refused_by_name_before_any_work(tmp_path, name, problem):
    (tmp_path / name).write_text("{{ body }}")

    with pytest.raises(UsageError, match=problem):
        load_template([tmp_path / name])


@pytest.mark.parametrize(("language", "shown"), [("en", "a.md, b.md"), ("zh", "a.md、b.md")])
def test_the_sources_are_printed_as_names(language, shown):
    sources = [Source(name=name, collection="", hash="") for name in ("a.md", "b.md")]
    page = page_of().model_copy(update={"sources": sources, "language": language})

    assert (
        f"From {shown}\n"
        in Rendering(page, Template(layout="From {{ sources }}\n\n" + LAYOUT)).markdown
    )


def test_a_layouts_title_is_every_formats_title():
    properties = docx.Document(io.BytesIO(rendered("docx", layout=LAYOUT))).core_properties

    assert properties.title == "Acme: Guide"
    assert b"<title>Acme: Guide</title>" in rendered("html", layout=LAYOUT)


@pytest.mark.parametrize(
    ("line", "quoted"),
    [("By R&D <team>", "<team>"), ("见[主页](a.md)", "见[主页](a.md)"), ("> Note", "> Note")],
)
def test_what_a_layout_cannot_hold_is_quoted_with_its_line(line, quoted):
    with pytest.raises(UsageError, match=f"Line 3 of the template .*“{re.escape(quoted)}”"):
        rendered("md", layout=f"Acme\n\n{line}\n\n{LAYOUT}")
