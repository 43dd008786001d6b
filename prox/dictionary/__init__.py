"""Dictionaries: a reader parses files into a `Dictionary`, which is indexed as a `Lexicon`.

`sources.load_lexicon` runs both steps and caches the result.
"""
