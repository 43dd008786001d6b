"""The command that regenerates the finder's weights."""

import json

from wsd_blstm.text import weights


def test_fitted_features_are_those_of_the_shipped_weights(python, nlp, tmp_path):
    shipped = weights.WEIGHTS_PATH.read_bytes()
    result = python("-m", "experiments.fitting.text_weights", "--smoke_test", "--output_dir=.")
    assert result.status == 0, result.err
    fitted = json.loads((tmp_path / "weights.json").read_bytes())
    assert fitted["NN:base:n"] > 0
    assert fitted.keys() & json.loads(shipped).keys()
    assert weights.WEIGHTS_PATH.read_bytes() == shipped
