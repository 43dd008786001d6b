"""Directories expand to their input files."""

import subprocess
import sys

import pytest

from wsd_blstm import InputError
from wsd_blstm.formats.directories import TABLE_SUFFIXES, TEXT_SUFFIXES, list_files


def test_directory_expands_to_sorted_visible_files(tmp_path):
    (tmp_path / "sub").mkdir()
    expected = [tmp_path / name for name in ("a.CSV", "b.conllu", "sub/c.tsv.gz")]
    for path in [*expected, tmp_path / ".hidden.csv", tmp_path / "~$lock.xlsx", tmp_path / "d.png"]:
        path.touch()
    assert list_files([str(tmp_path), "-"], TABLE_SUFFIXES) == [*map(str, expected), "-"]
    with pytest.raises(InputError, match=r"has no \.txt"):
        list_files([str(tmp_path)], TEXT_SUFFIXES)


@pytest.mark.parametrize("paths", [["."], ["a.txt", "output.txt"]])
def test_redirected_output_is_not_an_input(tmp_path, paths):
    (tmp_path / "a.txt").touch()
    code = f"from wsd_blstm.formats.directories import *; print(*list_files({paths}, ('.txt',)))"
    with (tmp_path / "output.txt").open("w") as output:
        subprocess.run([sys.executable, "-c", code], cwd=tmp_path, stdout=output, check=True)
    assert (tmp_path / "output.txt").read_text() == "a.txt\n"
