"""Matching of a fixed list of forms, such as those in a lexical sample's training data."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from prox.text.lemmatizer import Lemmatizer
from prox.text.normalization import parse_lemma
from prox.text.pos import OTHER, split_lemma
from wsd_blstm.text.query import LemmaQuery
from wsd_blstm.text.words import WORD_PATTERN, get_form, matches_case, matches_punctuation
from wsd_blstm.types import Instance


def collect_forms(instances: Iterable[Instance], lemmas: Iterable[str] = ()) -> dict[str, str]:
    """Map each normalized target and headword to its most frequent lemma.

    Args:
        instances: Training instances.
        lemmas: Further lemmas, such as a dictionary's.

    Returns:
        The mapping in sorted order, so that a saved model does not reveal the order of its text.
    """
    counts = Counter((get_form(instance.target), instance.lemma) for instance in instances)
    for lemma in [*(lemma for _, lemma in counts), *lemmas]:
        counts[parse_lemma(lemma)[0], lemma] += 0
    # The most frequent lemma of a form comes last, and replaces the others.
    forms = dict(pair for pair, _ in reversed(counts.most_common()))
    return dict(sorted(forms.items()))


class FormMatcher:
    """Finds known forms and their inflections in a text.

    Args:
        forms: The lemma of each normalized form, as `collect_forms` returns it.
        language: The code of the lemmatizer's language.
        tokenized: Whether white space alone separates tokens.
    """

    def __init__(self, forms: Mapping[str, str], language: str, tokenized: bool = False) -> None:
        self._forms = forms
        self._pattern = re.compile(r"\S+") if tokenized else WORD_PATTERN
        # No suffix rule applies to OTHER, so inflections come from simplemma alone.
        get_pos = dict.fromkeys(forms, OTHER).get
        self.lemmatizer = Lemmatizer(list(forms), get_pos, {}, language, use_simplemma=True)

    def find_lemma(self, word: str) -> str | None:
        """Return the lemma of a word or phrase, inflected or not, or None if it is unknown."""
        return self._forms.get(self.lemmatizer.get_lemmas(get_form(word))[0])

    def find_instances(self, text: str, query: LemmaQuery | None = None) -> Iterator[Instance]:
        """Yield the matches of all lemmas, or of those in `query`. The longest match wins."""
        tokens = list(self._pattern.finditer(text))
        forms = [get_form(token[0]) for token in tokens]
        word_forms = [form if form[:1].isalnum() else "" for form in forms]
        lemmatizer = self.lemmatizer
        matched_end = 0
        for index, token in enumerate(tokens):
            matches = lemmatizer.phrase_matcher.match_phrases(word_forms, index)
            matches += [(index + 1, key) for key in lemmatizer.get_lemmas(forms[index])]
            for end, key in sorted(matches, key=lambda match: -match[0]):
                lemma = self._forms.get(key)
                if index < matched_end or not lemma or (query and not query.includes_lemma(lemma)):
                    continue
                start = token.start()
                instance = Instance(str(start), lemma, text, start, tokens[end - 1].end())
                headword, _ = split_lemma(lemma)
                if matches_case(instance.target, headword, lemmatizer.stop_words) and (
                    end == index + 1 or matches_punctuation(instance.target, headword)
                ):
                    yield instance
                    matched_end = end
