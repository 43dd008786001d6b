"""Stream elements from corpus XML, which is seldom well-formed.

The Senseval-3 files have no root element, the Basque file has a control character, and most use
entities that only a DTD declares. No DTD is read, and the parser never sees an entity: those that
stand for a few characters are replaced here, and any other declaration is refused.
"""

import re
from collections.abc import Collection, Iterator
from html import unescape
from html.entities import html5

from lxml import etree

from prox.io.errors import InputError
from prox.io.tables import normalize_label
from prox.io.tables.source import (
    MAX_RECORD_LENGTH,
    InputFile,
    is_unicode,
    open_decoder,
)

type Element = etree._Element

MAX_ENTITY_LENGTH = 16

_BLOCK_SIZE = 1 << 18
_BNC_ENTITIES = {"bquo;": "“", "equo;": "”", "rehy;": "-", "ins;": "″", "ft;": "′"}  # noqa: RUF001
_XML_START = re.compile(r"\s*<(?:[?!]|[A-Za-z_][\w:.-]*[\s>/])")
# A declaration that is readable as ASCII is not in UTF-16, whatever it says.
_DECLARED_ENCODING = re.compile(r"""\s*<\?xml[^<>]*encoding\s*=\s*["'](?!(?i:utf))([\w.:-]+)""")
_QUOTED = r"""(?:"[^"]*+"|'[^']*+')"""
_ENTITY_OR_COMMENT = re.compile(
    rf"(?s)<!--.*?(?:-->|\Z)|<!(ENTITY)(?:\s+(\w{{1,32}})\s+({_QUOTED})\s*>)?"
)
# An entity's value may have character references, but no other entity.
_ENTITY_VALUE = re.compile(
    rf"""["'](?:[^&]|&#x[\da-fA-F]{{1,5}};|&#\d{{1,6}};){{,{MAX_ENTITY_LENGTH}}}["']"""
)
_DEFECT = re.compile(
    rf"""(?xs) < (?: !\[CDATA\[.*?(?:\]\]>|\Z) | !--.*?(?:-->|\Z)
        | (?P<declaration> \?xml\s[^<>]*+> | !ENTITY
            | !DOCTYPE [^<>\[]*+ (?:\[ (?:<!--.*?(?:-->|\Z) | {_QUOTED} | [^\]])*+ \]?\s*+)? >? )
        | (?P<upper_case_tag> /?[a-z]*+[A-Z][\w:.-]*+ )
        | (?P<less_than> (?![a-z_/!?]) ) )
    | & (?!amp;|lt;|gt;|quot;|apos;)
        (?: (?P<control> \#(?:x0*1?[\da-fA-F]|0*[12]?\d|0*3[01]); ) | (?P<entity> \w{{1,32}}; )
        | (?!\#\w{{1,8}};) )
    """
)
_CONTROL_CHARACTER = re.compile("[\x01-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
_COMPLETE_RECORDS = re.compile(r"(?is).*</(?:\w+:)?(?:instance|sentence)\s*>")


def is_xml(file: InputFile) -> bool:
    """Return whether `file` starts with a tag. Senseval's files and pipes have no suffix."""
    return bool(_XML_START.match(file.peek_text()))


def iterate_elements(file: InputFile, tags: Collection[str]) -> Iterator[Element]:
    """Yield each outermost element that has one of `tags`, and then free it.

    Args:
        file: An open file. An encoding that it declares takes precedence.
        tags: Lower-case tag names, which match in any namespace and letter case.

    Raises:
        InputError: If the XML cannot be decoded or repaired.
    """
    parser = etree.XMLPullParser(
        ["start", "end"],
        tag=["{*}" + tag for tag in tags],
        resolve_entities=False,
        remove_comments=True,
        remove_pis=True,
        collect_ids=False,
    )
    entities = html5 | _BNC_ENTITIES
    depth = 0
    try:
        parser.feed(b"<file>")
        for line_number, block in _read_blocks(file):
            parser.feed(_repair_block(block, entities, file.name, line_number).encode())
            for event, element in parser.read_events():
                depth += 1 if event == "start" else -1
                if not depth:
                    yield element
                    element.clear(keep_tail=True)
                    parent = element.getparent()
                    del parent[: parent.index(element)]
        parser.feed(b"</file>")
        parser.close()
    except etree.XMLSyntaxError as error:
        cause = re.sub(r", line \d+, column \d+$", "", error.msg).strip()
        raise InputError(
            f"{file.name}, line {error.lineno}: bad XML ({cause}). "
            "Check that the file is complete, and that < in text is &lt;."
        ) from None


def get_attribute(element: Element, name: str) -> str:
    """Return the normalized value of an attribute whose name has any letter case, or ""."""
    value = element.get(name) or next(
        (value for key, value in element.items() if key.lower() == name), ""
    )
    return value.strip() if value.isascii() else normalize_label(value)


def _repair_block(block: str, entities: dict[str, str], name: str, line_number: int) -> str:
    """Return well-formed text with the same line numbers. Add declarations to `entities`."""

    def declare_entities(doctype: re.Match[str]) -> None:
        for match in _ENTITY_OR_COMMENT.finditer(block, *doctype.span()):
            if match[2] and _ENTITY_VALUE.fullmatch(match[3]):
                entities[match[2] + ";"] = unescape(match[3][1:-1])
            elif match[1]:
                raise InputError(
                    f"{name}, line {line_number + block.count('\n', 0, match.start())}: entity "
                    f"declarations are refused unless they stand for at most {MAX_ENTITY_LENGTH} "
                    "plain characters. Write the text itself."
                )

    def repair_defect(defect: re.Match[str]) -> str:
        text = defect[0]
        match defect.lastgroup:
            case "declaration":
                declare_entities(defect)
                return "\n" * text.count("\n")
            case "upper_case_tag":
                return text.lower()
            case "less_than":
                return "&lt;"
            case "control":
                return " "
            case "entity" if text[1:] in entities:
                return "".join(f"&#{max(32, ord(character))};" for character in entities[text[1:]])
        return "&amp;" + text[1:] if text[0] == "&" else text

    return _DEFECT.sub(repair_defect, _CONTROL_CHARACTER.sub(" ", block))


def _read_blocks(file: InputFile) -> Iterator[tuple[int, str]]:
    """Yield blocks of text that end after an instance or sentence, with their line numbers."""
    declaration = _DECLARED_ENCODING.match(file._replace(encoding="utf-8").peek_text())
    stream = open_decoder(file.stream, declaration[1] if declaration else file.encoding)
    line_number = 1
    pending = ""
    try:
        while block := stream.read(_BLOCK_SIZE):
            pending += block
            if "\0" in block or not is_unicode(block):
                line_number += re.split("[\0\ud800-\udfff]", pending)[0].count("\n")
                raise UnicodeError
            if complete := _COMPLETE_RECORDS.match(pending):
                yield line_number, complete[0]
                line_number += complete[0].count("\n")
                pending = pending[complete.end() :]
            if len(pending) > MAX_RECORD_LENGTH:
                raise InputError(
                    f"{file.name}, line {line_number}: no instance ends within "
                    f"{MAX_RECORD_LENGTH:,} characters. Shorten it."
                )
    except UnicodeError:
        raise InputError(
            f"{file.name}, line {line_number}: not {stream.encoding} text. Save it as UTF-8, or "
            'declare its encoding on the first line: <?xml version="1.0" encoding="iso-8859-1"?>'
        ) from None
    yield line_number, pending
