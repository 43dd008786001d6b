"""Segmentation of a tagged passage into words and phrases, each with its ranked lemmas."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from prox.text.pos import VERB
from wsd_blstm.text.lookup import LemmaLookup
from wsd_blstm.text.names import NameFilter
from wsd_blstm.text.phrases import PhraseMatch, find_phrases
from wsd_blstm.text.query import LemmaQuery
from wsd_blstm.text.weights import WeightedCandidates, rank_candidates
from wsd_blstm.text.words import Word, find_roots, join_words

# Below this weight, the senses of a phrase such as "look at" compete with those of "look".
_MIN_PHRASAL_VERB_WEIGHT = 3.0
# The prefixes of the tags of content words, from either tagger, and their minimum probability.
_CONTENT_TAGS = ("NN", "VB", "JJ", "RB", "RP", "CD", "DT", "PDT", "UH", "FW", "after_")
_STOP_WORD_THRESHOLD = 0.4
_OTHER_WORD_THRESHOLD = 0.02
_SEMI_AUXILIARIES = {"going", "used", "have", "has", "had", "got"}  # before "to"
_SYMBOL_OR_LETTER = regex.compile(r"(?V1)\W.*|[\p{L}--[\p{Han}\p{Hangul}]]")


class Segment(NamedTuple):
    """A word or phrase.

    Attributes:
        text: Its text on one line.
        words: Its consecutive words.
        candidates: Its lemmas. It is a target if it has any.
        is_name: Whether only the senses that are proper names apply.
        particles: The later words that belong to its first lemma, as "up" in "picked it up".
    """

    text: str
    words: Sequence[Word] = ()
    candidates: WeightedCandidates = []  # noqa: RUF012
    is_name: bool = False
    particles: Sequence[Word] = ()


class Segmenter:
    """Reads a passage from left to right, and takes the longest probable phrase at each word."""

    def __init__(self, lookup: LemmaLookup) -> None:
        self._lookup = lookup
        self._names = NameFilter(lookup)

    def split_segments(self, words: list[Word], query: LemmaQuery | None) -> Iterator[Segment]:
        """Yield segments that cover `words`.

        Args:
            words: The tagged words of one passage.
            query: If given, a word of its lemmas is a segment even inside a longer phrase, unless
                the query includes that phrase too.
        """
        self._names.mark_proper_words(words)
        phrases = find_phrases(words, self._lookup, query)
        particles: set[Word] = set()
        index = 0
        while index < len(words):
            word = words[index]
            if word.is_hyphen or word in particles:
                segment = Segment(word.text, [word])
            elif matches := phrases.get(index):
                segment = self._select_phrase(words, index, matches)
                particles.update(segment.particles)
            else:
                segment = self._select_word(words, index)
            yield segment
            index += len(segment.words)

    def _select_word(self, words: list[Word], index: int) -> Segment:
        word = words[index]
        candidates = self._lookup.find_candidates(word.form, word.text)
        is_name = False
        if candidates and not self._lookup.is_table:
            candidates, is_name = self._names.filter_candidates(words, index, index + 1, candidates)
            if _SYMBOL_OR_LETTER.fullmatch(word.form) or not (
                is_name or self._is_content(word, words[index + 1 : index + 3])
            ):
                candidates = []
        return Segment(word.text, [word], rank_candidates(word, candidates), is_name)

    def _select_phrase(self, words: list[Word], start: int, matches: list[PhraseMatch]) -> Segment:
        """Return the longest phrase that is probably one target, or else its first word."""
        for end in sorted({match.end for match in matches}, reverse=True):
            span = words[start:end]
            weights = {
                m.candidate: m.weight for m in matches if m.end == end and not m.is_separated
            }
            candidates = list(weights)
            is_name = False
            if not self._lookup.is_table:
                candidates, is_name = self._names.filter_candidates(words, start, end, candidates)
            min_verb_weight = (
                _MIN_PHRASAL_VERB_WEIGHT if span[-1].form in self._lookup.stop_words else 1
            )
            candidates = [
                candidate
                for candidate in candidates
                if is_name
                or weights[candidate] >= (min_verb_weight if candidate.pos == VERB else 1)
            ]
            if candidates:
                root = find_roots(span)[-1] if span[0].is_parsed else span[0]
                return Segment(join_words(span), span, rank_candidates(root, candidates), is_name)

        # The word's senses compete with those of the best phrasal verb that it begins.
        segment = self._select_word(words, start)
        verb_weights = [weight for candidate, weight in segment.candidates if candidate.pos == VERB]
        verbs = [match for match in matches if match.is_separated or match.candidate.pos == VERB]
        if not verbs or not (verb_weights or self._lookup.is_table):
            return segment
        match = max(verbs, key=lambda match: match.weight)
        phrase_weight = match.weight * max(verb_weights, default=1.0)
        if phrase_weight <= 1:
            segment.candidates.append((match.candidate, phrase_weight))
            return segment
        rescaled = [(candidate, weight / phrase_weight) for candidate, weight in segment.candidates]
        particles = words[match.end - 1 if match.is_separated else start + 1 : match.end]
        return segment._replace(candidates=[(match.candidate, 1.0), *rescaled], particles=particles)

    def _is_content(self, word: Word, following: list[Word]) -> bool:
        """Check that a word is not a function word or an auxiliary."""
        if word.form in _SEMI_AUXILIARIES and [other.tag for other in following] == ["TO", "VB"]:
            return False
        probability = word.get_tag_probability(_CONTENT_TAGS)
        if word.form in self._lookup.stop_words:
            return probability > _STOP_WORD_THRESHOLD and "aux" not in word.dependency
        return probability > _OTHER_WORD_THRESHOLD
