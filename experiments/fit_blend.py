"""Fit the ensemble's weights. An alias of `python -m experiments.fitting.ensemble_weights`."""

import runpy

if __name__ == "__main__":
    runpy.run_module("experiments.fitting.ensemble_weights", run_name="__main__", alter_sys=True)
