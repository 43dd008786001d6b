"""Tables and corpus XML give the right instances, or an error with file and line."""

import csv
import gzip
import io
import json
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from experiments import datasets
from prox import read_dictionary
from prox.io.tables import source
from tests.formats.helpers import build_instance
from wsd_blstm import InputError, read_instances, stream_instances
from wsd_blstm.formats import markup, raganato
from wsd_blstm.formats.instances import read_dataframe


def build_senseval_xml(context, attributes="", answers=""):
    body = f'<instance id="1" {attributes}>{answers}<context>{context}</context></instance>'
    return f'<lexelt item="bank">\n{body}\n</lexelt>'


EXPECTED = [
    build_instance("a *bank*, é", "bank", "01"),
    build_instance("*Bass* & [b] <", "bass", "NA", id_="2"),
]
ROWS = 'text,lemma,sense\n"a <head>bank</head>, é",bank,01\n<head>Bass</head> & [b] <,bass,NA\n'
PLAIN = "text|lemma|sense\na <head>bank</head>, é|bank|01\n<head>Bass</head> & [b] <|bass|NA\n"


@pytest.mark.parametrize(
    "content",
    [
        ROWS,
        "\ufeff" + ROWS.replace("\n", "\r\n"),
        ROWS.replace("\n", "\r"),
        "My sentences\n\n" + ROWS.replace("01\n", "01\n,,\n\n"),
        ROWS.replace("text,lemma,sense", " Text ,LEMMA,Sense"),
        PLAIN.replace("|", ";"),
        "lemma; sense; start; end; text\nbank; 01; 2; 6; a bank, é\nbass; NA; 0; 4; Bass & [b] <",
        PLAIN.replace("|", "\t"),
        '{"text": "a bank, é", "lemma": "bank", "sense": "01", "start": 2, "end": 6}\n\n'
        '{"Text": "<HEAD>Bass</HEAD> & [b] <", "lemma": "bass", "sense": ["NA"]}',
    ],
)
def test_table_variants_give_the_same_instances(read_content, content):
    assert read_content(content) == EXPECTED


def test_gzip_and_other_encodings(read_content):
    assert read_content(gzip.compress(ROWS.encode()), "rows.csv.gz") == EXPECTED
    assert read_content(ROWS.encode("cp1252"), encoding="cp1252") == EXPECTED


def test_labels_stay_as_typed(read_content):
    row = '{"text": "<head>a</head>", "lemma": "a", "sense": [1.10, "P", "U", 7]}'
    assert read_content(row)[0].senses == ("1.10", "P", "U", "7")


TEXT = st.text("ab é<&[]\"',;\t\n水", max_size=12)


@given(TEXT, TEXT, st.sampled_from([",", ";", "\t", "json", "xml"]))
def test_any_text_survives_every_format(read_content, before, after, file_format):
    expected = build_instance(f"x{before} *bank* {after}x", "bank", "s")
    marked = f"x{before} <head>bank</head> {after}x"
    if file_format == "json":
        content = json.dumps({"text": marked, "lemma": "bank", "sense": "s"})
    elif file_format == "xml":
        context = f"x{escape(before)} <head>bank</head> {escape(after)}x"
        content = build_senseval_xml(context, answers='<answer senseid="s"/>')
    else:
        rows = [["text", "lemma", "sense"], [marked, "bank", "s"]]
        csv.writer(file := io.StringIO(), delimiter=file_format).writerows(rows)
        content = file.getvalue()
    assert read_content(content) == [expected]


