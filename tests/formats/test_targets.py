"""A row gives the target that it specifies, or an error."""

import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from wsd_blstm import InputError

ANY_TEXT = st.text("ab é\u0301😀<&\"',;|\t\r\n水", max_size=12)


@given(ANY_TEXT, ANY_TEXT, st.sampled_from([",", ";", "\t", "json"]), st.booleans())
def test_offsets_count_the_text_as_it_was_saved(
    read_content, before, after, file_format, quote_all
):
    text, start = f"{before} bank {after}", len(before) + 1
    row = {"text": text, "lemma": "bank", "start": start, "end": start + 4}
    file = io.StringIO()
    if file_format == "json":
        json.dump(row, file, ensure_ascii=quote_all)
    else:
        csv.writer(file, delimiter=file_format, quoting=int(quote_all)).writerows(
            [row, row.values()]
        )
    (instance,) = read_content(file.getvalue())
    assert (instance.text, instance.start, instance.target) == (text, start, "bank")


@pytest.mark.parametrize(
    ("text", "start", "cause"),
    [
        ("The old bank closed", 9, "from 1"),
        ("Café près du bank closed", 15, "bytes"),
        ("😀😀 the bank closed", 9, "UTF-16"),
    ],
)
def test_offsets_that_cut_a_word_are_refused_with_their_cause(read_content, text, start, cause):
    with pytest.raises(InputError, match=f"line 1.*{cause}"):
        read_content(json.dumps({"text": text, "lemma": "bank", "start": start, "end": start + 4}))


@pytest.mark.parametrize(
    ("row", "word"),
    [
        ({"text": "我去银行取钱", "lemma": "银行", "start": 2, "end": 4}, "银行"),
        ({"text": "Il parle de l'avocat", "lemma": "avocat", "start": 14, "end": 20}, "avocat"),
        ({"text": "Two banks closed", "lemma": "bank.NOUN"}, "banks"),
        ({"text": "A <head>bank</head>", "lemma": "bank", "start": "NA", "end": "NA"}, "bank"),
        ({"tokens": ["a", "bank", "and", "Banks"], "lemma": "bank", "target_index": 3}, "Banks"),
    ],
)
def test_every_target_notation(read_content, row, word):
    assert [instance.target for instance in read_content(json.dumps(row))] == [word]


def test_repeated_lemma_must_be_marked(read_content):
    with pytest.raises(InputError, match="twice"):
        read_content("text,lemma\nOne bank and another bank,bank\n")


def test_quotes_in_unquoted_tsv_do_not_merge_rows(read_content):
    rows = read_content('text\tlemma\n"The bank\tbank\nA bank\tbank\nThe bank," he said\tbank\n')
    assert [instance.text for instance in rows] == ['"The bank', "A bank", 'The bank," he said']


def test_a_title_in_brackets_and_a_header_with_a_line_break(read_content):
    (row,) = read_content('[draft] my rows\n\n"text\n",lemma\nA bank,bank\n')
    assert row.target == "bank"


def test_utf_16_without_a_mark_is_a_short_error(read_content):
    with pytest.raises(InputError, match="utf-16-le"):
        read_content("text,lemma\nA bank,bank\n".encode("utf-16-le"), encoding="utf-16")


def build_xml(doctype, context):
    instance = f'<instance id="1"><context>{context} <head>bank</head></context></instance>'
    return f'<!DOCTYPE corpus [{doctype}]><corpus><lexelt item="bank">{instance}</lexelt></corpus>'


def test_declared_characters_and_control_characters_load(read_content):
    (row,) = read_content(build_xml('<!ENTITY ao "&#229;">', "p&ao;\x1a"))
    assert (row.text.split()[0], row.target) == ("på", "bank")


@pytest.mark.parametrize(
    "doctype", ['<!ENTITY a SYSTEM "secret.txt">', '<!ENTITY b "xx"><!ENTITY a "&b;&b;&b;">']
)
def test_external_and_nested_entities_are_refused(read_content, doctype):
    with pytest.raises(InputError, match="entit"):
        read_content(build_xml(doctype, "&a;"))
