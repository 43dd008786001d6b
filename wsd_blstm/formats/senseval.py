"""The Senseval lexical-sample format: <lexelt>, <instance>, <answer>, <context> and <head>."""

import re

from prox.io.errors import InputError
from wsd_blstm.formats.markup import Element, get_attribute
from wsd_blstm.types import Instance

# The British National Corpus's layout tags, such as [/p], and its undeclared entities.
_BNC_MARKUP = re.compile(r"\[/?\w+\]|&\w+;")
_TARGET_MARKER = "\0"  # XML text cannot contain it.


def parse_instance(element: Element, location: str) -> Instance:
    """Convert an <instance> element. Of several <head> elements, the first is the target.

    Raises:
        InputError: If the id, the lexelt, the context or the target is missing.
    """
    lexelt = next(element.iterancestors("{*}lexelt"), element)
    lemma = get_attribute(lexelt, "item")
    id_ = get_attribute(element, "id")
    contexts = element.findall(".//{*}context")
    if not id_ or not lemma or len(contexts) != 1:
        raise InputError(
            f"{location}: an <instance> needs an id, exactly one <context>, "
            'and a <lexelt item="..."> around it.'
        )
    head = contexts[0].find(".//{*}head")
    if head is None or not (target := " ".join("".join(head.itertext()).split())):
        raise InputError(f"{location}: {id_} has no target. Mark it as <head>word</head>.")

    text = _get_text(contexts[0], head)
    if get_attribute(element, "docsrc").lower().startswith("bnc"):
        text = _BNC_MARKUP.sub(" ", text)
    before, after = text.strip().split(_TARGET_MARKER)
    if after[:1].isalnum():  # Senseval-2 often lacks the space after </head>.
        after = " " + after
    senses = (get_attribute(answer, "senseid") for answer in element.iterfind("{*}answer"))
    end = len(before) + len(target)
    return Instance(
        id_, lemma, before + target + after, len(before), end, tuple(filter(None, senses))
    )


def _get_text(element: Element, head: Element) -> str:
    """Return the text of `element` with `_TARGET_MARKER` for `head`. Other tags separate words."""
    segments = [element.text or ""]
    for child in element:
        segments.append(_TARGET_MARKER if child is head else f" {_get_text(child, head)} ")
        segments.append(child.tail or "")
    return "".join(segments)