@pytest.mark.parametrize(
    ("context", "attributes", "words"),
    [
        ("caf&eacute; <head>bank</head>s &bquo;x", "", "café bank s “x"),
        ("<head>bank</head> and <head>banks</head>", "", "bank and banks"),
        ('<head sats="1">bank</head> <sat id="1">on</sat> it', "", "bank on it"),
        ("[p] <head>bank</head> [/p]", 'docsrc="BNC"', "bank"),
        ("[p] <head>bank</head> R&D &nope;", "", "[p] bank R&D &nope;"),
        ('<s snum="3"/><wf pos="DT">a</wf> <head> <wf pos="NN">bank</wf></head>', "", "a bank"),
    ],
)
def test_senseval_markup_is_repaired(read_content, context, attributes, words):
    (actual,) = read_content(build_senseval_xml(context, attributes))
    assert (actual.text.split(), actual.target) == (words.split(), "bank")
    assert actual.start == actual.text.index("bank")


def test_xml_in_its_declared_encoding_and_in_many_blocks(read_content, monkeypatch):
    monkeypatch.setattr(markup, "_BLOCK_SIZE", 64)
    start = '<?xml version="1.0" encoding="iso-8859-1"?>\n<!DOCTYPE corpus SYSTEM "absent.dtd">\n'
    body = "".join(
        build_senseval_xml("é&eacute; <head>bank</head>").replace("1", str(n)) for n in range(9)
    )
    actual = read_content((start + body).encode("latin-1"))
    assert actual == [build_instance("éé *bank*", id_=str(n)) for n in range(9)]


def test_raganato_with_its_key(read_content, tmp_path):
    (tmp_path / "key").write_text("t0 bank%1:17:01:: bank%1:17:00::\n")
    words = '<wf lemma="the">The</wf><instance id="t0" lemma="bank" pos="NOUN">banks</instance>'
    actual = read_content(
        f"<corpus><text><sentence>{words}</sentence></text></corpus>", key=tmp_path / "key"
    )
    assert actual == [
        build_instance("The *banks*", "bank.n", "bank%1:17:01::", "bank%1:17:00::", id_="t0")
    ]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "line 1: the file is empty"),
        ("text,lemma\n", "has no instances"),
        ("text,lemma\nno target,a", "line 2: the text needs exactly one target"),
        ("id,text,lemma\n1,<head>a</head>,a\n\n1,<head>a</head>,a", "line 4: .* already on line 2"),
        ("text,lemma,start,end\nabc,a,2,9", "line 2: start=2, end=9"),
        ("text,lemma\n<head>a</head>, b,a", "line 2: 3 cells"),
        ('text,lemma\n"<head>a</head>,a\nb,a', "line 2: a quoted cell"),
        ("text,lemma\n<head>é</head>,a".encode("cp1252"), "line 2: not utf-8"),
        ('{"text": "<head>a</head>", "lemma": "a"}\n{"text"', "line 2: expected one complete JSON"),
        ('{"a":' + "[" * 100_000, "line 1: expected one complete JSON"),
        (build_senseval_xml("no head"), "line 2: 1 has no target"),
        (build_senseval_xml("<head>a</head>")[:-30], "line 2: bad XML"),
        (build_senseval_xml("<b>" * 5000), "line 2: bad XML"),
        (
            '<!DOCTYPE a [\n<!ENTITY b "&a;&a;">]>' + build_senseval_xml("<head>&b;</head>"),
            "line 2: entity",
        ),
        (
            '<!DOCTYPE a [<!ENTITY b SYSTEM "file">]>' + build_senseval_xml("<head>&b;</head>"),
            "refused",
        ),
    ],
    ids=range(15),
)
def test_errors_name_file_and_line(read_content, content, message):
    with pytest.raises(InputError, match=f"file.*{message}"):
        read_content(content)


def test_an_overlong_line_is_refused(read_content, monkeypatch):
    monkeypatch.setattr(source, "MAX_RECORD_LENGTH", 30)
    with pytest.raises(InputError, match="line 2: over 30"):
        read_content(ROWS)


