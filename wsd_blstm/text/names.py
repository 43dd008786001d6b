"""Which words are proper names, and whether the dictionary lists their referents.

WordNet lists a Sue, eight Smiths and a Charlotte, who are seldom the ones in a text.
"""

from functools import lru_cache

from prox.text.phrase_matcher import CACHE_SIZE
from wsd_blstm.text.lookup import LemmaCandidate, LemmaLookup
from wsd_blstm.text.words import FUNCTION_TAG, Word

_LANGUAGES_WITH_CAPITALIZED_NOUNS = ("de", "lb")
_DETERMINERS = {"the", "a", "an", "this", "that", "our", "its", "his", "her", "their"}
_LOCATIVE_PREPOSITIONS = {"in", "near", "to", "from"}
_MIN_COMMON_COUNT = 3  # the corpus count of a common word
_MIN_FAMILIAR_COUNT = 5  # the corpus count of a name that needs no other evidence
_MAX_ACRONYM_LENGTH = 3
# Thresholds on the tagger's probability of a proper noun.
_MID_SENTENCE_THRESHOLD = 0.3
_INITIAL_THRESHOLD = 0.5
_LOWERCASE_THRESHOLD = 0.9  # in mid-sentence, if the passage also has the word in lower case


class NameFilter:
    """Separates names from common words by letter case, tags and the dictionary's entries."""

    def __init__(self, lookup: LemmaLookup) -> None:
        self._lookup = lookup
        self._lexicon = lookup.lexicon
        self._is_forename = lru_cache(CACHE_SIZE)(self._check_forename)

    def mark_proper_words(self, words: list[Word]) -> None:
        """Set `is_proper` on the words of a passage."""
        if self._lexicon.language not in _LANGUAGES_WITH_CAPITALIZED_NOUNS:
            tokens = {word.text for word in words}
            for word in words:
                word.is_proper = word.text[0].isupper() and self._is_proper(word, tokens)

    def filter_candidates(
        self, words: list[Word], start: int, end: int, candidates: list[LemmaCandidate]
    ) -> tuple[list[LemmaCandidate], bool]:
        """Select the candidates that the word or phrase `words[start:end]` can have.

        Returns:
            The candidates, and whether the span is a name that the dictionary lists. Any other
            name has no candidates.
        """
        span = words[start:end]
        if not (span[0].is_proper or span[-1].is_proper):
            return self._exclude_names(span[0], candidates), False
        names = [candidate for candidate in candidates if candidate.name_rows]
        if names and any(word.text[0].isupper() for word in span[1:]):  # "New York"
            return names, True
        preceding = words[start - 1 : start]
        if any(word.is_proper for word in preceding + words[end : end + 1]):  # "Mr. Baker"
            return [], False
        if len(span) > 1:
            return candidates, False

        previous_form = preceding[0].form if preceding else ""
        has_common_sense = any(candidate.has_common_sense for candidate in candidates)
        if names and self._is_listed(names, previous_form, has_common_sense):
            return names, True
        is_description = has_common_sense and previous_form in _DETERMINERS  # "the Government"
        return candidates if is_description else [], False

    def _exclude_names(self, word: Word, candidates: list[LemmaCandidate]) -> list[LemmaCandidate]:
        """Filter the candidates of a common word: "more" is not Thomas; "english" is English."""
        if word.has_proper_case:
            return candidates
        return [candidate for candidate in candidates if candidate.has_common_sense] or [
            candidate
            for candidate in candidates
            if len(candidate.key) > _MAX_ACRONYM_LENGTH
            and (candidate.name_count or not self._lexicon.is_instance(candidate.name_rows[0]))
        ]

    def _is_proper(self, word: Word, tokens: set[str]) -> bool:
        """Decide whether a capitalized word is part of a name. `tokens` are its passage's."""
        probability = word.get_tag_probability("NNP")
        if word.has_proper_case:
            threshold = _LOWERCASE_THRESHOLD if word.form in tokens else _MID_SENTENCE_THRESHOLD
            return probability > threshold if word.is_parsed else word.tag != FUNCTION_TAG
        if word.form not in self._lookup.stop_words:
            candidates = self._lookup.find_candidates(word.form, word.text)
            count = sum(candidate.common_count for candidate in candidates)
            if count < _MIN_COMMON_COUNT and self._is_forename(word.form):
                return True
            if word.in_headline:
                return not any(candidate.has_common_sense for candidate in candidates)
        return probability > _INITIAL_THRESHOLD

    def _is_listed(
        self, names: list[LemmaCandidate], previous_form: str, has_common_sense: bool
    ) -> bool:
        """Decide whether a name of one word refers to one of the senses of `names`."""
        lexicon = self._lexicon
        rows = [row for name in names for row in name.name_rows]
        other_rows = [row for row in rows if not self._is_person(row)]
        other_count = int(lexicon.count[other_rows].sum())
        is_location = "noun.location" in map(lexicon.get_supersense, other_rows)
        if self._is_forename(names[0].key):
            return other_count >= _MIN_FAMILIAR_COUNT or (is_location and previous_form == "in")
        if other_count or (is_location and previous_form in _LOCATIVE_PREPOSITIONS):
            return True
        if has_common_sense:
            return any(name.name_count for name in names)
        return len(rows) - len(other_rows) < 2  # otherwise it could be any of several people

    def _check_forename(self, form: str) -> bool:
        """Check whether `form` begins the names of two people who are not known by it alone."""
        lexicon = self._lexicon
        people = {
            lexicon.synset_index.item(row)
            for phrase in self._lookup.lemmatizer.phrase_matcher.list_phrases(form)
            for row in filter(self._is_person, lexicon.find(phrase))
        }
        return len(people.difference(lexicon.synset_index[lexicon.find(form)])) > 1

    def _is_person(self, row: int) -> bool:
        return self._lexicon.is_instance(row) and self._lexicon.get_supersense(row) == "noun.person"
