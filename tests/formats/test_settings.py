import pytest

from wsd_blstm import InputError
from wsd_blstm.formats.settings import read_settings


def test_names_and_values_may_be_spelled_as_people_type_them(tmp_path):
    path = tmp_path / "settings.json"
    path.write_text(
        '{"--Dropword": "0.2", "lstm-units": 8.0, "punctuation": "False", "cell": "GRU"}'
    )
    expected = {"dropword": 0.2, "lstm_units": 8, "punctuation": False, "cell": "gru"}
    assert read_settings(str(path)) == expected


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{"seed": 1, "Seed": 2}', "set twice"),
        ('{"seed": "x"}', "seed must be"),
        ("{\n,", "line 2"),
    ],
)
def test_invalid_settings_are_refused(tmp_path, text, message):
    (tmp_path / "settings.json").write_text(text)
    with pytest.raises(InputError, match=message):
        read_settings(str(tmp_path / "settings.json"))