@pytest.mark.parametrize(
    ("task", "train", "test", "lemmas"), [("se2", 8611, 4328, 73), ("se3", 7860, 3944, 57)]
)
def test_no_real_instance_is_lost(real_data, task, train, test, lemmas):
    files = datasets.fetch_dataset(task, real_data)
    instances = read_instances(files["train"], labelled=True)
    assert (len(instances), len({row.lemma for row in instances})) == (train, lemmas)
    assert len(read_instances(files["test"], files["key"], labelled=True)) == test


def test_the_real_spanish_key_and_the_dictionaries(real_data):
    spanish, se3 = (
        datasets.fetch_dataset("spanish", real_data),
        datasets.fetch_dataset("se3", real_data),
    )
    assert len(read_instances(spanish["test"], spanish["key"], labelled=True)) == 2225
    assert len(read_dictionary(se3["dictionary"]).entries) == 57


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le"])
@pytest.mark.parametrize("content", [ROWS, build_senseval_xml("a <head>bank</head>, é")])
def test_byte_order_mark_overrides_encoding(read_content, encoding, content):
    instances = read_content(("\ufeff" + content).encode(encoding), encoding="cp1252")
    assert instances[0].text == "a bank, é"


@pytest.mark.parametrize(
    ("tags", "lemma"),
    [
        ("NOUN PROPN NN NNS NNP n N", "well.n"),
        ("VERB VB VBZ VBD v", "well.v"),
        ("ADJ JJ JJR a s J", "well.a"),
        ("ADV RB RBS r", "well.r"),
        ("NUM ADP SYM X UH", "well"),
    ],
)
def test_raganato_tags_give_the_lemma_suffix(read_content, tags, lemma):
    for tag in tags.split():
        xml = f'<sentence><instance id="t" lemma="well" pos="{tag}">well</instance></sentence>'
        assert read_content(xml)[0].lemma == lemma


def test_long_raganato_text_is_split_between_sentences(read_content, monkeypatch):
    monkeypatch.setattr(raganato, "MAX_DOCUMENT_WORDS", 4)
    sentence = '<sentence><wf>a</wf><instance id="{0}" lemma="b">b{0}</instance></sentence>'
    texts = "".join(map(sentence.format, range(3))), sentence.format(3)
    instances = read_content("<text>{}</text><text>{}</text>".format(*texts))
    documents = [row.document.text for row in instances]
    assert documents == ["a b0 a b1", "a b0 a b1", "a b2", "a b3"]
    assert [row.position for row in instances] == [1, 3, 1, 1]


def test_keep_columns_copies_cells(read_content):
    content = "text,lemma,Year,genre\nA bank,bank,1999,news\nThe bank,bank,2001\n"
    instances = read_content(content, keep_columns=["Year", "genre"])
    assert [row.columns for row in instances] == [
        {"Year": "1999", "genre": "news"},
        {"Year": "2001", "genre": None},
    ]
    with pytest.raises(InputError, match=r"line 1.*month"):
        read_content(content, keep_columns=["month"])


def test_stream_yields_the_rows_before_a_repeated_id(tmp_path):
    (tmp_path / "rows.csv").write_text("id,text,lemma\na,A bank,bank\na,The bank,bank\n")
    stream = stream_instances(tmp_path / "rows.csv")
    assert next(stream).text == "A bank"
    with pytest.raises(InputError, match="line 3: the id 'a' is already on line 2"):
        next(stream)


def test_unquoted_na_from_r_is_a_missing_value(read_content):
    content = '"text","lemma","sense"\n"A bank","bank",NA\n"The bank","bank","NA"\n'
    assert [row.senses for row in read_content(content)] == [(), ("NA",)]


def test_dataframe_with_missing_values():
    pandas = pytest.importorskip("pandas")
    columns = {"id": ["x", "y"], "Text": ["A bank", "The bank"], "lemma": "bank"}
    frame = pandas.DataFrame(columns | {"sense": [2, None]})
    assert read_dataframe(frame) == [
        build_instance("A *bank*", "bank", "2", id_="x"),
        build_instance("The *bank*", id_="y"),
    ]
