import json

import pytest

from tests.tiny import GLOSSES


@pytest.fixture
def predict(command):
    """`predict` with the table of glosses, unless another model is named. Returns its rows."""

    def run_predict(*flags):
        has_model = any(str(flag).startswith(("--model", "--dictionary")) for flag in flags)
        model_flags = [] if has_model else [f"--dictionary={GLOSSES}"]
        result = command("wsd_blstm", "predict", *model_flags, *flags)
        assert result.status == 0, result.err
        return [json.loads(line) for line in result.out.splitlines()]

    return run_predict
