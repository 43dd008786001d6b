"""The parsed form of a dictionary, which every reader returns."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from prox.text.normalization import compose_accents
from prox.text.pos import parse_pos, split_lemma

_LEXICOGRAPHER_FILES = """
    adj.all adj.pert adv.all noun.Tops noun.act noun.animal noun.artifact noun.attribute noun.body
    noun.cognition noun.communication noun.event noun.feeling noun.food noun.group noun.location
    noun.motive noun.object noun.person noun.phenomenon noun.plant noun.possession noun.process
    noun.quantity noun.relation noun.shape noun.state noun.substance noun.time verb.body
    verb.change verb.cognition verb.communication verb.competition verb.consumption verb.contact
    verb.creation verb.emotion verb.motion verb.perception verb.possession verb.social verb.stative
    verb.weather adj.ppl
"""
SUPERSENSES = {f"{number:02}": name for number, name in enumerate(_LEXICOGRAPHER_FILES.split())}
"""The name of each WordNet lexicographer file by its number, which is a sense's `domain`."""

_STRAY_PUNCTUATION = ".,;: \u3002"


@dataclass(slots=True)
class Sense:
    """A numbered sense, with its sub-senses.

    Attributes:
        gloss: The definition.
        id: Unique among the lemma's senses. If empty, it is made from the lemma and the tag.
        subsenses: The senses of the next lower level.
        examples: Example sentences.
        synonyms: They count as words of the definition.
        count: The number of occurrences in a corpus, if the dictionary states it.
        domain: A subject field, such as "anatomy", or the number of a lexicographer file.
        synset: Senses with the same value share the first one's definition and relations.
        related: The synsets or sense ids that the dictionary links this sense to.
    """

    gloss: str = ""
    id: str = ""
    subsenses: Sequence[Sense] = ()
    examples: Sequence[str] = ()
    synonyms: Sequence[str] = ()
    count: int = 0
    domain: str = ""
    synset: str = ""
    related: Sequence[str] = ()


@dataclass(slots=True)
class Entry:
    """One homograph. Entries with the same lemma are numbered from 0, in order.

    Attributes:
        lemma: The headword, without a part-of-speech suffix.
        pos: A name that `parse_pos` accepts, or empty if the dictionary states none.
        senses: The top-level senses.
    """

    lemma: str
    pos: str
    senses: Sequence[Sense]

    def __post_init__(self) -> None:
        self.pos = self.pos and parse_pos(self.pos)


class Synset(NamedTuple):
    """What a wordnet states about a synset, besides its definition.

    Attributes:
        name: NLTK's name, such as "bank.n.01", or the id in a WN-LMF file.
        offset: The offset in Princeton's WordNet 3.0, such as "09213565-n", or empty.
        words: Its members, in their original order and letter case.
        is_instance: Whether it denotes an individual, such as Paris, rather than a class.
    """

    name: str = ""
    offset: str = ""
    words: Sequence[str] = ()
    is_instance: bool = False


@dataclass(frozen=True)
class Dictionary:
    """Entries, and the data that finds their lemmas in text.

    Attributes:
        entries: The homographs.
        inflections: The lemmas of each irregular form.
        language: A code such as "fr", which selects the lemmatizer and the function words.
        stop_words: Additional words to ignore in definitions and contexts.
        skipped: The number of articles or lines in the source that gave no entry.
        synsets: Keyed by the values of `Sense.synset`.
        pivot: A dictionary in another language that defines the synsets. Its words are nodes of
            the graph, but are not headwords.
    """

    entries: Sequence[Entry]
    inflections: Mapping[str, Sequence[str]] = field(default_factory=dict)
    language: str = "en"
    stop_words: Sequence[str] = ()
    skipped: int = 0
    synsets: Mapping[str, Synset] = field(default_factory=dict)
    pivot: Dictionary | None = None

    @classmethod
    def from_glosses(cls, glosses: Mapping[str, Mapping[str, str]], language: str = "en") -> Self:
        """Build a dictionary with one entry for each lemma and part of speech.

        A lemma in full-width letters or with stray punctuation joins its plain spelling, if
        `glosses` has that too. "no." and "no" stay separate if they use the same sense id.

        Args:
            glosses: `{lemma: {sense id: gloss}}`. A lemma may end in a part of speech: "bank.n".
            language: The language of the lemmas and glosses.
        """
        merged: dict[tuple[str, str], dict[str, str]] = defaultdict(dict)
        for lemma, senses in glosses.items():
            narrow = unicodedata.normalize("NFKC", lemma)
            stripped = narrow.strip(_STRAY_PUNCTUATION)
            is_variant = stripped in glosses and (
                stripped == narrow or glosses[stripped].keys().isdisjoint(senses)
            )
            key = split_lemma(compose_accents(stripped if is_variant else lemma))
            merged[key] |= {compose_accents(sense_id): senses[sense_id] for sense_id in senses}
        entries = [
            Entry(*key, [Sense(gloss, sense_id) for sense_id, gloss in senses.items()])
            for key, senses in merged.items()
        ]
        return cls(entries, language=language)


def group_senses(senses: Iterable[tuple[str, str, Sense]]) -> list[Entry]:
    """Group (lemma, part of speech, sense) triples into entries, keeping their order."""
    groups = defaultdict(list)
    for lemma, pos, sense in senses:
        groups[lemma, pos].append(sense)
    return [Entry(lemma, pos, group) for (lemma, pos), group in groups.items()]
