"""Lemmatization against a dictionary."""

from collections.abc import Callable, Collection, Mapping, Sequence
from functools import lru_cache

from prox.text.languages import english, get_function_words
from prox.text.normalization import normalize_lemma, split_words
from prox.text.phrase_matcher import CACHE_SIZE, PhraseMatcher
from prox.text.pos import NOUN, PARTS_OF_SPEECH, VERB

MAX_PHRASE_LENGTH = 4
"""The number of tokens in the longest phrase that counts as a content word."""


class Lemmatizer:
    """Finds every lemma that a form can have. It uses no tagger, so it chooses none of them.

    English uses the dictionary's irregular forms and suffix rules, like WordNet's Morphy. Other
    languages use simplemma. In a language that simplemma lacks, a form is its own lemma.

    Args:
        words: The dictionary's normalized words, including every phrase that is a headword.
        get_pos: Returns the parts of speech of a headword, such as "nv", and a false value for
            any other word.
        inflections: The lemmas of each irregular form.
        language: A code from `resolve_language`.
        stop_words: The dictionary's stop words. The language's function words are added.
        use_simplemma: Whether English also uses simplemma, for a dictionary that lists no
            irregular forms.
    """

    def __init__(
        self,
        words: Sequence[str],
        get_pos: Callable[[str], str | None],
        inflections: Mapping[str, Sequence[str]],
        language: str,
        stop_words: Collection[str] = (),
        *,
        use_simplemma: bool = False,
    ) -> None:
        self._words = words
        self._get_pos = get_pos
        self._inflections = inflections
        self._language = language
        self._use_simplemma = use_simplemma
        self.stop_words = get_function_words(language).union(stop_words)
        self.get_lemmas = lru_cache(CACHE_SIZE)(self._compute_lemmas)
        self.get_variants = lru_cache(CACHE_SIZE)(self._compute_variants)
        self.phrase_matcher = PhraseMatcher(words, self.get_variants)

    def adapt_to_table(self) -> Lemmatizer:
        """Return a lemmatizer for finding the few words of a table in running text.

        It uses simplemma for irregular forms. It does not take a headword without a part of speech
        for an adjective, so "banker" is not a form of "bank".
        """

        def get_pos(word: str) -> str:
            return (self._get_pos(word) or "").replace(PARTS_OF_SPEECH, NOUN + VERB)

        return Lemmatizer(
            self._words,
            get_pos,
            self._inflections,
            self._language,
            self.stop_words,
            use_simplemma=True,
        )

    def find_content_lemmas(self, tokens: Sequence[str]) -> list[tuple[int, str]]:
        """Return `(token index, lemma)` for the content words and phrases of normalized tokens."""
        matches = []
        continuations: Mapping[str, list[str]] = {}
        for index, token in enumerate(tokens):
            if continuations and not continuations.keys().isdisjoint(self.get_variants(token)):
                window = tokens[index - 1 : index - 1 + MAX_PHRASE_LENGTH]
                matches += [(index - 1, phrase) for phrase in self.find_content_phrases(window)]
            for lemma in self.get_content_lemmas(token):
                matches.append((index, lemma))
            continuations = self.phrase_matcher.get_continuations(token)
        return matches

    def get_content_lemmas(self, token: str) -> tuple[str, ...]:
        """Return the lemmas of `token`, or none if it is a stop word or a number."""
        return () if token in self.stop_words or token.isdigit() else self.get_lemmas(token)

    def find_content_phrases(self, tokens: Sequence[str]) -> list[str]:
        """Return the phrases that begin at `tokens[0]`, except those of stop words only."""
        return [
            phrase
            for end, phrase in self.phrase_matcher.match_phrases(tokens)
            if not self.stop_words.issuperset(tokens[:end])
        ]

    def get_word_class(self, token: str) -> str:
        """Return a coarse class: "<opener>", "<content>", a function word's lemma, or ""."""
        if self._language == "en" and token in english.NOUN_PHRASE_OPENERS:
            return "<opener>"
        if token in self.stop_words:
            return self.get_lemmas(token)[-1]
        return "<content>" if token else ""

    def _compute_lemmas(self, form: str) -> tuple[str, ...]:
        """Return the headwords of a normalized word or phrase, or else its base form alone."""
        candidates = [form, *self._inflections.get(form, ())]
        base_form = form
        if " " in form:
            tokens = split_words(form)
            matches = self.phrase_matcher.match_phrases(tokens) if tokens else []
            candidates += [phrase for end, phrase in matches if end == len(tokens)]
        elif self._language == "en":
            candidates += english.apply_suffix_rules(form, self._get_pos)
            if self._use_simplemma:
                candidates.append(_run_simplemma(form, "en"))
        else:
            base_form = _run_simplemma(form, self._language)
            candidates.append(base_form)
        return tuple(dict.fromkeys(filter(self._get_pos, candidates))) or (base_form,)

    def _compute_variants(self, token: str) -> tuple[str, ...]:
        """Return the forms that `token` can have in a phrase: itself and its lemmas."""
        lemmas = self.get_lemmas(token)
        if self._use_simplemma:  # a table may list "give up" without "give"
            lemmas += (_run_simplemma(token, self._language),)
        return tuple(dict.fromkeys((token, *lemmas)))


def _run_simplemma(form: str, language: str) -> str:
    import simplemma  # slow to import
    from simplemma.strategies.dictionaries.dictionary_factory import SUPPORTED_LANGUAGES

    if not form or language not in SUPPORTED_LANGUAGES:
        return form
    return normalize_lemma(simplemma.lemmatize(form, language))
