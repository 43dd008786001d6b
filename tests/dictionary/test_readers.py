"""GCIDE, Littré, Senseval, JSON Lines and tables, and the detection of their formats."""

import gzip
import struct

import pytest

from prox import InputError, Prox, load_lexicon, read_dictionary
from prox.dictionary.sources import MINIATURE

# GCIDE's layout, with model-written text.
GCIDE = r"""A preface, which is no article.

Horn \Horn\ (h[^o]rn), n.; pl. {Hornen}. [From an old word;
   cf. {Corner}.]
   1. (Zool.) A hard spike on the head of a goat or a
      ram; as, a curled horn. [R.]
      [1913 Webster]

            The goat lowered one horn. --Nobody.
      [1913 Webster]

   Note: A remark that defines nothing.

   2. (Naut.)
      (a) A peg that holds ropes.
      (b) The tip of a na["i]ve mast. See {Mast}.
          [1913 Webster] Hornet

   {Horn of plenty}, a phrase with its own senses.
      (a) Not a sense of the headword.

Horn \Horn\, v. t. [imp. & p. p. {Horned}; p. pr. & vb. n.
   {Horning}.]
   To gore. --Nobody.
   [1913 Webster]

Hornless \Horn"less\,
   a. (Bot.)
   Lacking horns.
   [PJC]
"""

SENSEVAL = """
<lexelt item="pitch.v">
<sense id="7" source="ws" synset="pitch toss" gloss="to throw (a ball). "Pitch it here"."/>
<sense id="8" source="wn" synset="pitch " gloss="(put up (a tent))"/>
</lexelt>
"""


def test_gcide_has_subsenses_examples_and_forms(tmp_path):
    (tmp_path / "gcide.dict.dz").write_bytes(gzip.compress(GCIDE.encode()))
    dictionary = read_dictionary(tmp_path)
    assert ([entry.pos for entry in dictionary.entries], dictionary.skipped) == (["n", "v", "a"], 1)
    spike = dictionary.entries[0].senses[0]
    assert list(spike.examples) == ["a curled horn.", "The goat lowered one horn."]
    assert spike.domain == "Zool."
    assert [
        (sense.tag, sense.gloss) for sense in Prox.from_dictionary(dictionary).senses("hornen")
    ] == [
        ((0, 1), "(Zool.) A hard spike on the head of a goat or a ram"),
        ((0, 2, 1), "(Naut.) A peg that holds ropes."),
        ((0, 2, 2), "(Naut.) The tip of a naive mast. See Mast."),
        ((1, 1), "To gore."),
    ]


def test_missing_or_damaged_gcide_is_reported(tmp_path, monkeypatch):
    monkeypatch.setattr("prox.dictionary.readers.gcide.DEBIAN_DIRECTORY", tmp_path)
    with pytest.raises(InputError, match="dict-gcide"):
        read_dictionary("gcide", tmp_path)
    (tmp_path / "gcide.dict.dz").write_bytes(gzip.compress(GCIDE.encode())[:99])
    with pytest.raises(InputError, match="damaged"):
        read_dictionary(tmp_path)


def test_senseval_dictionary_with_bare_quotes(tmp_path):
    (tmp_path / "d.xml").write_text(SENSEVAL)
    (entry,) = read_dictionary(tmp_path / "d.xml").entries
    assert (entry.lemma, entry.pos) == ("pitch", "v")
    assert [(sense.id, sense.gloss, sense.examples, sense.synonyms) for sense in entry.senses] == [
        ("7", "to throw (a ball).", ["Pitch it here"], ["toss"]),
        ("8", "put up (a tent)", [], []),
    ]


def test_jsonl_with_bom_crlf_and_capitalized_keys(tmp_path):
    text = MINIATURE.read_text().replace("\n", "\r\n\r\n").replace('"lemma"', '"Lemma"')
    (tmp_path / "saved.JSONL").write_bytes(text.encode("utf-8-sig"))
    assert read_dictionary(tmp_path / "saved.JSONL") == read_dictionary("miniature")


def test_jsonl_in_another_language(write_jsonl):
    path = write_jsonl(
        {"language": "fr", "stop_words": ["un", "le", "de"]},
        {"lemma": "avocat", "forms": ["avocats"], "senses": ["le fruit de l'été", "un métier"]},
        {"lemma": "or", "senses": ["un métal", "une couleur"]},
    )
    prox = Prox.load(path)
    assert prox.rank("Avocats : un ME\u0301TIER", "avocats")[0].gloss == "un métier"
    assert prox.senses("avocated") == []  # No English endings.


def create_nested_sense(depth):
    return {"senses": [create_nested_sense(depth - 1)]} if depth else "deep"


