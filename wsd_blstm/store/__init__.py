"""Saved models, checkpoints and run folders."""
