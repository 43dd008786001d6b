"""Compare the two words adjacent to a target with those in each sense's examples.

"She ran into him" and "she runs a shop" differ in function words, which the graph omits.
"""

from collections.abc import Sequence
from functools import lru_cache

from prox.dictionary.lexicon import Lexicon
from prox.text.normalization import Tokens, locate_tokens, normalize_lemma

AdjacentWords = tuple[str, ...]
"""The normalized words before and after a target. Punctuation or the end of the text gives ""."""

Features = frozenset[tuple[str, str]]
"""(name, value) pairs: the word class and the lemma of both adjacent words."""

_CACHE_SIZE = 2**16


def find_adjacent_in_text(text: str, tokens: Tokens, span: range) -> AdjacentWords:
    """Return the words adjacent to the tokens at the positions `span` of `text`."""

    def get_word(boundary: int, index: int) -> str:
        is_inside = 0 < boundary < len(tokens.words)
        if is_inside and text[tokens.ends[boundary - 1] : tokens.starts[boundary]].isspace():
            return tokens.words[index]
        return ""

    return get_word(span.start, span.start - 1), get_word(span.stop, span.stop)


def find_adjacent_in_list(words: Sequence[str], position: int) -> AdjacentWords:
    """Return the words adjacent to `words[position]`, where punctuation is a word too."""
    return tuple(
        normalize_lemma(words[index])
        if 0 <= index < len(words) and words[index][:1].isalnum()
        else ""
        for index in (position - 1, position + 1)
    )


class ExampleMatcher:
    """Matches the features of a target's adjacent words against a lexicon's examples."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._get_features = lru_cache(_CACHE_SIZE)(self._extract_features)
        self._get_sense_features = lru_cache(_CACHE_SIZE)(self._extract_sense_features)

    def compute_similarities(self, words: AdjacentWords, rows: Sequence[int]) -> list[int]:
        """Count the features that `words` share with the examples of each sense in `rows`.

        One match is expected at random, and is subtracted. A sense without examples gets 0.
        """
        features = self._get_features(words)
        return [
            len(features & sense_features) - 1 if sense_features and words else 0
            for sense_features in map(self._get_sense_features, rows)
        ]

    def _extract_features(self, words: AdjacentWords) -> Features:
        lemmatizer = self._lexicon.lemmatizer
        features = set()
        for side, word in zip(("before", "after"), words, strict=False):
            features.add((f"class {side}", lemmatizer.get_word_class(word)))
            if word:
                features.add((f"lemma {side}", lemmatizer.get_lemmas(word)[-1]))
        return frozenset(features)

    def _extract_sense_features(self, row: int) -> Features:
        """Unite the features of every occurrence of the sense's synonyms in its examples."""
        lexicon = self._lexicon
        synset = int(lexicon.synset_index[row])
        examples = lexicon.get_examples(synset)
        features: Features = frozenset()
        if lexicon.has_pivot or not examples:  # A pivot's examples are in another language.
            return features
        lemmas = set(map(normalize_lemma, lexicon.get_synonyms(synset)))
        lemmas.add(lexicon.words[lexicon.word[row]])
        for example in examples:
            tokens = locate_tokens(example)
            for index, word in enumerate(tokens.words):
                if not lemmas.isdisjoint(lexicon.lemmatizer.get_lemmas(word)):
                    adjacent_words = find_adjacent_in_text(example, tokens, range(index, index + 1))
                    features |= self._get_features(adjacent_words)
        return features
