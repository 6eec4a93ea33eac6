"""A user's own HTML page around the report's parts."""

import re
from html import escape
from typing import Any

from lxml import etree, html

from reachnet.errors import UsageError
from reachnet.reports.escaping import one_line
from reachnet.reports.html import filling, head
from reachnet.reports.layout import Slot
from reachnet.reports.page import Page
from reachnet.reports.templating import Slots, misplaced, require_no_citation
from reachnet.stamp import Mark

_CONTAINERS = {"html", "body", "main", "article", "section", "div", "header", "footer", "aside"}
_TAGS = _CONTAINERS | set(
    "head title meta style nav h1 h2 h3 h4 h5 h6 p span a img hr br ul ol li dl dt dd strong em b "  # noqa: SIM905
    "i small time address blockquote table thead tbody tr th td figure figcaption".split()
)
_ATTRIBUTES = re.compile(
    r"class|id|lang|dir|title|style|alt|src|href|width|height|charset|name|content|role|media"
    r"|colspan|rowspan|scope|datetime|aria-label"
)
_FETCHING_CSS = re.compile(r"@import|image-set|\\|url\((?!\s*['\"]?data:)", re.I)
_HIDING_CSS = re.compile(
    r"display\s*:\s*none|visibility\s*:|(?:opacity|font-size)\s*:\s*0(?![.\d]*[1-9])"
    r"|(?<![\w-])content\s*:",
    re.I,
)


def framed_html(source: str, page: Page, mark: Mark) -> str:
    slots = Slots(page)
    text = slots.render(source, lambda value: escape(one_line(value)))
    # Comments go, since browsers and this parser do not agree on where a malformed one ends.
    parser = html.HTMLParser(remove_comments=True, remove_pis=True, encoding="utf-8")
    # This parser would keep <main> and its like in a head that nothing has closed.
    opening = "" if re.search(r"<(?:head|body)\b", text, re.I) else "<body>"
    root = html.document_fromstring((opening + text).encode(), parser, ensure_head_body=True)
    placed: list[Slot] = []
    for element in root.iter():
        _require_inert(element)
        own = " ".join(filter(None, [element.text, *(child.tail for child in element)]))
        is_shown = all(each.tag in _CONTAINERS for each in (element, *element.iterancestors()))
        placed += [slots.by_token[token] for token in slots.pattern.findall(own) if is_shown]
    slots.require_each_once(placed)
    require_no_citation(root.body.text_content())
    document = _finished(root, page)
    for token, slot in slots.by_token.items():
        if document.count(token) != placed.count(slot):
            raise misplaced(slot)
    document = document.replace("<head>", "<head>" + str(head(mark, "'unsafe-inline'")), 1)
    return slots.pattern.sub(lambda found: filling(page, [slots.by_token[found[0]]]), document)


def _finished(root: Any, page: Page) -> str:
    root.set("lang", root.get("lang") or {"zh": "zh-CN"}.get(page.language, page.language))
    root.body.classes.add("report")
    root.classes.add("report-page")
    root.head.attrib.clear()
    for declared in root.xpath("//meta[@charset]"):
        declared.drop_tree()
    if root.find(".//title") is None:
        etree.SubElement(root.head, "title").text = one_line(page.title)
    return str(html.tostring(root, encoding="unicode", doctype="<!doctype html>"))


def _require_inert(element: Any) -> None:
    if element.tag not in _TAGS:
        raise UsageError(f"The template has a <{element.tag}> element, which is not allowed.")
    if strange := [name for name in element.attrib if not _ATTRIBUTES.fullmatch(name)]:
        raise UsageError(f"The template has the attribute {strange[0]}, which is not allowed.")
    if not re.match(r"https?://|mailto:|#", element.get("href", "#")):
        raise UsageError("A link in the template must start with https://, http://, mailto: or #.")
    if "cite" in element.get("class", "").split() or element.get("id", "").startswith("quote-"):
        raise UsageError("The class cite and the ids quote-N are the report's. Choose others.")
    css = element.get("style", "") + ((element.text or "") if element.tag == "style" else "")
    if not element.get("src", "data:").startswith("data:") or _FETCHING_CSS.search(css):
        raise UsageError("The template loads a file from elsewhere. Embed it as a data: address.")
    if hiding := _HIDING_CSS.search(re.sub(r"/\*[^*]*\*/", "", css)):
        raise UsageError(
            f"The template's styles have “{hiding[0]}”, which could hide or add to the report."
        )