@pytest.mark.parametrize(
    ("record", "message"),
    [
        (["cat"], "JSON object"),
        ({"lemma": "cat"}, 'needs a "lemma" and a list of "senses"'),
        ({"lemma": "cat", "senses": "a pet"}, '"senses" must be a list'),
        ({"word": "cat", "senses": ["a pet"]}, "unknown field 'word'"),
        ({"lemma": "cat", "pos": "z", "senses": ["a pet"]}, "unknown part of speech"),
        ({"lemma": "cat", "forms": [{}], "senses": ["a pet"]}, "forms must be text"),
        ({"lemma": "cat", "senses": [{"gloss": "a pet", "count": -1}]}, "between 0 and"),
        ({"lemma": "cat", "senses": [{"gloss": "a pet", "id": "x"}] * 2}, "already in use"),
        ({"lemma": "cat", "senses": [create_nested_sense(8)]}, "more than 8 levels"),
    ],
)
def test_invalid_jsonl_record_is_reported(write_jsonl, record, message):
    path = write_jsonl({"lemma": "dog", "senses": ["a pet"]}, record)
    with pytest.raises(InputError, match=rf"dictionary\.jsonl, line 2: .*{message}"):
        read_dictionary(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b'{"lemma": ', "line 1: .*JSON object"),
        (b'{"senses":' + b"[" * 100_000, "line 1"),
        ('{"lemma": "é"}'.encode("cp1252"), "Save it as UTF-8"),
    ],
    ids=["empty", "truncated", "nested", "cp1252"],
)
def test_malformed_jsonl_is_reported(tmp_path, content, message):
    (tmp_path / "d.jsonl").write_bytes(content)
    with pytest.raises(InputError, match=message):
        Prox.load(tmp_path / "d.jsonl")


def test_littre_has_homographs_and_numbered_senses(tmp_path):
    articles = {
        "TOUR.1": "<i><small>(tour) s. f.</small></i>\n<b>1°</b> Bâtiment élevé.\n<b>2°</b> Pièce.",
        "TOUR.2": '<i><small>(tour) s. m.</small></i>\nMachine.\n<span color="blue">Une citation.',
    }
    content = index = b""
    for key, text in articles.items():
        index += key.encode() + b"\0" + struct.pack(">II", len(content), len(text.encode()))
        content += text.encode()
    (tmp_path / "XMLittre.dict.dz").write_bytes(gzip.compress(content))
    (tmp_path / "XMLittre.idx").write_bytes(index)
    assert [(sense.id, sense.gloss) for sense in Prox.load(tmp_path).senses("tour", "n")] == [
        ("tour.0.1", "Bâtiment élevé."),
        ("tour.0.2", "Pièce."),
        ("tour.1.1", "Machine."),
    ]


@pytest.mark.parametrize(
    ("declaration", "encoding"),
    [('<?xml version="1.0" encoding="cp850"?>', "cp850"), ("", "latin-1"), ("", "utf-8")],
)
def test_senseval_encoding_is_declared_or_latin1(tmp_path, declaration, encoding):
    senses = '<sense gloss="un café" id="1"></sense><sense id="2">un bar</sense>'
    (tmp_path / "d").write_text(f'{declaration}<lexelt item="a.n">{senses}</lexelt>', encoding)
    (entry,) = read_dictionary(tmp_path / "d").entries
    assert [(sense.id, sense.gloss) for sense in entry.senses] == [
        ("1", "un café"),
        ("2", "un bar"),
    ]


def test_spanish_senseval_dictionary(tmp_path):
    lines = "# SENSEVAL DICTIONARY\nsol#NCMS#1#Astro: al sol; sin sol#SIN:día, luz#\nsol#N#2#Nota\n"
    (tmp_path / "senseval.dict").write_text(lines, "latin-1")
    dictionary = read_dictionary(tmp_path)
    star, note = dictionary.entries[0].senses
    assert (dictionary.language, star.gloss, note.id) == ("es", "Astro", "2")
    assert (star.examples, star.synonyms) == (["al sol", "sin sol"], ["día", "luz"])


def test_table_joins_glosses_of_one_sense(write_table):
    (entry,) = read_dictionary(write_table("cat.n,a,a pet", ",,", "cat.n,a,a hunter")).entries
    assert (entry.lemma, entry.pos, entry.senses[0].gloss) == ("cat", "n", "a pet; a hunter")
    with pytest.raises(InputError, match="line 2: a gloss needs its lemma and sense"):
        read_dictionary(write_table("cat,,a pet"))


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ([], "has no dictionary"),
        (["wordnet.zip"], "Unzip"),
        (["a.csv", "b.csv"], "several files"),
        (["data.noun"], r"lacks index\.sense"),
    ],
)
def test_unusable_directory_is_reported(tmp_path, names, message):
    for name in names:
        (tmp_path / name).touch()
    with pytest.raises(InputError, match=message):
        load_lexicon(tmp_path)
