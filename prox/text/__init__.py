"""Normalization, lookup tokenization, lemmatization and phrase matching."""
