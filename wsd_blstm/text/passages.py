"""The unit of tagging: a paragraph, or a chunk of a long one."""

from collections.abc import Iterable, Iterator

import regex

from wsd_blstm.text import layout
from wsd_blstm.text.words import Word, get_form

_MIN_CHUNK_SIZE = 3_000  # characters; spaCy's memory grows with a passage's length
# At least two words and nine characters in capitals. A shorter run may be two acronyms.
_UPPERCASE_RUN = regex.compile(
    r"(?<![\w.])\p{Lu}(?=[\p{Lu} ,;:'\d-]{7,}?\p{Lu}\b)\p{Lu}*+(?:[ ,;:'\d-]++\p{Lu}++(?!\w))++"
)
# A passage is in title case if it has this many long words, and all are capitalized.
_TITLE_WORD_COUNTS = range(3, 16)
_LONG_WORD = regex.compile(r"\b\p{L}{4,}")
_INNER_HYPHEN = regex.compile(r"(?<=[^\W_])-(?=[^\W_])")
_SENTENCE_OPENERS = frozenset('.!?…:"«(¿¡[—*•') | {"``", "--", "...", "'"}


class Passage:
    """The span `text[start:end]` of a document, prepared for a tagger.

    Attributes:
        unwrapped: The span on one line.
        line: The same with headlines in lower case, because a tagger takes their words for names.
    """

    def __init__(self, text: str, start: int, end: int) -> None:
        self._source = text, start, end
        self.unwrapped = layout.unwrap_lines(text[start:end])
        self.line = _lowercase_headlines(self.unwrapped)

    def create_words(self, tokens: Iterable[tuple[int, str]]) -> list[Word]:
        """Return an untagged word for each `(offset, token)` of a tokenization of `line`."""
        offsets = layout.list_visible_offsets(*self._source)
        words = []
        visible_count = 0
        starts_sentence = True
        for offset, token in tokens:
            written = self.unwrapped[offset : offset + len(token)]
            start = offsets[visible_count]
            visible_count += len(token)
            word = Word(written, get_form(token), start, offsets[visible_count - 1] + 1)
            word.is_hyphen = token == "-" and bool(_INNER_HYPHEN.match(self.line, offset))
            word.in_headline = written != token
            word.starts_sentence = starts_sentence
            words.append(word)
            starts_sentence = token in _SENTENCE_OPENERS or (
                starts_sentence and not token[0].isalpha()
            )
        return words


def split_passages(text: str) -> Iterator[Passage]:
    """Yield the passages of `text` that are not blank."""
    for offset, paragraph_end in layout.split_paragraphs(text):
        for start, end in layout.split_chunks(text[offset:paragraph_end], _MIN_CHUNK_SIZE):
            passage = Passage(text, offset + start, offset + end)
            if passage.line:
                yield passage


def _lowercase_headlines(line: str) -> str:
    lowercase = line.replace("İ", "I").lower()  # İ would become two characters
    long_words = _LONG_WORD.findall(line)
    if len(long_words) in _TITLE_WORD_COUNTS and all(word[0].isupper() for word in long_words):
        return lowercase
    return _UPPERCASE_RUN.sub(lambda run: lowercase[run.start() : run.end()], line)
