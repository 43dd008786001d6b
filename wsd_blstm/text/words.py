"""The tokens of running text, with the annotations that a tagger adds."""

from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise

import regex

from prox.text.normalization import TOKEN_PATTERN, normalize_lemma, normalize_spelling
from prox.text.phrase_matcher import CACHE_SIZE

WORD_PATTERN = regex.compile(
    r"(?:\p{L}\.){2,}|\b(?:mrs?|ms|dr|prof|st)\.|\d+(?:[.,:/]\d+)+"  # U.S., Mr., 3.14
    r"|(?:ca|wo|sha|ai)n['’]t\b"  # not split, because "ca" is not "can"
    r"|[a-z]+(?=n['’]t\b)|n['’]t\b|['’](?:s|re|ve|ll|d|m)\b"  # English clitics
    rf"|{TOKEN_PATTERN}|\S",
    regex.V1 | regex.IGNORECASE,
)
"""A lookup token, a group of them that a tagger treats as one word, or a punctuation mark."""

FUNCTION_TAG = "function"
"""The heuristic tagger's tag for a function word."""

_CLITIC_FORMS = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have"}
_PUNCTUATION = regex.compile(r"(?V1)[[\p{P}\p{S}]--_]")
_INNER_HYPHEN = regex.compile(r"(?<=\w)[-‐‑]\s*(?=\w)")  # noqa: RUF001


@dataclass(slots=True, eq=False)
class Word:
    """A token other than white space.

    Attributes:
        text: The token as written.
        form: The token's lookup key.
        start: Its start offset in the document.
        end: Its end offset in the document.
        is_hyphen: Whether it is a hyphen inside a compound.
        in_headline: Whether it is capitalized as part of a headline.
        starts_sentence: Whether it is the first word of a sentence or quotation.
        tag: Its most probable tag.
        tag_probabilities: The probability of each plausible tag, and 1 for `dependency`.
        is_parsed: Whether spaCy tagged it, rather than the heuristic tagger.
        dependency: The relation to its syntactic head, such as "aux" or "prt".
        head_offset: The index of its head minus its own index, or 0 if it has no head.
        is_proper: Whether it is part of a proper name.
    """

    text: str
    form: str
    start: int
    end: int
    is_hyphen: bool = False
    in_headline: bool = False
    starts_sentence: bool = False
    tag: str = FUNCTION_TAG
    tag_probabilities: dict[str, float] = field(default_factory=dict)
    is_parsed: bool = False
    dependency: str = ""
    head_offset: int = 0
    is_proper: bool = False

    @property
    def has_proper_case(self) -> bool:
        """Whether it has an initial capital that its position does not explain."""
        return self.text[0].isupper() and not (self.in_headline or self.starts_sentence)

    def get_tag_probability(self, prefixes: str | tuple[str, ...]) -> float:
        """Return the total probability of the tags that begin with one of `prefixes`."""
        return sum([p for tag, p in self.tag_probabilities.items() if tag.startswith(prefixes)])


@lru_cache(CACHE_SIZE)
def get_form(token: str) -> str:
    """Return the lookup key of a token. An English clitic such as "n't" gives its full word."""
    return _CLITIC_FORMS.get(token.lower()) or normalize_lemma(token)


def join_words(words: list[Word]) -> str:
    """Return the text of consecutive words, with one space wherever the document has any."""
    text = words[0].text
    for previous, word in pairwise(words):
        text += word.text if previous.end == word.start or previous.is_hyphen else " " + word.text
    return text


def find_roots(words: list[Word]) -> list[Word]:
    """Return the words of a phrase whose syntactic heads are outside it."""
    return [
        word
        for index, word in enumerate(words)
        if not (word.head_offset and 0 <= index + word.head_offset < len(words))
    ]


def matches_case(written: str, headword: str, stop_words: frozenset[str]) -> bool:
    """Check letter case: an abbreviation that could be a common word matches only capitals.

    That is a headword in capitals that has one or two letters, such as "MS", or whose lower-case
    form is a function word, such as "WHO". Any other headword matches in any case.
    """
    key = get_form(headword)
    is_ambiguous = headword.isupper() and (len(key) <= 2 or key in stop_words)
    return not is_ambiguous or written[: len(key)].isupper()


def matches_punctuation(written: str, headword: str) -> bool:
    """Check that the punctuation inside a written phrase is a hyphen, or is the headword's."""
    marks = _PUNCTUATION.findall(normalize_spelling(_INNER_HYPHEN.sub("", written)))
    return set(marks) <= set(normalize_spelling(headword))
