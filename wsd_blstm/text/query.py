"""The lemmas to which a search for targets is restricted."""

from collections.abc import Iterable

from prox.io.errors import InputError
from prox.text.lemmatizer import Lemmatizer
from prox.text.normalization import parse_lemma, split_words


class LemmaQuery:
    """A set of lemmas. "bank" selects every part of speech, and "bank.n" only the noun.

    Raises:
        InputError: If `lemmas` is a single string.
    """

    def __init__(self, lemmas: Iterable[str], lemmatizer: Lemmatizer) -> None:
        if isinstance(lemmas, str):
            raise InputError("lemmas must be a list of strings, not one string.")
        self._get_variants = lemmatizer.get_variants
        self._lemmas = set(map(parse_lemma, lemmas))
        self._keys = {key for key, _ in self._lemmas}

    def includes_lemma(self, lemma: str) -> bool:
        """Check whether the query selects `lemma`, such as "bank.n"."""
        key, pos = parse_lemma(lemma)
        return bool({(key, pos), (key, "")} & self._lemmas) if pos else key in self._keys

    def includes_form(self, form: str) -> bool:
        """Check whether a normalized word can be a form of one of the lemmas."""
        return not self._keys.isdisjoint(self._get_variants(form))

    def may_occur_in(self, line: str) -> bool:
        """Check, without tagging, whether `line` has all the tokens of one of the lemmas."""
        tokens = set(split_words(f"{line} {line.replace('-', '')}"))  # "air-drop" has "airdrop"
        variants = set[str]().union(*map(self._get_variants, tokens))
        return any(variants.issuperset(split_words(key)) for key in self._keys)
