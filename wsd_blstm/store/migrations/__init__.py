"""Conversions of what earlier releases stored. No other package knows a format version."""
