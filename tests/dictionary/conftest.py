import json

import pytest

from tests.tiny_wordnet import write_wordnet


@pytest.fixture
def data_dir(tmp_path):
    """A data directory with the tiny WordNet."""
    return write_wordnet(tmp_path / "data")


@pytest.fixture
def write_jsonl(tmp_path):
    def write_records(*records):
        path = tmp_path / "dictionary.jsonl"
        path.write_text("".join(json.dumps(record) + "\n" for record in records))
        return path

    return write_records


@pytest.fixture
def write_table(tmp_path):
    def write_rows(*rows):
        path = tmp_path / "glosses.csv"
        path.write_text("\n".join(["lemma,sense,gloss", *rows]))
        return path

    return write_rows
