"""Scoring, data splits, significance tests and error analysis."""
