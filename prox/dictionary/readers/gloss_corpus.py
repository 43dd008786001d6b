"""The Princeton WordNet Gloss Corpus: sense tags in WordNet 3.0's definitions and examples.

In its XML, a `<wf>` is a word and a `<cf>` is a word of one or more collocations, which its `coll`
attribute lists. A `<wf>`, or a collocation's `<glob>`, has one `<id>` child for each sense tag.
"""

import re
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from lxml import etree

from prox.dictionary.indexing import pause_garbage_collection
from prox.dictionary.lexicon import Lexicon
from prox.dictionary.readers.wordnet import POS_BY_KEY_TYPE
from prox.io import cache
from prox.io.arrays import Arrays, pack_json, unpack_json
from prox.io.columns import Integers
from prox.io.errors import InputError
from prox.io.source_hash import hash_modules
from prox.io.tables import open_source

_IGNORED_KEY = "purposefully_ignored%0:00:00::"
# The corpus writes "%3" for satellite adjectives, which are the keys that have a head word.
_SATELLITE_TYPE = re.compile(r"%3(?=:\d+:\d+:[^:])")


class TaggedWord(NamedTuple):
    """A word or collocation with its sense tags.

    Attributes:
        id: Unique in the corpus, such as "n00001740_wf4".
        synset: The synset whose gloss contains it, such as "n00001740".
        synset_key: A sense key of that synset.
        text: The definition or example that contains it, as tokens joined by spaces.
        is_example: Whether `text` is an example.
        spans: The start and end of each of its tokens in `text`.
        senses: Its sense keys, as WordNet 3.0 spells them.
        is_manual: Whether a person assigned the tags, rather than a program.
    """

    id: str
    synset: str
    synset_key: str
    text: str
    is_example: bool
    spans: tuple[tuple[int, int], ...]
    senses: tuple[str, ...]
    is_manual: bool

    @property
    def lemma(self) -> str:
        """The lemma of the first sense key, such as "take_up"."""
        return self.senses[0].partition("%")[0]

    @property
    def pos(self) -> str:
        """The part of speech of the first sense key."""
        return POS_BY_KEY_TYPE[self.senses[0].partition("%")[2][0]]

    @property
    def is_held_out(self) -> bool:
        """Whether its synset is in the fixed fifth that is reserved for choosing settings."""
        return zlib.crc32(self.synset.encode()) % 5 == 0


def read_gloss_corpus(paths: Iterable[Path]) -> Iterator[TaggedWord]:
    """Yield the tagged words of files of the corpus, in order. Each file is parsed once and cached.

    Raises:
        InputError: A file is missing or is not well-formed XML.
    """
    for path in paths:
        try:
            version = hash_modules(__name__) + cache.hash_large_file(path)
            name = f"Gloss Corpus {path.resolve()}"
            arrays = cache.load_or_build(name, version, partial(_parse_file, path))
        except (OSError, etree.XMLSyntaxError) as error:
            raise InputError(f"Cannot read {path} as a file of the Gloss Corpus: {error}") from None
        with pause_garbage_collection():
            words = [
                TaggedWord._make(
                    [word_id, *section, tuple(map(tuple, spans)), tuple(keys), is_manual]
                )
                for section, records in unpack_json(arrays["sections"])
                for word_id, spans, keys, is_manual in records
            ]
        yield from words


def read_gloss_links(paths: Iterable[Path], lexicon: Lexicon) -> Integers:
    """Return (glossed synset, tagged synset) for each tag, as indices into `lexicon`.

    Tags are matched by sense key. Those that `lexicon` lacks are omitted, and so are links from
    a synset to itself.

    Returns:
        An array of shape (link count, 2). A link is repeated if its tag is.

    Raises:
        InputError: A file is invalid, or `lexicon` has none of the sense keys.
    """
    index_by_key = dict(zip(lexicon.given_ids, lexicon.synset_index.tolist(), strict=True))
    links = [
        (source, target)
        for word in read_gloss_corpus(paths)
        if (source := index_by_key.get(word.synset_key)) is not None
        for key in word.senses
        if (target := index_by_key.get(key, source)) != source
    ]
    if not links:
        raise InputError("The Gloss Corpus needs a dictionary with WordNet's sense keys.")
    return np.array(links, np.int32)


@pause_garbage_collection()
def _parse_file(path: Path) -> Arrays:
    sections = []
    with open_source(path) as file:
        for _, synset in etree.iterparse(file, tag="synset", resolve_entities=False):
            key = _SATELLITE_TYPE.sub("%5", synset.findtext("keys/sk", ""))
            for section in synset.iter("def", "ex"):
                text, records = _parse_section(section)
                sections.append([[synset.get("id"), key, text, section.tag == "ex"], records])
            synset.clear()
    return {"sections": pack_json(sections)}


def _parse_section(section: etree._Element) -> tuple[str, list[Any]]:
    """Return a definition's or example's text, and (id, spans, keys, is_manual) for its tags."""
    text = ""
    collocation_spans = defaultdict(list)
    records = []
    for token in section.iter("wf", "cf"):
        word = ((token[-1].tail if len(token) else token.text) or "").strip()
        span = len(text), len(text) + len(word)
        text += word + " "
        if token.tag == "cf":
            for name in token.get("coll", "").split(","):
                collocation_spans[name].append(span)
        if not len(token):
            continue
        for element in token, *token.iterchildren("glob"):
            keys = [tag.get("sk", _IGNORED_KEY) for tag in element.iterchildren("id")]
            if keys := [_SATELLITE_TYPE.sub("%5", key) for key in keys if key != _IGNORED_KEY]:
                # A collocation's list of spans grows as its later tokens are read.
                spans = [span] if element is token else collocation_spans[element.get("coll", "")]
                records.append((element.get("id"), spans, keys, element.get("tag") == "man"))
    return text.removesuffix("; ").rstrip(), records
