"""A page as a Word document."""

import io
import zipfile

from docx.oxml import parse_xml

from reachnet.reports.escaping import one_line
from reachnet.reports.flow import flow_of
from reachnet.reports.layout import Layout
from reachnet.reports.page import Page
from reachnet.reports.word.body import Body
from reachnet.reports.word.stationery import Stationery
from reachnet.stamp import Mark

_LONGEST_PROPERTY = 255


def report_docx(page: Page, layout: Layout, mark: Mark, reference: bytes = b"") -> bytes:
    stationery = Stationery(reference, page.language)
    document = stationery.document
    # One parse of the whole body: the library's own calls take quadratic time on long tables.
    body = parse_xml(Body(stationery).xml(list(flow_of(page, layout))))
    document.element.body[:0] = list(body)
    properties = document.core_properties
    properties.title = one_line(page.title)[:_LONGEST_PROPERTY]
    properties.keywords = str(mark)
    file = io.BytesIO()
    document.save(file)
    with zipfile.ZipFile(file, "a") as package:
        package.comment = mark.unsealed.encode()
    return file.getvalue()
