"""The dictionary's phrases in a tagged passage, classified by their syntax."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from prox.text.pos import ADJECTIVE, ADVERB, NOUN, VERB
from wsd_blstm.text.lookup import LemmaCandidate, LemmaLookup
from wsd_blstm.text.query import LemmaQuery
from wsd_blstm.text.weights import compute_weight, extract_phrase_features
from wsd_blstm.text.words import Word, find_roots, get_form, join_words, matches_punctuation

CERTAIN = "certain"
"""The type of a phrase that is always one target. The other types have fitted weights."""

_CERTAIN_WEIGHT = 100.0
_MAX_PARTICLE_DISTANCE = 12
_VERB_TYPES = {"prt": "verb_particle", "advmod": "verb_adverb"}


class PhraseMatch(NamedTuple):
    """A phrase in a passage.

    Attributes:
        start: The index of its first word.
        end: The index after its last word.
        candidate: Its lemma.
        phrase_type: `CERTAIN`, or a syntactic type.
        is_separated: Whether it is only the first and the last word, as in "picked it up".
    """

    start: int
    end: int
    candidate: LemmaCandidate
    phrase_type: str
    is_separated: bool = False

    @property
    def weight(self) -> float:
        """P(the phrase is one target) / P(its words are separate targets)."""
        if self.phrase_type == CERTAIN:
            return _CERTAIN_WEIGHT
        return compute_weight(extract_phrase_features(self.phrase_type, self.candidate))


def find_phrases(
    words: list[Word], lookup: LemmaLookup, query: LemmaQuery | None = None
) -> dict[int, list[PhraseMatch]]:
    """Return the phrases of a passage by the index of their first word. They may overlap.

    A phrase that is not in `query` is omitted if it would hide a common word that is.
    """
    phrases = defaultdict(list)
    for match_phrases in (_match_contiguous, _match_closed_compounds, _match_separated):
        for match in match_phrases(words, lookup):
            span = words[match.start : match.start + 1 if match.is_separated else match.end]
            if (
                not query
                or query.includes_lemma(match.candidate.lemma)
                or not any(query.includes_form(word.form) and not word.is_proper for word in span)
            ):
                phrases[match.start].append(match)
    return phrases


def _match_contiguous(words: list[Word], lookup: LemmaLookup) -> Iterator[PhraseMatch]:
    forms = [word.form if word.form[:1].isalnum() else "" for word in words]
    for start in range(len(words)):
        for end, key in lookup.match_phrases(forms, start):
            span = words[start:end]
            written = join_words(span)
            # Only nouns and hyphenated compounds inflect at the end: "river banks", "baby-sat".
            may_have_any_pos = key.endswith(span[-1].form) or span[-2].is_hyphen
            for candidate in lookup.select_candidates(key, written):
                if (may_have_any_pos or candidate.pos in (NOUN, "")) and matches_punctuation(
                    written, candidate.headword
                ):
                    yield PhraseMatch(
                        start, end, candidate, _classify_phrase(span, candidate, lookup)
                    )


def _match_closed_compounds(words: list[Word], lookup: LemmaLookup) -> Iterator[PhraseMatch]:
    """Match "air-drop" as "airdrop", "per cent" as "percent", and words broken at a line end."""
    for start, word in enumerate(words[1:]):
        if word.is_hyphen or word.form == "cent":
            end = start + (3 if word.is_hyphen else 2)
            written = words[start].text + words[end - 1].text
            if (word.is_hyphen and written.isalpha()) or written.lower() == "percent":
                for candidate in lookup.find_candidates(get_form(written), written):
                    yield PhraseMatch(start, end, candidate, CERTAIN)


def _match_separated(words: list[Word], lookup: LemmaLookup) -> Iterator[PhraseMatch]:
    """Match a verb and a later particle that depends on it, as in "picked the parcel up"."""
    head_indices = {index + word.head_offset for index, word in enumerate(words)}
    for index, word in enumerate(words):
        # The parser takes the particle of "put it on" for a preposition without an object.
        is_bare_preposition = word.dependency == "prep" and index not in head_indices
        verb_type = _VERB_TYPES.get("prt" if is_bare_preposition else word.dependency)
        if verb_type and 1 < -word.head_offset < _MAX_PARTICLE_DISTANCE:
            start = index + word.head_offset
            phrase_type = CERTAIN if lookup.is_table else verb_type
            for _, key in lookup.match_phrases([words[start].form, word.form]):
                for candidate in lookup.select_candidates(key, key):
                    if candidate.pos in (VERB, ""):
                        yield PhraseMatch(start, index + 1, candidate, phrase_type, True)


def _classify_phrase(words: list[Word], candidate: LemmaCandidate, lookup: LemmaLookup) -> str:
    """Return the type of a contiguous phrase. It is "mismatched" if the tags contradict it."""
    first, *_, last = words
    is_one_word = " " not in candidate.key or all(word.is_hyphen for word in words[1::2])
    if lookup.is_table or is_one_word:
        return CERTAIN
    if lookup.lexicon.language != "en":
        return "mismatched" if {first.form, last.form} & lookup.stop_words else CERTAIN

    roots = find_roots(words)
    if first.is_parsed and len(roots) > 1 and candidate.pos != NOUN:
        return "mismatched" if candidate.pos == VERB else "two_constituents"  # "a few", "as well"
    if candidate.pos == VERB:
        return _VERB_TYPES.get(last.dependency, "verb_complement")
    is_incomplete = last.tag in ("IN", "TO") if first.is_parsed else last.form in lookup.stop_words
    if candidate.pos == ADVERB and not (is_incomplete and first.is_parsed):
        return "prepositional" if first.tag == "IN" else "adverb"
    if is_incomplete or (candidate.pos == NOUN and first.form in ("a", "the")):
        return "mismatched"
    if candidate.pos == ADJECTIVE:
        return "adjective"
    if first.is_parsed:
        return "noun_compound" if roots[-1].tag.startswith("NN") else "mismatched"
    return "mismatched" if first.form in lookup.stop_words else "noun_compound"
