"""Web pages: their main text, without menus, banners and lists of links."""

import datetime
import re
from collections.abc import Iterator
from dataclasses import replace

from lxml.etree import strip_tags
from lxml.html import HtmlElement, HTMLParser, document_fromstring

from reachnet.documents.dates import date_in_metadata, date_near_top
from reachnet.documents.formats.outline import Block, Outline, placed_by_heading, tidy, visible
from reachnet.documents.formats.tables import Row, row_of, table_blocks
from reachnet.text.markup import BLOCK_TAGS, STRIKING_TAGS

_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")
_BLOCK = re.compile(
    BLOCK_TAGS.replace("|br", "")
    + "|address|article|aside|body|center|fieldset|footer|form|header|main|pre|tfoot"
)
_NEVER_TEXT = re.compile(
    "head|script|style|noscript|template|svg|canvas|iframe|object|video|audio|nav|menu|dialog"
    f"|button|select|textarea|rt|rp|annotation|{STRIKING_TAGS}"
)
_CHROME_ROLE = re.compile("navigation|banner|contentinfo|complementary|search|menu(?:bar)?|dialog")
_CHROME_NAME = re.compile(
    r"(?:^|[\s_-])(?:nav|navbar|navbox|navigation|menu|dropdown|sidebar|breadcrumbs?|footer|toc|pagination"
    r"|(?:cookie|consent)[_-]?(?:banner|notice|bar|consent)|share|social|advert|ads|comments"
    r"|editsection|headerlink|hash-link|skip|sr-only|visually-hidden|noprint|hatnote|reflist"
    r"|catlinks|redirectedfrom|printfooter)(?:$|[\s_-])",
    re.IGNORECASE,
)
_HIDDEN_STYLE = re.compile(r"display: *none|visibility: *hidden|line-through", re.IGNORECASE)
_STRIKING_RULE = re.compile(r"text-decoration(?:-line)? *:[^;]*line-through", re.IGNORECASE)
_CLASS_SELECTOR = re.compile(r"([a-z][a-z\d]*)?\.([\w-]+)")
_STRUCTURED_DATE = re.compile(r'"(date(?:Modified|Published))" *: *"([^"]+)"')
_SUPERSCRIPTS = str.maketrans("0123456789-", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻")
_MAX_SPAN = 64


def read(text: str) -> Outline:
    parser = HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    page = document_fromstring(visible(text).encode() + b"<p></p>", parser)
    title, stated = tidy(page.findtext(".//title") or ""), _metadata_date(page)
    main = _main(page)
    _prune(main)
    # Old pages leave these open, which nests everything after them ever deeper.
    strip_tags(main, "font", "span", "b", "i", "u")
    blocks = placed_by_heading(list(_blocks(main)))
    own, *peers = [b.text for b in blocks if b.kind == "heading" and b.depth == 1] or [""]
    # A page's title is usually its first heading with the site's name added.
    title = own if own and (own in title or not (title or peers)) else title
    return Outline(blocks, title, date_near_top(block.text for block in blocks) or stated)


def _metadata_date(page: HtmlElement) -> datetime.date | None:
    scripts = " ".join(page.xpath("//script[@type='application/ld+json']/text()"))
    fields = dict(reversed(_STRUCTURED_DATE.findall(scripts)))
    for element in page.xpath("//meta[@content] | //time[@itemprop]"):
        key = element.get("property") or element.get("name") or element.get("itemprop") or ""
        fields.setdefault(key, element.get("content") or element.get("datetime") or "")
    bylines = page.xpath("(//article//header//time | //time[@pubdate])/@datetime")
    return date_in_metadata(fields) or date_in_metadata({"date": bylines[0]} if bylines else {})


def _striking_classes(page: HtmlElement) -> set[tuple[str, str]]:
    """Each with its tag, if the rule has one. Word processors export struck text this way."""
    sheets = " ".join(page.xpath("//style/text()"))
    rules = (rule.rpartition("{") for rule in re.sub(r"(?s)/\*.*?(?:\*/|$)", "", sheets).split("}"))
    return {
        (found[1] or "", found[2])
        for selectors, _, declarations in rules
        if _STRIKING_RULE.search(declarations)
        for selector in selectors.split(",")
        if (found := _CLASS_SELECTOR.fullmatch(selector.strip()))
    }


def _is_of(element: HtmlElement, classes: set[tuple[str, str]]) -> bool:
    names = element.get("class", "").split() if classes else ()
    return any((tag, name) in classes for name in names for tag in ("", element.tag))


def _main(page: HtmlElement) -> HtmlElement:
    striking = _striking_classes(page)
    for element in list(page.iter()):
        is_hidden = "hidden" in element.attrib or _HIDDEN_STYLE.search(element.get("style", ""))
        is_unseen = (is_hidden or _is_of(element, striking)) and element.tag not in ("html", "body")
        if is_unseen or _NEVER_TEXT.fullmatch(str(element.tag)):
            element.drop_tree()
    for path, share in (("//main | //*[@role='main']", 0.2), ("//article", 0.6)):
        marked = page.xpath(path)
        if len(marked) == 1 and _size(marked[0]) > share * _size(page):
            page = marked[0]
    return page


def _prune(main: HtmlElement) -> None:
    # A wrapper called "has-sidebar" holds the text itself, so nothing large is taken for chrome.
    largest = _size(main) / 2
    for element in list(main.iterdescendants()):
        if _is_chrome(element, largest):
            element.drop_tree()
        elif element.tag == "br":
            element.tail = "\n" + (element.tail or "")
        elif element.tag == "sup" and element.find(".//a") is not None:  # A footnote's mark.
            element.drop_tree()
        elif element.tag == "sup" and re.fullmatch(r"-?\d+", element.text or ""):
            element.text = (element.text or "").translate(_SUPERSCRIPTS)


def _is_chrome(element: HtmlElement, largest: float) -> bool:
    if _CHROME_ROLE.fullmatch(element.get("role", "")):
        return True
    if element.tag in ("header", "footer", "aside"):
        is_own = element.xpath("ancestor::article | ancestor::section | ancestor::main")
        return element.tag == "footer" or not (is_own or element.xpath(".//h1"))
    # The id of a section or a heading is made of its words, which may be "social-security".
    is_titled = element.tag in (*_HEADINGS, "section") or element.xpath("parent::h2 | parent::h3")
    names = f"{element.get('class', '')} {'' if is_titled else element.get('id', '')}"
    return bool(_CHROME_NAME.search(names)) and _size(element) < largest


def _size(element: HtmlElement) -> int:
    return len("".join(element.text_content().split()))


def _blocks(element: HtmlElement, depth: int = 0) -> Iterator[Block]:
    if element.tag in _HEADINGS:
        yield Block("heading", _text(element).rstrip("¶ "), depth=int(str(element.tag)[1]))
    elif element.tag == "pre":
        yield Block("code", _flat(element).strip("\n").rstrip(), depth=depth)
    elif element.tag == "table" and not _is_layout(element):
        yield from _table(element)
    elif element.tag == "li":
        yield from _item(element, depth)
    else:
        yield from _flow(element, depth)


def _item(item: HtmlElement, depth: int) -> Iterator[Block]:
    blocks = list(_flow(item, depth + 1))
    if blocks and blocks[0].kind == "prose":
        is_step = bool(item.xpath("parent::ol"))
        blocks[0] = replace(blocks[0], kind="step" if is_step else "bullet", depth=depth)
    return iter(blocks)


def _flow(element: HtmlElement, depth: int) -> Iterator[Block]:
    """Runs of inline content are paragraphs, whatever element they stand in."""
    run, unlinked = element.text or "", element.text or ""
    for child in element:
        if any(_BLOCK.fullmatch(str(each.tag)) for each in child.iter()):
            yield from _paragraphs(run, unlinked, depth)
            yield from _blocks(child, depth)
            run = unlinked = ""
        elif child.tag == "br":
            run += "\0"
        else:
            run += child.text_content()
            unlinked += "".join(child.xpath(".//text()[not(ancestor::a[@href])]"))
        run, unlinked = run + (child.tail or ""), unlinked + (child.tail or "")
    yield from _paragraphs(run, unlinked, depth)


def _paragraphs(run: str, unlinked: str, depth: int) -> Iterator[Block]:
    if any(map(str.isalnum, unlinked)):
        # A line break ends a paragraph, unless a sentence plainly runs on after it.
        lines = re.split(r"\0(?!\s*[a-z])", run)
        yield from (Block("prose", text, depth=depth) for line in lines if (text := tidy(line)))


def _is_layout(table: HtmlElement) -> bool:
    has_columns = table.xpath("(tr | */tr)/*[2]")
    holds_pages = table.xpath(".//table | .//h1 | .//h2 | .//h3 | .//pre")
    has_names = table.xpath("(tr | */tr)/th")
    return table.get("role") == "presentation" or not has_columns or (holds_pages and not has_names)


def _table(table: HtmlElement) -> Iterator[Block]:
    yield from (Block("prose", _text(caption)) for caption in table.findall("caption"))
    rows: list[Row] = []
    grid: dict[int, dict[int, str]] = {}
    elements = table.xpath("tr | */tr")
    for top, row in enumerate(elements):
        cells, left = grid.setdefault(top, {}), 0
        for cell in row.iterchildren("td", "th"):
            while left in cells:
                left += 1
            covered = dict.fromkeys(range(left, left + _span(cell, "colspan")), _text(cell))
            for below in range(top, top + _span(cell, "rowspan")):
                grid.setdefault(below, {}).update(covered)
        rows.append(row_of(cells.get(place, "") for place in range(max(cells, default=-1) + 1)))
    has_row_names = all(row.xpath("th and td") for row in elements[:2])
    has_column_names = bool(elements[0].xpath("th[2] and not(td[normalize-space()])"))
    yield from table_blocks(rows, False if has_row_names else has_column_names or None)


def _span(cell: HtmlElement, attribute: str) -> int:
    value = cell.get(attribute, "").strip()[:4]
    return max(1, min(int(value), _MAX_SPAN)) if value.isdecimal() else 1


def _flat(element: HtmlElement, between: str = "") -> str:
    parts = [element.text or ""]
    for child in element:
        edge = between if _BLOCK.fullmatch(str(child.tag)) else ""
        parts += [edge, _flat(child, between), edge, child.tail or ""]
    return "".join(parts)


def _text(element: HtmlElement) -> str:
    return tidy(_flat(element, between=" "))
