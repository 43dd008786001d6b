import re
from pathlib import Path

import pytest

from tests.tiny import SAMPLE
from wsd_blstm import __version__
from wsd_blstm.commands.cli import parse_literal


def test_demo_disambiguates_with_both_methods(command):
    result = command("experiments.demo")
    assert result.status == 0
    pattern = r"river\.\n +BLSTM +bank .*edge of a river.*\n +Prox +bank .*beside a river"
    assert re.search(pattern, result.out)


def test_version_is_printed(command):
    assert command("wsd_blstm", "--version") == (0, f"wsd {__version__}\n", "")


@pytest.mark.parametrize(
    ("command_line", "message"),
    [
        ("experiments.se3 --dropword=1.5", "dropword must be"),
        ("experiments.se3 --epochs=0", "epochs must be"),
        ("experiments.se3", "EnglishLS.train\n    from https://"),
        ("experiments.ablations --grid=dropwrd=0,1", "Did you mean dropword?"),
        ("experiments.all_words --test_set=absent.xml", "gold.key.txt"),
        ("wsd_blstm train --model=m --train=absent.csv", "absent.csv: No such file"),
        (f"wsd_blstm train --model=m --train={SAMPLE} --glove=absent", "no such vector file"),
        (f"wsd_blstm train --model=m --train={SAMPLE} --network_args=x", "expected NAME=VALUE"),
        ("wsd_blstm predict --model=absent --text=x", "absent has no model.json"),
        ("wsd_blstm predict --model=m --text=x --language=fr", "keeps its own settings"),
        ("wsd_blstm predict --model=m --text=x --keep_columns=year", "needs a table"),
        (f"wsd_blstm predict --model=m --input={SAMPLE} --keep_columns=sense", "has that field"),
        (f"wsd_blstm summarize --input={SAMPLE} --by=year --output_dir=x", "no field 'year'"),
    ],
    ids=range(13),
)
def test_invalid_command_is_refused_before_any_output(command, command_line, message):
    result = command(*command_line.split())
    assert (result.status, result.out) == (1, "")
    assert message in result.err
    assert not list(Path().iterdir())


@pytest.mark.parametrize("command_line", ["experiments.se3", "wsd_blstm train"])
def test_help_lists_the_flags_without_importing_tensorflow(python, command_line):
    result = python("-X", "importtime", "-m", *command_line.split(), "--help")
    assert result.status == 0
    assert "--dropword" in result.out
    assert "--data_dir" in result.out
    assert "--logtostderr" not in result.out
    assert "tensorflow" not in result.err


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2", 2),
        ("1e-3", 0.001),
        ("true", True),
        ("None", None),
        ("relu", "relu"),
        ("[1,2]", [1, 2]),
    ],
)
def test_network_argument_is_parsed_as_a_literal(text, expected):
    assert repr(parse_literal(text)) == repr(expected)
