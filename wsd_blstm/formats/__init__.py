"""Readers and writers of corpora, keys, tables and predictions."""
