"""One script per table or question. Run them as `python -m experiments.NAME`."""
