"""Matching of a dictionary's phrases against a sequence of tokens."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from itertools import filterfalse

from prox.text.normalization import UNSPACED_CHARACTER, split_words

CACHE_SIZE = 2**19
"""The number of distinct tokens for which a lookup is cached."""


class PhraseMatcher:
    """Finds headwords of several tokens, such as "credit card" or "银行".

    A phrase may be inflected at either end, as in "took off" and "river banks".

    Args:
        words: The normalized words and phrases of a dictionary.
        get_variants: Returns a token and its lemmas.
    """

    def __init__(self, words: Sequence[str], get_variants: Callable[[str], Sequence[str]]) -> None:
        self._words = words
        self._get_variants = get_variants
        self.get_continuations = lru_cache(CACHE_SIZE)(self._index_continuations)

    def match_phrases(self, tokens: Sequence[str], start: int = 0) -> list[tuple[int, str]]:
        """Find the phrases that begin at `tokens[start]`.

        Args:
            tokens: Normalized tokens. A match skips empty strings.
            start: The index of the first token.

        Returns:
            `(end, phrase)` for each phrase that matches `tokens[start:end]`, shortest first.
        """
        continuations = self.get_continuations(tokens[start])
        matches = []
        middle = ""
        for index in range(start + 1, len(tokens)) if continuations else ():
            if not (token := tokens[index]):
                continue
            for variant in self._get_variants(token):
                for phrase in continuations.get(middle + variant, ()):
                    matches.append((index + 1, phrase))
            if middle + token not in continuations:
                break
            middle += token + " "
        return matches

    def list_phrases(self, prefix: str) -> list[str]:
        """Return the phrases that begin with the tokens of `prefix`, with spaces between tokens."""
        keys = self._keys_by_first_token.get(prefix.partition(" ")[0], [])
        return [key for key in keys if key.startswith(prefix + " ")] if " " in prefix else keys

    def _index_continuations(self, token: str) -> dict[str, list[str]]:
        """Map the tokens after `token` to the phrases that they complete, if any."""
        continuations: dict[str, list[str]] = {}
        for variant in self._get_variants(token):
            for key in self.list_phrases(variant):
                suffix = key[len(variant) + 1 :]
                continuations.setdefault(suffix, []).append(self._unspaced_words.get(key, key))
                while suffix := suffix.rpartition(" ")[0]:
                    continuations.setdefault(suffix, [])
        return continuations

    @cached_property
    def _unspaced_words(self) -> dict[str, str]:
        """The words in scripts without spaces, keyed by their space-separated tokens."""
        words = filter(UNSPACED_CHARACTER.search, filterfalse(str.isascii, self._words))
        return {" ".join(split_words(word)): word for word in words}

    @cached_property
    def _keys_by_first_token(self) -> dict[str, list[str]]:
        keys = defaultdict(list)
        for key in (*self._words, *self._unspaced_words):
            if " " in key:
                keys[key.partition(" ")[0]].append(key)
        return keys
