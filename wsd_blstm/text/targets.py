"""The search of running text for the words and phrases that a model can disambiguate."""

import warnings
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import tee
from typing import TYPE_CHECKING, Literal

from prox.dictionary.lexicon import Lexicon
from prox.text.normalization import normalize_lemma, parse_lemma
from wsd_blstm.text import heuristic_tagging, tagging
from wsd_blstm.text.forms import FormMatcher
from wsd_blstm.text.languages import is_foreign_text
from wsd_blstm.text.layout import Span
from wsd_blstm.text.lookup import LemmaLookup
from wsd_blstm.text.passages import Passage, split_passages
from wsd_blstm.text.query import LemmaQuery
from wsd_blstm.text.segmentation import Segment, Segmenter
from wsd_blstm.text.words import WORD_PATTERN, Word
from wsd_blstm.types import Document, Instance

if TYPE_CHECKING:
    from spacy.language import Language

_MIN_LEMMA_WEIGHT = 0.02  # relative to the most probable lemma


class NoTaggerWarning(UserWarning):
    """English text was labelled without spaCy's model."""


class TargetFinder:
    """Finds the targets in running text.

    Args:
        mode: "forms" finds the keys of `forms` and their inflections. "table" finds every entry
            of `lexicon`. "full" finds the content words and phrases of `lexicon`, and skips
            function words and the names that it does not list.
        language: The text's language code.
        lexicon: The dictionary, for modes "table" and "full".
        forms: The result of `forms.collect_forms`, for mode "forms".
        tokenized: Whether white space alone separates tokens, in mode "forms".
        skip_foreign_text: Whether mode "full" skips passages in another language.
    """

    def __init__(
        self,
        mode: Literal["forms", "table", "full"],
        language: str,
        *,
        lexicon: Lexicon | None = None,
        forms: Mapping[str, str] | None = None,
        tokenized: bool = False,
        skip_foreign_text: bool = False,
    ) -> None:
        self.mode = mode
        self._language = language
        self._lexicon = lexicon
        self._form_matcher = FormMatcher(forms or {}, language, tokenized)
        self._skip_foreign_text = skip_foreign_text and mode == "full"

    def find_targets(
        self,
        texts: Iterable[str],
        lemmas: Iterable[str] | None = None,
        nlp: Language | None = None,
    ) -> Iterator[list[Instance]]:
        """Find the targets of each text.

        Args:
            texts: Documents, whose lines may be wrapped in any way. They are consumed lazily.
            lemmas: If given, only these lemmas are targets, even inside a phrase. Only the
                passages that contain one are tagged, and the others are context.
            nlp: The spaCy pipeline that tags English. The default is `tagging.load_tagger()`.

        Yields:
            The instances of each text, in order.

        Raises:
            InputError: If `lemmas` is a single string.
        """
        index = self._form_matcher if self.mode == "forms" else self._lookup
        query = None if lemmas is None else LemmaQuery(lemmas, index.lemmatizer)
        if self.mode == "forms":
            yield from (list(self._form_matcher.find_instances(text, query)) for text in texts)
            return
        # The tagger reads ahead, so that one batch holds the passages of several documents.
        documents, lookahead = tee((text, list(self._plan_passages(text, query))) for text in texts)
        tagged = self._tag_passages(
            (passage for _, plan in lookahead for passage, is_tagged in plan if is_tagged), nlp
        )
        for text, plan in documents:
            segments: list[Segment] = []
            for passage, is_tagged in plan:
                if is_tagged:
                    segments += self._segmenter.split_segments(next(tagged), query)
                else:
                    segments += map(Segment, WORD_PATTERN.findall(passage.unwrapped))
            yield list(_create_instances(text, segments, query))

    def find_lemma(self, word: str) -> str | None:
        """Return the lemma of a word or phrase, inflected or not, or None if it is unknown."""
        lemma = self._form_matcher.find_lemma(word)
        if lemma or self.mode == "forms":
            return lemma
        candidates = self._lookup.find_candidates(normalize_lemma(word), word)
        return candidates[0].headword if candidates else None

    @cached_property
    def _lookup(self) -> LemmaLookup:
        assert self._lexicon, 'modes "table" and "full" require a lexicon'
        return LemmaLookup(self._lexicon, is_table=self.mode == "table")

    @cached_property
    def _segmenter(self) -> Segmenter:
        return Segmenter(self._lookup)

    def _plan_passages(self, text: str, query: LemmaQuery | None) -> Iterator[tuple[Passage, bool]]:
        """Yield each passage that is not foreign, and whether it may contain a target."""
        for passage in split_passages(text):
            if query and not query.may_occur_in(passage.line):
                yield passage, False
            elif not (self._skip_foreign_text and is_foreign_text(passage.line, self._lookup)):
                yield passage, True

    def _tag_passages(
        self, passages: Iterable[Passage], nlp: Language | None
    ) -> Iterator[list[Word]]:
        """Tag with spaCy if possible. Nothing is loaded until the first passage is requested."""
        if self.mode == "full" and self._language == "en":
            if nlp := nlp or tagging.load_tagger():
                yield from tagging.tag_passages(nlp, passages)
                return
            warnings.warn(
                "Without spaCy's model, parts of speech and names are guessed, which is less "
                'accurate. In the clone, run: pip install ".[tagger]" && '
                f"python -m spacy download {tagging.SPACY_MODEL}",
                NoTaggerWarning,
                stacklevel=1,
            )
        for passage in passages:
            yield heuristic_tagging.tag_passage(passage, self._language, self._lookup.stop_words)


def _create_instances(
    text: str, segments: list[Segment], query: LemmaQuery | None
) -> Iterator[Instance]:
    """Yield an instance for each target. All of the segments are its context."""
    document = Document(
        [segment.text for segment in segments],
        [
            segment.candidates[0][0].headword if segment.candidates else segment.text.lower()
            for segment in segments
        ],
    )
    for position, (_, words, candidates, is_name, particles) in enumerate(segments):
        lemmas = [
            (candidate.lemma, weight)
            for candidate, weight in candidates
            if weight >= _MIN_LEMMA_WEIGHT and (not query or query.includes_lemma(candidate.lemma))
        ]
        if lemmas and lemmas[0][1] == 1:  # the query includes the most probable lemma
            span = words[0].start, words[-1].end
            yield Instance(
                str(span[0]),
                lemmas[0][0],
                text,
                *span,
                document=document,
                position=position,
                lemma_alternatives=tuple(lemmas[1:]),
                is_name=is_name,
                spans=(span, (particles[0].start, particles[-1].end)) if particles else (),
            )


def find_lemma_spans(text: str, lemma: str, language: str) -> list[Span]:
    """Return the offsets of the forms of one lemma in a text that is known to contain it.

    An abbreviation such as "OR" matches in lower case only if the text lacks it in capitals.
    """
    if parse_lemma(lemma)[0].upper() not in text:
        lemma = lemma.lower()
    instances = _get_lemma_matcher(lemma, language).find_instances(text)
    return [(instance.start, instance.end) for instance in instances]


@lru_cache(64)
def _get_lemma_matcher(lemma: str, language: str) -> FormMatcher:
    return FormMatcher({parse_lemma(lemma)[0]: lemma}, language)
