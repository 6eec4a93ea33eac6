"""An empty Word document with every style that a report needs: ours, or a user's reference."""

import datetime
import io
import re
from importlib.resources import files
from typing import Any
from xml.sax.saxutils import escape

import docx
from docx.document import Document
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.parts.numbering import NumberingPart
from docx.shared import Emu, Mm

from reachnet.documents.formats.packages import package_format
from reachnet.errors import UsageError
from reachnet.text.language import Language

_LANGUAGE_TAGS = {"en": "en-US", "zh": "zh-CN"}
_FETCHING_FIELD = re.compile(r"\b(?:INCLUDEPICTURE|INCLUDETEXT|DDE|DDEAUTO|LINK|IMPORT)\b", re.I)
_OF_THE_BODY = re.compile(
    r"/(?:image|hyperlink|comments\w*|footnotes|endnotes|oleObject|package|chart|customXml)$"
)
_A4_TEXT_WIDTH = 9070


class Stationery:
    def __init__(self, reference: bytes, language: Language) -> None:
        self.document = _emptied(reference) if reference else _blank()
        self._ids = self._complete_styles()
        self._numbering = self._numbering_part().element
        self._kinds: dict[str, int] = {}
        properties, now = self.document.core_properties, datetime.datetime.now(datetime.UTC)
        properties.author = properties.last_modified_by = "Agent-Reach"
        properties.created = properties.modified = now
        properties.comments, properties.language = "", _LANGUAGE_TAGS[language]

    @property
    def text_width(self) -> int:
        """In twentieths of a point."""
        for page in self.document.sections:
            if page.page_width and page.left_margin and page.right_margin:
                return int(Emu(page.page_width - page.left_margin - page.right_margin).twips)
        return _A4_TEXT_WIDTH

    def style_id(self, name: str) -> str:
        return self._ids[name.lower()]

    def new_list(self, kind: str) -> int:
        """The id of a list that counts from 1."""
        if kind not in self._kinds:
            [definition] = _xml("numbering").xpath(f"w:abstractNum[w:name/@w:val='{kind}']")
            taken = self._numbering.xpath("w:abstractNum/@w:abstractNumId")
            self._kinds[kind] = max(map(int, taken), default=0) + 1
            definition.set(qn("w:abstractNumId"), str(self._kinds[kind]))
            self._numbering.insert(len(self._numbering.xpath("w:numPicBullet")), definition)
        added = self._numbering.add_num(self._kinds[kind])
        added.add_lvlOverride(0).add_startOverride(1)
        return int(added.numId)

    def _complete_styles(self) -> dict[str, str]:
        # By name, since Word in other languages gives the same styles other ids.
        styles = self.document.styles.element
        ids = {each.name_val.lower(): each.styleId for each in styles.style_lst if each.name_val}
        ours = _xml("styles").style_lst
        missing = [each for each in ours if each.name_val.lower() not in ids]
        ids |= {each.name_val.lower(): each.styleId for each in missing}
        renamed = {each.styleId: ids[each.name_val.lower()] for each in ours}
        for style in missing:
            for link in style.xpath("w:basedOn | w:next"):
                link.set(qn("w:val"), renamed[link.get(qn("w:val"))])
            styles.append(style)
        for hiding in styles.xpath(".//w:vanish | .//w:webHidden | .//w:specVanish"):
            hiding.getparent().remove(hiding)
        return {name: escape(each or "", {'"': "&quot;"}) for name, each in ids.items()}

    def _numbering_part(self) -> Any:
        main = self.document.part
        try:
            return main.part_related_by(RELATIONSHIP_TYPE.NUMBERING)
        except KeyError:
            empty = parse_xml(f"<w:numbering {nsdecls('w')}/>")
            name = PackURI("/word/numbering.xml")
            part = NumberingPart(name, CONTENT_TYPE.WML_NUMBERING, empty, main.package)
            main.relate_to(part, RELATIONSHIP_TYPE.NUMBERING)
            return part


def _blank() -> Document:
    document = docx.Document()
    _drop(document.part.rels, re.compile(r"/(?:stylesWithEffects|numbering|customXml)$"))
    _drop(document.part.package.rels, re.compile(r"/thumbnail$"))
    document.styles.element[:] = list(_xml("styles"))
    document.settings.element[:] = list(_xml("settings"))
    [page] = document.sections
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(25)
    page.footer.is_linked_to_previous = False
    page.footer.part.element[:] = list(_xml("footer"))
    return document


def _emptied(reference: bytes) -> Document:
    try:
        package_format(reference)
        document = docx.Document(io.BytesIO(reference))
    except Exception as error:
        raise UsageError(
            "The reference document is not a Word file that can be read. "
            "Save it as .docx, with no macros or password."
        ) from error
    body = document.element.body
    body[:] = body.xpath("w:sectPr")
    _drop(document.part.rels, _OF_THE_BODY)
    _drop(document.part.package.rels, re.compile(r"/thumbnail$"))
    # These point to the notes, and to the template that the document was made from.
    for link in document.settings.element.xpath("w:attachedTemplate | w:footnotePr | w:endnotePr"):
        link.getparent().remove(link)
    _drop(document.part.part_related_by(RELATIONSHIP_TYPE.SETTINGS).rels, re.compile("Template$"))
    for part in document.part.package.iter_parts():
        links = (each for each in part.rels.values() if each.is_external)
        if any(each.reltype != RELATIONSHIP_TYPE.HYPERLINK for each in links) or _fetches(part):
            raise UsageError(
                "The reference document loads a picture or a file from elsewhere. Embed it instead."
            )
    return document


def _fetches(part: Any) -> bool:
    if not part.partname.endswith(".xml"):
        return False
    fields = re.findall(rb'<w:instrText[^>]*>([^<]*)|w:instr="([^"]*)', part.blob)
    return bool(_FETCHING_FIELD.search(b"".join(map(b"".join, fields)).decode(errors="replace")))


def _drop(relations: Any, kinds: re.Pattern[str]) -> None:
    for key in [key for key, each in relations.items() if kinds.search(each.reltype)]:
        del relations[key]


def _xml(name: str) -> Any:
    return parse_xml((files(__package__) / f"{name}.xml").read_bytes())
