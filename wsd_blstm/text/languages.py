"""Detection of passages that are not in the dictionary's language."""

import warnings

import regex

from prox.text.languages.function_words import FUNCTION_WORDS, get_function_words
from wsd_blstm.text.lookup import LemmaLookup
from wsd_blstm.text.words import get_form

# Capitalized words are not evidence, because names occur in every language.
_LOWERCASE_WORD = regex.compile(r"(?V1)\b[\p{L}--\p{Lu}]{2,}\b")
# The evidence of each distinct word. It is positive for another language.
_FUNCTION_WORD_EVIDENCE = 2.0
_CONTENT_WORD_EVIDENCE = 0.5
_MIN_EVIDENCE = 6.0


class ForeignTextWarning(UserWarning):
    """A passage got no senses, because it is not in the dictionary's language."""


def is_foreign_text(line: str, lookup: LemmaLookup) -> bool:
    """Test a passage for strong evidence of a language other than the dictionary's.

    Unknown words are evidence, especially if they are function words of one other language. Known
    words are evidence against. The test needs the function words of the dictionary's language.

    Warns:
        ForeignTextWarning: If the result is true.
    """
    if lookup.lexicon.language not in FUNCTION_WORDS:
        return False
    forms = set(map(get_form, _LOWERCASE_WORD.findall(line[:1].lower() + line[1:])))
    content = forms - lookup.stop_words
    unknown = {
        form
        for form in content
        if not any(candidate.has_common_sense for candidate in lookup.find_candidates(form, form))
    }
    function_word_count = max(len(unknown & get_function_words(code)) for code in FUNCTION_WORDS)
    evidence = _FUNCTION_WORD_EVIDENCE * (function_word_count - len(forms - content))
    evidence += _CONTENT_WORD_EVIDENCE * (len(unknown) - len(content - unknown))
    if evidence < _MIN_EVIDENCE:
        return False
    warnings.warn(
        "Some text is not in the dictionary's language, and got no senses. Use a dictionary in "
        "the text's language, or pass --language to label all of it.",
        ForeignTextWarning,
        stacklevel=1,
    )
    return True
