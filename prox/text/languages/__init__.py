"""Language codes, function words and English inflection."""

from prox.text.languages.codes import resolve_language
from prox.text.languages.function_words import get_function_words

__all__ = ["get_function_words", "resolve_language"]
