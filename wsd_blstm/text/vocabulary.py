"""Convert instances to the arrays of word ids that the BLSTM and the SVM read."""

from array import array
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, chain, islice
from typing import Self
from weakref import WeakKeyDictionary

import numpy as np

from glove import Vectors
from prox.text.normalization import fold_case
from wsd_blstm.config import Config
from wsd_blstm.text.tokens import ChunkCache, Tokenizer, get_context_texts
from wsd_blstm.types import Document, Instance

PAD = 0
DROPPED = 1
RESERVED = ["<pad>", "<dropped>"]

type Inputs = dict[str, np.ndarray]
type Ids = array[int]


class Vocabulary:
    """The words that have an embedding.

    Args:
        words: The word of each id, starting with `RESERVED`.
        config: Gives the tokenizer's options and the window.
    """

    def __init__(self, words: Sequence[str], config: Config) -> None:
        self.words = list(words)
        self.config = config
        self.ids = {word: index for index, word in enumerate(words) if index >= len(RESERVED)}
        self.tokenizer = Tokenizer(config.punctuation, config.tokenized)
        self._chunk_cache = ChunkCache(self._encode_chunk)
        # Each document's ids, and the index in them at which each of its words starts.
        self._documents: WeakKeyDictionary[Document, tuple[Ids, Ids]] = WeakKeyDictionary()

    @classmethod
    def from_counts(
        cls, counts: Counter[str], config: Config, vectors: Vectors | None = None
    ) -> Self:
        """Build a vocabulary of the words in `counts`, and `config.extra_words` from `vectors`.

        The words are sorted, because their order of occurrence would reveal the training text.
        """
        extra_words = map(fold_case, islice(vectors.words if vectors else [], config.extra_words))
        return cls([*RESERVED, *sorted({*counts, *extra_words})], config)

    def encode(self, instances: Sequence[Instance]) -> Inputs:
        """Return the contexts of the targets, each of at most `config.window` known words.

        Returns:
            `left` and `right`: (instances, longest context) ids, from the farthest word to the
            target's neighbor, then `PAD`. With `config.target_word`, the target follows them.
        """
        pairs = list(map(self._encode_contexts, instances))
        contexts = [left for left, _ in pairs] + [right for _, right in pairs]
        if self.config.target_word:
            for instance, (left, right) in zip(instances, pairs, strict=True):
                target_id = next(iter(self._encode_text(instance.target)), DROPPED)
                left.append(target_id)
                right.append(target_id)
        lengths = np.fromiter(map(len, contexts), np.int32, len(contexts))
        ids = np.full((len(contexts), lengths.max(initial=1)), PAD, np.int32)
        is_word = np.arange(ids.shape[1]) < lengths[:, None]
        ids[is_word] = np.frombuffer(b"".join(contexts), np.int32)
        return {"left": ids[: len(instances)], "right": ids[len(instances) :]}

    def _encode_contexts(self, instance: Instance) -> tuple[Ids, Ids]:
        window = self.config.window
        document = instance.document
        if document is None or instance.text is not document.text:
            before, after = map(self._encode_text, get_context_texts(instance, window))
            return before[-window:], after[window - 1 :: -1]
        if document not in self._documents:
            words = list(map(self._encode_text, document.words))
            starts = array("i", accumulate(map(len, words), initial=0))
            self._documents[document] = array("i", b"".join(words)), starts
        ids, starts = self._documents[document]
        start, end = starts[instance.position : instance.position + 2]
        return ids[max(0, start - window) : start], ids[end : end + window][::-1]

    def _encode_text(self, text: str) -> Ids:
        return array("i", b"".join(self._chunk_cache.convert_text(text)))

    def _encode_chunk(self, chunk: str) -> bytes:
        """Return packed ids, because joining bytes is several times faster than joining lists."""
        ids = [self.ids.get(token, DROPPED) for token in self.tokenizer(chunk)]
        if not self.config.mark_unknown:
            ids = [word_id for word_id in ids if word_id != DROPPED]
        return array("i", ids).tobytes()


def count_words(instances: Sequence[Instance], config: Config) -> Counter[str]:
    """Count the tokens in the instances' distinct texts."""
    cache = ChunkCache(Tokenizer(config.punctuation, config.tokenized))

    def tokenize_text(text: str) -> list[str]:
        return list(chain.from_iterable(cache.convert_text(text)))

    counts: Counter[str] = Counter()
    for text in dict.fromkeys(instance.text for instance in instances):
        counts.update(tokenize_text(text))
    # A target's boundary can split a word, whose pieces then occur as context words.
    for instance in instances:
        before, after = get_context_texts(instance, config.window)
        if before[-1:].isalnum() or after[:1].isalnum():
            counts.update(tokenize_text(before)[-config.window :])
            counts.update(tokenize_text(after)[: config.window])
            counts.update(tokenize_text(instance.target))
    return counts
