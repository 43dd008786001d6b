"""Chunks and passages do not depend on how lines are wrapped."""

import textwrap

import pytest

from wsd_blstm.formats import plain
from wsd_blstm.text import layout
from wsd_blstm.text.passages import split_passages


@pytest.mark.parametrize("as_documents", [False, True])
def test_excerpts_ignore_wrapping_and_locate_offsets(as_documents, tmp_path, monkeypatch):
    monkeypatch.setattr(plain, "DOCUMENT_LENGTH", 50)
    paragraphs = [f"Paragraph {n} has words, " * (n % 9 + 1) + "and ends." for n in range(60)]
    path = tmp_path / "text"
    excerpts_by_width = []
    for width in (23, 71):
        text = "\n\n".join(textwrap.fill(paragraph, width) for paragraph in paragraphs)
        path.write_text(text)
        excerpts = list(plain.read_excerpts(path, "utf-8", as_documents))
        excerpts_by_width.append([layout.unwrap_lines(excerpt.text) for excerpt in excerpts])
        for excerpt in excerpts:
            last_offset = len(excerpt.text.rstrip()) - 1
            line, column = excerpt.locate_offset(last_offset)
            assert text.split("\n")[line - 1][column] == excerpt.text[last_offset]
    narrow, wide = excerpts_by_width
    assert narrow == wide
    assert len(narrow) > 30


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Storm Closes Mountain Roads", "storm closes mountain roads"),
        ("It said NO PARKING HERE in red.", "It said no parking here in red."),
        ("The UN, EU Commission and I agree.", "The UN, EU Commission and I agree."),
    ],
)
def test_headlines_are_tagged_in_lower_case(text, expected):
    assert [passage.line for passage in split_passages(text)] == [expected]
