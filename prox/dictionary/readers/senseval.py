"""The dictionaries of Senseval-3's English lexical sample and Senseval-2's Spanish one."""

import html
import re
from pathlib import Path

from prox.dictionary.model import Dictionary, Sense, group_senses
from prox.dictionary.readers.common import parse_lines, read_content, split_examples
from prox.io.errors import InputError
from prox.io.tables import decode_lines, normalize_label, open_source
from prox.text.pos import split_lemma

SPANISH_HEADER = "# SENSEVAL DICTIONARY"

# The file has no root element and has bare quotes in its attributes, so no XML parser reads it.
_ELEMENT = re.compile(r"""<!--.*?-->|<(lexelt|sense)\s([^<]*["'])\s*/?>([^<]*)|<sense\b""", re.S)
_ATTRIBUTE = re.compile(r"""([\w:-]+)\s*=\s*(["'])(.*?)\2(?=\s+[\w:-]+\s*=\s*["']|$)""", re.S)
_DECLARED_ENCODING = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
_SPANISH_POS = {"N": "n", "V": "v", "A": "a"}


def read_senseval(path: Path, encoding: str) -> Dictionary:
    """Read one entry for each `<lexelt>`, with the task's sense ids."""
    with open_source(path) as file:
        text = "".join(decode_lines(file, str(path), _detect_encoding(path, encoding)))
    senses = []
    lemma = pos = ""
    for element in _ELEMENT.finditer(text):
        tag, attribute_text, content = element.groups("")
        attributes = {
            name: _decode_entities(value) for name, _, value in _ATTRIBUTE.findall(attribute_text)
        }
        if tag == "lexelt" and attributes.get("item"):
            lemma, pos = split_lemma(attributes["item"])
        elif tag == "sense" and lemma and attributes.get("id"):
            gloss = attributes.get("gloss") or _decode_entities(content)
            if gloss.startswith("(") and gloss.endswith(")"):  # WordNet 1.7's notation
                gloss = gloss[1:-1]
            gloss, examples = split_examples(gloss)
            synonyms = [word for word in attributes.get("synset", "").split() if word != lemma]
            sense = Sense(gloss, attributes["id"], examples=examples, synonyms=synonyms)
            senses.append((lemma, pos, sense))
        elif not element[0].startswith("<!--"):
            line_number = text.count("\n", 0, element.start()) + 1
            raise InputError(
                f'{path}, line {line_number}: expected <lexelt item="LEMMA.POS">, '
                'then <sense id="..." gloss="..."/>.'
            )
    return Dictionary(group_senses(senses))


def read_spanish_senseval(path: Path, encoding: str) -> Dictionary:
    """Read lines of the form `lemma#tag#sense#definition: example; example#SIN:synonyms#...`."""
    senses = parse_lines(
        path, _parse_spanish_line, "lemma#tag#sense#gloss", _detect_encoding(path, encoding)
    )
    return Dictionary(group_senses(senses), language="es")


def _parse_spanish_line(line: str) -> tuple[str, str, Sense] | None:
    if line.startswith("#"):
        return None
    lemma, tag, sense_id, text, synonyms = map(normalize_label, [*line.split("#"), ""][:5])
    gloss, _, examples = text.partition(":")
    sense = Sense(
        gloss,
        sense_id,
        examples=_split_list(examples, ";"),
        synonyms=_split_list(synonyms.removeprefix("SIN:").replace("?", ""), ","),
    )
    return lemma, _SPANISH_POS.get(tag[:1], ""), sense


def _detect_encoding(path: Path, encoding: str) -> str:
    """Return the declared encoding. Senseval's files declare none, and are in Latin-1."""
    content = read_content(path)
    if declaration := _DECLARED_ENCODING.match(content):
        return declaration[1].decode()
    is_utf8 = content.decode(errors="ignore").encode() == content
    return "latin-1" if encoding == "utf-8" and not is_utf8 else encoding


def _decode_entities(text: str) -> str:
    return normalize_label(html.unescape(text))


def _split_list(text: str, separator: str) -> list[str]:
    return [item.strip() for item in text.split(separator) if item.strip()]
