"""Part-of-speech tagging and dependency parsing of English with spaCy."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import batched, repeat
from typing import TYPE_CHECKING, Any

import numpy as np
from threadpoolctl import ThreadpoolController

from wsd_blstm.text.passages import Passage
from wsd_blstm.text.words import Word

if TYPE_CHECKING:
    from spacy.language import Language

SPACY_MODEL = "en_core_web_sm"
_USED_COMPONENTS = {"tok2vec", "transformer", "tagger", "parser"}
_BATCH_SIZE = 16  # passages
_TEMPERATURE = 1.5  # the tagger is overconfident
_MIN_TAG_PROBABILITY = 0.005
_get_thread_controller = cache(ThreadpoolController)


@cache
def load_tagger() -> Language | None:
    """Load spaCy's tagger and parser, or return None if spaCy or its model is not installed."""
    try:
        import spacy
        from thinc.api import use_ops

        # NumPy's BLAS multiplies these matrices faster than spaCy's default, BLIS.
        with use_ops("numpy", use_blis=False):
            return spacy.load(
                SPACY_MODEL, exclude=["senter", "attribute_ruler", "lemmatizer", "ner"]
            )
    except ImportError, OSError:
        return None


def tag_passages(nlp: Language, passages: Iterable[Passage]) -> Iterator[list[Word]]:
    """Yield the tagged and parsed words of each passage.

    Args:
        nlp: An English pipeline with a tagger and a parser. Its other components are not run.
        passages: They are consumed in batches.
    """
    unused = set(nlp.pipe_names) - _USED_COMPONENTS
    for batch in batched(passages, _BATCH_SIZE, strict=False):
        # The matrices are small, so more BLAS threads would mostly wait for each other. One
        # thread also rounds the same way in every process.
        with _get_thread_controller().limit(limits=1):
            docs = nlp.pipe([passage.line for passage in batch], disable=unused)
            word_lists = list(map(_convert_doc, batch, docs, repeat(nlp.get_pipe("tagger"))))
        yield from word_lists


def _convert_doc(passage: Passage, doc: Any, tagger: Any) -> list[Word]:
    words = passage.create_words((token.idx, token.text) for token in doc)
    for word, token in zip(words, doc, strict=True):
        word.is_parsed = True
        word.tag = token.tag_
        word.dependency = token.dep_
        word.head_offset = token.head.i - token.i
        word.tag_probabilities[word.dependency] = 1.0
        if word.form == "s" and word.tag == "VBZ":
            word.form = "is"
    # A Doc has only the best tags, so the tagger's output layer is applied again.
    (logits,) = tagger.model.predict([doc])
    probabilities = tagger.model.ops.softmax(logits / _TEMPERATURE)
    labels = tagger.labels
    for index, label in np.argwhere(probabilities > _MIN_TAG_PROBABILITY).tolist():
        words[index].tag_probabilities[labels[label]] = probabilities.item(index, label)
    return words
