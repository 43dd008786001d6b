"""The BLSTM's tokenizer (section 4.1). It lower-cases text in any script, and tags numbers."""

from collections.abc import Callable, Iterator

import regex

from prox.text.normalization import fold_case
from wsd_blstm.types import Instance

NUMBER = "<number>"
# A window reads at most this many characters per token, so a target's cost has an upper bound.
CHARACTERS_PER_TOKEN = 100
MAX_CACHED_CHUNKS = 200_000

_NUMERAL = regex.compile(r"\d+(?:[.,:/]\d+)*(?!\w)")
_TOKEN = regex.compile(
    rf"""(?V1xi) {_NUMERAL.pattern}
    | [\p{{Han}}\p{{Hiragana}}]  # written without spaces, so each character is a token
    | [a-z]+(?=n['’]t\b) | n['’]t\b | ['’](?:s|re|ve|ll|d|m)\b  # English clitics, as in GloVe
    | [\w--[\p{{Han}}\p{{Hiragana}}]]+
    | [^\w\s\p{{Cf}}]
    """
)
_NON_SPACE = regex.compile(r"\S+")
_WORD_CHARACTER = regex.compile(r"\w")


class Tokenizer:
    """Splits text into lower-case tokens, and replaces each numeral with `<number>`.

    Args:
        punctuation: Whether punctuation marks are kept as tokens.
        tokenized: Whether the text is already tokenized, and is split only at white space.
    """

    def __init__(self, punctuation: bool = True, tokenized: bool = False) -> None:
        self.punctuation = punctuation
        self._pattern = _NON_SPACE if tokenized else _TOKEN

    def __call__(self, text: str) -> list[str]:
        """Return the tokens of `text`."""
        text = fold_case(text)
        if text.isascii() and text.isalpha():
            return [text]
        return [
            NUMBER if _NUMERAL.fullmatch(token) else token
            for token in self._pattern.findall(text)
            if self.punctuation or _WORD_CHARACTER.search(token)
        ]

    def find_spans(self, text: str) -> Iterator[tuple[int, int]]:
        """Yield the character offsets of each token in `text`, including punctuation."""
        return (match.span() for match in self._pattern.finditer(text))

    split = staticmethod(_TOKEN.findall)
    """Return every token of a text as it is written, including numerals and punctuation."""


class ChunkCache[T](dict[str, T]):
    """Memoizes a function of a chunk, which is a run of characters between white space.

    Args:
        convert: The function, such as a `Tokenizer`.
    """

    def __init__(self, convert: Callable[[str], T]) -> None:
        self.convert = convert

    def __missing__(self, chunk: str) -> T:
        if len(self) >= MAX_CACHED_CHUNKS:
            self.clear()
        self[chunk] = result = self.convert(chunk)
        return result

    def convert_text(self, text: str) -> Iterator[T]:
        """Yield the function's result for each chunk of `text`."""
        return map(self.__getitem__, text.split())


def get_context_texts(instance: Instance, window: int) -> tuple[str, str]:
    """Return the text before the target and after it, each long enough for `window` tokens."""
    length = window * CHARACTERS_PER_TOKEN
    before = instance.text[max(0, instance.start - length) : instance.start]
    return before, instance.text[instance.end : instance.end + length]
