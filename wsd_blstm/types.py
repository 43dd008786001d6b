"""The records that flow through a model: instances in, predictions out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import accumulate
from typing import Any, NamedTuple, Self

Ranking = list[tuple[str, float]]
"""Senses with their probabilities, best first. It is empty if the lemma is unknown."""

type Spans = tuple[tuple[int, int], ...]
"""Pairs of start and end offsets."""

UNKNOWN_LEMMA = "unknown lemma"


@dataclass(frozen=True, eq=False)
class Document:
    """Running text as a corpus or a tagger split it. A phrase that is one target is one word."""

    words: Sequence[str]
    lemmas: Sequence[str]

    @cached_property
    def text(self) -> str:
        return " ".join(self.words)

    @cached_property
    def starts(self) -> list[int]:
        """The offset of each word in `text`, and of a word that would follow the last."""
        return [0, *accumulate(len(word) + 1 for word in self.words)]


@dataclass(frozen=True, slots=True)
class Instance:
    """One occurrence of a word to disambiguate: the *target* `text[start:end]`.

    Attributes:
        id: Identifies it in answer files and keys.
        lemma: Its dictionary form, with an optional part of speech: "bank" or "bank.n".
        text: The context, including the target.
        start: The character offset of the target.
        end: The offset after its last character.
        senses: The gold senses, if they are known.
        document: The running text that it is part of, if any.
        position: Its index in `document.words`.
        lemma_alternatives: Other possible lemmas, each with its weight relative to `lemma`.
        is_name: Restricts it to the senses that the dictionary lists as names.
        spans: The (start, end) of each piece of a discontinuous phrase, else empty.
        columns: Input columns to copy to the output.
    """

    id: str
    lemma: str
    text: str
    start: int
    end: int
    senses: tuple[str, ...] = ()
    document: Document | None = field(default=None, compare=False, repr=False)
    position: int = field(default=0, compare=False, repr=False)
    lemma_alternatives: tuple[tuple[str, float], ...] = field(default=(), compare=False, repr=False)
    is_name: bool = field(default=False, compare=False, repr=False)
    spans: Spans = field(default=(), compare=False, repr=False)
    columns: Mapping[str, Any] | None = field(default=None, compare=False, repr=False)

    @property
    def target(self) -> str:
        return self.text[self.start : self.end]

    def in_document(self) -> Self:
        """Return the same occurrence with its entire document as `text`."""
        if self.document is None:
            return self
        start, next_start = self.document.starts[self.position : self.position + 2]
        return replace(self, text=self.document.text, start=start, end=next_start - 1)


type NumberedInstances = Iterator[tuple[int, Instance]]
"""The instances of a file, each after its line number."""


class SensePrediction(NamedTuple):
    """A candidate sense with its probability. `row` is its row in the lexicon, or -1."""

    sense: str
    probability: float
    lemma: str
    row: int = -1
    gloss: str | None = None


class Cue(NamedTuple):
    """A context word. `effect` is how far the best sense's probability falls without it."""

    word: str
    start: int
    end: int
    effect: float


class _TupleFields(NamedTuple):
    word: str
    start: int
    end: int
    lemma: str
    sense: Any
    probability: float | None
    gloss: str | None
    ranking: Ranking
    cues: list[Cue]


class Occurrence(_TupleFields):
    """The prediction for one target. Like `os.stat_result`, it is a tuple with extra attributes.

    It unpacks into the first nine, from `word` to `cues`.

    Attributes:
        word: The target as it is written.
        start: Its character offset.
        end: The offset after its last character.
        lemma: The lemma of the best sense.
        sense: The best sense. It is None if the lemma is unknown or the model abstained.
        probability: That of the best sense, or None if the lemma is unknown.
        gloss: The dictionary's definition of `sense`.
        ranking: Every candidate as (sense, probability), best first.
        cues: The context words that most support the best sense, if they were requested.
        alternatives: The candidates other than `sense`, best first, with their glosses.
        synset: WordNet's synset as NLTK names it, such as "bank.n.01".
        offset: Its Princeton offset, such as "09213565-n".
        supersense: Its lexicographer file, such as "noun.object".
        backoff: What a trained model used for a lemma that only its dictionary has.
        has_evidence: False if there were several candidates and only priors ranked them.
        abstained: Whether `probability` is below the requested minimum.
        spans: The (start, end) of each piece of a discontinuous phrase, else empty.
    """

    alternatives: Sequence[SensePrediction] = ()
    synset: str | None = None
    offset: str | None = None
    supersense: str | None = None
    backoff: str | None = None
    has_evidence: bool = False
    abstained: bool = False
    spans: Spans = ()

    def _replace(self, **changes: Any) -> Self:
        """Return a copy with new values for any attributes."""
        values = self._asdict() | vars(self) | changes
        copy = type(self)(*map(values.pop, self._fields))
        vars(copy).update(values)
        return copy

    def shift(self, distance: int) -> Self:
        """Return a copy with `distance` added to every character offset."""
        return self._replace(
            start=self.start + distance,
            end=self.end + distance,
            spans=tuple((start + distance, end + distance) for start, end in self.spans),
            cues=[
                cue._replace(start=cue.start + distance, end=cue.end + distance)
                for cue in self.cues
            ],
        )

    def to_dict(self) -> dict[str, Any]:
        """Return the JSON row that `predict` writes, without `id`. Empty fields are omitted."""
        row = {
            "lemma": self.lemma,
            "sense": self.sense,
            "probability": self.probability and round(self.probability, 6),
            "word": self.word,
            "start": self.start,
            "end": self.end,
            "has_evidence": self.has_evidence,
        }
        if not self.ranking:
            row["error"] = UNKNOWN_LEMMA
        for name in ("gloss", "synset", "offset", "supersense", "backoff", "abstained", "spans"):
            if value := getattr(self, name):
                row[name] = value
        row["alternatives"] = alternatives = []
        for sense, probability, lemma, _, _ in self.alternatives:
            alternatives.append({"sense": sense, "probability": round(probability, 6)})
            if lemma != self.lemma:
                alternatives[-1]["lemma"] = lemma
        if self.cues:
            row["cues"] = [cue._asdict() for cue in self.cues]
        return row
