import io
import re
import sys
import zipfile

import docx
import pypdfium2
import pytest
import typst
from lxml import html
from markdown_it import MarkdownIt

from reachnet.contracts.conflict import Disclosure
from reachnet.contracts.evidence import Skipped
from reachnet.documents.reading import read_file
from reachnet.errors import ConfigurationError
from reachnet.reports import formats, pdf
from reachnet.reports.html import fragment
from reachnet.reports.rendering import Rendering
from reachnet.stamp import mark_of, subject_if_sealed
from tests.support.pages import FORMATS, GUIDE, composed, evidence_in, page_of, request_of, text_in

HOSTILE = '</title><script>x</script> ![a](http://h.test/a.png) #read("a") $x$ {{ 7*7 }} &amp; ]]>'


def file_of(page, wanted):
    return Rendering(page).files([wanted])[wanted]


@pytest.mark.parametrize("wanted", FORMATS)
def test_every_format_holds_the_sentences_citations_and_notices(wanted):
    evidence = evidence_in({"guide.md": GUIDE, "old.md": "Meals cost 90 yuan a day."})
    conflict = Disclosure(ground=None, first=evidence[:1], second=evidence[-1:])
    skipped = [Skipped(source="scan.pdf", reason="no text layer")]
    more = {"fell_back": True, "gaps": ["parking"], "skipped": skipped}
    page = composed(request_of(evidence[:-1], "Guide", [conflict], **more))

    text = text_in(file_of(page, wanted), wanted)

    assert re.search(r"Meals cost 150 yuan a day\. ?\[1\]", text)
    for expected in (
        *("Degraded:", "Unresolved conflict:", "“Meals cost 90 yuan a day.” (old.md)", "Chengdu"),
        *("Paper ones count.", "claim --all", "“parking”", "guide.md, line 5", "no text layer"),
    ):
        assert expected in text


@pytest.mark.parametrize("wanted", FORMATS)
def test_hostile_text_stays_text_wherever_it_is(wanted):
    hostile = f"{HOSTILE}\x00\x1b\x0c\u202e\uffff [9]"
    fields = {"quote": f"Q {hostile}", "source": f"S {hostile}", "locator": f"L {hostile}"}
    [plain] = evidence_in({"a.md": "Plain."})
    evidence = plain.model_copy(update=fields | {"markup": "plain", "headings": [f"H {hostile}"]})
    page = composed(request_of([evidence], f"T {hostile}", gaps=[f"G {hostile}"]))

    file = file_of(page, wanted)

    text = text_in(file, wanted).replace(" ", "")
    for place in "TQSLHG":
        assert f"{place} {HOSTILE}".replace(" ", "") in text
    assert not re.search("[\x00\x1b\u202e\uffff]|\\[9\\]", text)
    if wanted in ("md", "html"):
        markup = MarkdownIt().render(file.decode()) if wanted == "md" else file.decode()
        assert not html.fromstring(markup).xpath("//script | //img | //a | //*[@src or @href]")


@pytest.mark.parametrize("wanted", FORMATS)
def test_a_file_shows_whether_it_was_edited_and_is_no_source(wanted, tmp_path):
    rendering = Rendering(page_of())
    file = rendering.files([wanted])[wanted]
    (path := tmp_path / f"report.{wanted}").write_bytes(file)

    assert subject_if_sealed(file) == rendering.mark.subject
    assert not subject_if_sealed(file + b" ")
    assert not read_file(path.name, path).passages


def test_a_document_that_only_quotes_a_mark_is_not_a_report():
    assert not mark_of(f"<p>We write {Rendering(page_of()).mark} there.</p>".encode())


def test_word_has_real_styles_lists_tables_and_languages():
    file = file_of(page_of(GUIDE + "\n## 再来\n\n1. 提交“申请”。\n", "差旅指南"), "docx")

    document = docx.Document(io.BytesIO(file))
    styled = {each.text: each for each in document.paragraphs}
    assert [styled[text].style.name for text in ("差旅指南", "Rates", "Send the form.")] == [
        "Title",
        "Heading 1",
        "List Number",
    ]
    lists = [styled[text]._p.pPr.numPr for text in ("Keep the receipts.", "Send the form.")]
    assert lists[0].numId.val == lists[1].numId.val
    assert styled["提交“申请”。[5]"]._p.pPr.numPr.numId.val != lists[0].numId.val
    assert styled["Paper ones count."]._p.pPr.numPr.ilvl.val == 1
    [table] = document.tables
    assert [cell.text for cell in table.rows[1].cells] == ["Shanghai", "600"]
    assert table.rows[0]._tr.xpath("w:trPr/w:tblHeader")
    assert styled["差旅指南"]._p.xpath(".//w:lang/@w:eastAsia") == ["zh-CN"]
    assert document.styles.element.xpath("w:docDefaults//w:rFonts/@w:eastAsia")
    body = document.element.body
    assert set(body.xpath(".//w:hyperlink/@w:anchor")) == set(
        body.xpath(".//w:bookmarkStart/@w:name")
    )
    assert zipfile.ZipFile(io.BytesIO(file)).testzip() is None


def test_html_fits_a_strict_policy_and_each_citation_opens_its_quote():
    root = html.fromstring(fragment(page_of(), prefix="g1-"))

    assert not root.xpath("//script | //style | //*[@style] | //@*[starts-with(name(), 'on')]")
    targets = set(root.xpath("//button/@popovertarget"))
    assert targets == set(root.xpath("//*[@popover]/@id")) == {f"g1-quote-{n}" for n in range(1, 5)}
    assert root.xpath("//ol/li/ul/li/text()") == ["Paper ones count."]


def test_chinese_in_a_pdf_is_set_in_a_chinese_font():
    try:
        file = file_of(page_of("餐费补贴为每天150元。", "餐费是多少？"), "pdf")
    except ConfigurationError as error:
        pytest.skip(str(error))

    with pypdfium2.PdfDocument(file) as document:
        assert document.get_metadata_dict()["Title"] == "餐费是多少？"
    assert "餐费补贴为每天150元。" in text_in(file, "pdf").replace(" ", "")
    assert re.search(rb"/BaseFont ?/\w+\+\S*(CJK|SC|Hei|Song|Han)", file)


def test_a_missing_font_is_named(monkeypatch):
    def latin_only():
        return typst.Fonts(include_system_fonts=False)

    latin_only.cache_clear = list
    monkeypatch.setattr(pdf, "_fonts", latin_only)

    formats.require_formats(["pdf"], "What do meals cost?")
    with pytest.raises(ConfigurationError, match="Noto Sans CJK SC"):
        formats.require_formats(["pdf"], "餐费是多少？")
    with pytest.raises(ConfigurationError, match="fonts-noto-cjk"):
        file_of(page_of("餐费为150元。", "Meals"), "pdf")


def test_a_missing_extra_names_its_install_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "typst", None)

    formats.require_formats(["md", "html", "docx"])
    with pytest.raises(ConfigurationError, match=re.escape("pip install '.[pdf]'")):
        formats.require_formats(["md", "pdf"])
