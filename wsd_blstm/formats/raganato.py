"""The all-words format of Raganato et al. (2017): <text>, <sentence>, <wf> and <instance>."""

import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from sys import intern

from prox.io.errors import InputError
from wsd_blstm.formats.keys import Key
from wsd_blstm.formats.markup import Element, get_attribute
from wsd_blstm.types import Document, Instance, NumberedInstances

MAX_DOCUMENT_WORDS = 20_000
"""A longer <text> is split after a sentence, so that memory stays bounded."""

# Universal, Penn Treebank and one-letter tags. A group's name is the lemma's suffix.
_POS_TAG = re.compile(
    r"(?i)(?P<n>N|NOUN|PROPN|N[NP]P?S?)|(?P<v>V|VERB|AUX|MD|V[BHV][DGNPZ]?)"
    r"|(?P<a>[AJS]|ADJ|ADJECTIVE|JJ[RS]?)|(?P<r>R|ADV|ADVERB|W?RB[RS]?)"
)


def parse_sentences(sentences: Iterable[Element], name: str, key: Key) -> NumberedInstances:
    """Yield each <instance> with its line number, its senses in `key`, and a lemma like `bank.n`.

    Raises:
        InputError: If an <instance> lacks its id, its lemma or its word.
    """
    for _, group in groupby(sentences, lambda element: list(element.iterancestors("{*}text"))):
        while targets := _parse_document(group, name, key):
            yield from targets


def _parse_document(
    sentences: Iterator[Element], name: str, key: Key
) -> list[tuple[int, Instance]]:
    """Consume sentences until the document has a target and `MAX_DOCUMENT_WORDS` words."""
    words: list[str] = []
    lemmas: list[str] = []
    document = Document(words, lemmas)
    targets = []
    for sentence in sentences:
        tokens = list(sentence.iter("{*}wf", "{*}instance"))
        forms = [intern(_get_text(token).strip()) for token in tokens]
        text = " ".join(forms)
        start = 0
        for token, form in zip(tokens, forms, strict=True):
            lemma = get_attribute(token, "lemma")
            end = start + len(form)
            if token.tag.endswith("instance"):
                id_ = get_attribute(token, "id")
                if not (id_ and lemma and form):
                    raise InputError(
                        f"{name}, line {token.sourceline}: "
                        "an <instance> needs an id, a lemma and a word."
                    )
                tag = _POS_TAG.fullmatch(get_attribute(token, "pos"))
                lexelt = intern(f"{lemma}.{tag.lastgroup}") if tag else lemma
                instance = Instance(
                    id_, lexelt, text, start, end, key.get(id_, ()), document, len(words)
                )
                targets.append((token.sourceline, instance))
            words.append(form)
            lemmas.append(intern(lemma or form))
            start = end + 1
        if targets and len(words) >= MAX_DOCUMENT_WORDS:
            break
    return targets


def _get_text(token: Element) -> str:
    return "".join(token.itertext()) if len(token) else token.text or ""
