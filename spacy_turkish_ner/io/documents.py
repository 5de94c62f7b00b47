"""Reads and rewrites the text of Word documents."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from docx.opc.part import XmlPart
from docx.oxml.parser import parse_xml
from docx.package import Package
from lxml import etree

from ..errors import InputError
from .packages import convert_package_errors, open_package

# Parts by the last segment of their relationship type. A part of any other type, such as a
# chart, an embedded file or a macro, may hold text that cannot be rewritten.
_XML_PARTS = frozenset(
    """officeDocument glossaryDocument header footer footnotes endnotes comments commentsExtended
    commentsIds commentsExtensible styles stylesWithEffects numbering settings webSettings
    fontTable theme themeOverride diagramData diagramDrawing diagramLayout diagramColors
    diagramQuickStyle core-properties extended-properties custom-properties
    classificationlabels""".split()  # noqa: SIM905
)
# Parts that are not displayed, and hold a preview, account names or copies of the text.
_REMOVED_PARTS = frozenset(
    """thumbnail customXml people printerSettings intelligence documenttasks
    webextensiontaskpanes""".split()  # noqa: SIM905
)
# Elements and attributes by local name.
_REMOVED_ELEMENTS = ("dataBinding", "fldData", "mailMerge", "printerSettings")
_CLEARED_PROPERTIES = ("creator", "lastModifiedBy", "Manager")
_CLEARED_ATTRIBUTES = ("author", "initials", "ed", "gfxdata", "suggestedsigner")
_TEXT_PROPERTIES = frozenset(
    """title subject description keywords category contentStatus identifier Company HyperlinkBase
    Template lpstr lpwstr bstr""".split()  # noqa: SIM905
)
_PROSE_ATTRIBUTES = ("descr", "title", "alt", "tooltip", "string", "displayText")
_REFERENCE_ATTRIBUTES = ("instr", "anchor", "href")
_VALUE_ATTRIBUTES_BY_ELEMENT = {
    **dict.fromkeys(["docPr", "cNvPr", "bookmarkStart"], "name"),
    **dict.fromkeys(["alias", "tag", "docVar", "default", "listEntry", "attr"], "val"),
    **dict.fromkeys(["tblCaption", "tblDescription", "helpText", "statusText", "lvlText"], "val"),
    "listItem": "value",
}
_RUN_CHARACTERS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_PROSE_ELEMENTS = ("t", "delText")
_FIELD_CODE_ELEMENTS = ("instrText", "delInstrText")
_DESCRIPTION = ".docx document"
_BLANK_TARGET = "about:blank"


class TextNode(NamedTuple):
    """A string in the document's XML.

    text (str): Its current value.
    set_text (Callable[[str], object]): The function that replaces it.
    """

    text: str
    set_text: Callable[[str], object]


class Passage(NamedTuple):
    """A paragraph, property, attribute or link target.

    nodes (list[TextNode]): Its parts. Word splits a paragraph anywhere, also inside a word.
    is_prose (bool): False for field codes, link targets and other machine-readable strings.
    is_paragraph (bool): True for the current text of a paragraph.
    """

    nodes: list[TextNode]
    is_prose: bool
    is_paragraph: bool = False

    @property
    def text(self) -> str:
        return "".join(node.text for node in self.nodes)


def _get_local_name(qualified_name: str) -> str:
    return qualified_name.rpartition("}")[2]


def _set_element_text(element: Any, text: str) -> None:
    element.text = text
    if _get_local_name(element.tag) not in _TEXT_PROPERTIES and "/drawingml/" not in element.tag:
        element.set("{http://www.w3.org/XML/1998/namespace}space", "preserve")


def _remove_element(element: Any, text: str = "") -> None:
    element.getparent().remove(element)


def _find_passages(root: Any, *, is_properties: bool) -> Iterator[Passage]:
    # Keyed by paragraph and element name, since deleted text and field codes are interleaved
    # with the current text, and a text box nests paragraphs.
    paragraphs: defaultdict[tuple[Any, str], list[TextNode]] = defaultdict(list)
    for element in root.iter(etree.Element):
        name = _get_local_name(element.tag)
        if name == "p":
            paragraphs[element, "t"] = []
        elif name in _PROSE_ELEMENTS or name in _FIELD_CODE_ELEMENTS:
            node = TextNode(element.text or "", partial(_set_element_text, element))
            paragraphs[next(element.iterancestors("{*}p"), element), name].append(node)
        elif name in _RUN_CHARACTERS and _get_local_name(element.getparent().tag) in ("r", "p"):
            node = TextNode(_RUN_CHARACTERS[name], partial(_remove_element, element))
            paragraphs[next(element.iterancestors("{*}p"), element), "t"].append(node)
        elif is_properties and name in _TEXT_PROPERTIES and element.text:
            yield Passage([TextNode(element.text, partial(_set_element_text, element))], True)
        for attribute, value in element.items():
            local_name = _get_local_name(attribute)
            is_prose = local_name in _PROSE_ATTRIBUTES
            if (
                is_prose
                or local_name in _REFERENCE_ATTRIBUTES
                or local_name == _VALUE_ATTRIBUTES_BY_ELEMENT.get(name)
            ):
                yield Passage([TextNode(value, partial(element.set, attribute))], is_prose)
    for (_, name), nodes in paragraphs.items():
        yield Passage(nodes, name in _PROSE_ELEMENTS, name == "t")


def _blank_target(part: Any, relationship: Any, text: str = "") -> None:
    part.rels.add_relationship(relationship.reltype, _BLANK_TARGET, relationship.rId, True)


def _get_kind(relationship: Any) -> str:
    return relationship.reltype.rpartition("/")[2]


class WordDocument:
    """A .docx file whose strings can be replaced without changing its formatting."""

    def __init__(self, path: Path) -> None:
        """Open a document.

        path (Path): The .docx file.
        """
        self.path = path
        file = open_package(path, _DESCRIPTION)
        with convert_package_errors(path, _DESCRIPTION):
            self._package = Package.open(file)
            parts = [self._package.main_document_part] + [
                relationship.target_part
                for relationship in self._package.iter_rels()
                if not relationship.is_external and _get_kind(relationship) in _XML_PARTS
            ]
            self._roots = {
                part: part.element if isinstance(part, XmlPart) else parse_xml(part.blob)
                for part in parts
            }
        if "wordprocessingml.document" not in (content_type := parts[0].content_type):
            raise InputError(f"{path}: expected a .docx document, got the type {content_type}.")

    def find_passages(self) -> Iterator[Passage]:
        """Find the strings that can hold personal data, starting with the body.

        YIELDS (Passage): Each paragraph, property, descriptive attribute and link target.
        """
        for part, root in self._roots.items():
            yield from _find_passages(root, is_properties="properties" in part.content_type)
            for relationship in part.rels.values():
                if relationship.is_external and relationship.target_ref != _BLANK_TARGET:
                    set_text = partial(_blank_target, part, relationship)
                    yield Passage([TextNode(unquote(relationship.target_ref), set_text)], False)

    def get_paragraph_texts(self) -> list[str]:
        """Get the paragraphs of the body and its tables, then of headers, notes and comments.

        RETURNS (list[str]): The texts.
        """
        return [passage.text for passage in self.find_passages() if passage.is_paragraph]

    def remove_hidden_data(self, *, keep_images: bool) -> None:
        """Remove authors, local paths and hidden copies of the text.

        InputError is raised if a part may hold text that `find_passages` cannot reach.

        keep_images (bool): Whether images are accepted.
        """
        for source in [self._package, *self._roots]:
            for relationship in list(source.rels.values()):
                kind = _get_kind(relationship)
                if kind in _REMOVED_PARTS:
                    del source.rels[relationship.rId]
                elif relationship.is_external:
                    if kind != "hyperlink":
                        _blank_target(source, relationship)
                elif kind in ("image", "hdphoto"):
                    if not keep_images:
                        raise InputError(
                            f"{self.path} holds the image {relationship.target_ref}, whose text "
                            "cannot be redacted. Delete it, or check it and add --keep-images."
                        )
                elif kind not in _XML_PARTS and kind != "font":
                    raise InputError(
                        f"{self.path} holds {relationship.target_ref} (type {kind}), whose text "
                        "cannot be redacted. Delete that object in Word."
                    )
        for root in self._roots.values():
            for element in list(root.iter(etree.Element)):
                name = _get_local_name(element.tag)
                if name in _REMOVED_ELEMENTS or name in _CLEARED_PROPERTIES:
                    _remove_element(element)
                for attribute in element.attrib:
                    if _get_local_name(attribute) in _CLEARED_ATTRIBUTES:
                        element.set(attribute, "")

    def save(self, path: Path) -> None:
        """Write the document with its replaced strings.

        path (Path): The output file.
        """
        for part, root in self._roots.items():
            if not isinstance(part, XmlPart):
                # python-docx keeps the parts that it does not model as bytes, with no setter.
                part._blob = etree.tostring(root, encoding="UTF-8", standalone=True)
        with path.open("wb") as file:
            self._package.save(file)
