"""The commands of `python -m wsd_blstm`. Each has `define_flags` and `main`."""
