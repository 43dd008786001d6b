import gzip

import pytest
import wn

from prox import InputError, load_lexicon, read_dictionary
from prox.dictionary.readers import lmf

HEADER = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE LexicalResource SYSTEM "https://globalwordnet.github.io/schemas/WN-LMF-{}.dtd">
"""
TEMPLATE = """<LexicalResource xmlns:dc="https://globalwordnet.github.io/schemas/dc/">
<Lexicon id="t" label="Test" language="{}" email="a@example.org" license="CC0" version="1">
{}
</Lexicon></LexicalResource>"""

ENGLISH = TEMPLATE.format(
    "en",
    """
<LexicalEntry id="e1"><Lemma writtenForm="Bank" partOfSpeech="e"/>
  <Sense id="t-bank__1.15.00.." synset="station"/></LexicalEntry>
<LexicalEntry id="e2"><Lemma writtenForm="bank" partOfSpeech="n"/><Form writtenForm="banken"/>
  <Sense id="t-bank__1.14.00.." synset="firm">
    <SenseRelation relType="also" target="s4"/></Sense>
  <Sense id="t-bank__1.17.00.." synset="edge"/>
  <Sense id="t-bank__1.06.00.." synset="row"/></LexicalEntry>
<LexicalEntry id="e3"><Lemma writtenForm="devil's-own" partOfSpeech="s"/>
  <Sense id="t-devil-apos-s--own__5.00.00.hard-sp-going.00" synset="hard"/></LexicalEntry>
<LexicalEntry id="e4"><Lemma writtenForm="lend" partOfSpeech="v"/>
  <Sense id="s4" synset="loan" dc:identifier="lend%2:40:00::"/></LexicalEntry>
<Synset id="station" ili="" lexfile="name.location"><Definition>a station</Definition>
  <SynsetRelation relType="instance_hypernym" target="row"/></Synset>
<Synset id="firm" ili="" lexfile="noun.group"><Definition>a firm</Definition></Synset>
<Synset id="edge" ili="" lexfile="noun.shape"><Definition>an edge</Definition>
  <Example>a muddy bank</Example></Synset>
<Synset id="row" ili=""><Definition>a row</Definition></Synset>
<Synset id="hard" ili=""><Definition>difficult</Definition></Synset>
<Synset id="loan" ili=""><Definition>give for a time</Definition></Synset>""",
)

# In the tiny WordNet, i4 is the edge of a river and i5 is the firm.
GERMAN = TEMPLATE.format(
    "de",
    """
<LexicalEntry id="e1"><Lemma writtenForm="Bank" partOfSpeech="n"/>
  <Sense id="b-1" synset="s1"/><Sense id="b-2" synset="s2"/></LexicalEntry>
<Synset id="s1" ili=""><Definition>ein Sitz</Definition></Synset>
<Synset id="s2" ili="i5"><Definition>ein Geldhaus</Definition></Synset>""",
)


@pytest.fixture
def write_lmf(tmp_path):
    def write_file(text):
        path = tmp_path / "lexicon.xml.gz"
        path.write_bytes(gzip.compress(text.encode()))
        return path

    return write_file


def describe_senses(lexicon, lemma):
    rows = lexicon.find(lemma)
    return [(lexicon.ids[row], lexicon.count[row], lexicon.get_gloss(row)) for row in rows]


@pytest.mark.parametrize("header", ["", HEADER.format("1.1"), HEADER.format("1.5") + "<!-- a -->"])
def test_sense_keys_supersenses_and_borrowed_counts(write_lmf, data_dir, header):
    lexicon = load_lexicon(write_lmf(header + ENGLISH), data_dir)
    assert describe_senses(lexicon, "bank.n") == [
        ("bank%1:17:00::", 4, "an edge"),
        ("bank%1:14:00::", 3, "a firm"),
        ("bank%1:06:00::", 0, "a row"),
        ("bank%1:15:00::", 0, "a station"),
    ]
    rows = lexicon.find("bank")
    supersenses = ["noun.shape", "noun.group", "noun.artifact", "noun.location"]
    assert list(map(lexicon.get_supersense, rows)) == supersenses
    assert list(map(lexicon.is_name, rows)) == [False, False, False, True]
    assert list(map(lexicon.is_instance, rows)) == [False, False, False, True]
    assert describe_senses(lexicon, "lend") == [("lend%2:40:00::", 1, "give for a time")]
    assert describe_senses(lexicon, "devil's own.a")[0][0] == "devil's-own%5:00:00:hard_going:00"


def test_relations_examples_and_forms(write_lmf):
    lexicon = load_lexicon(write_lmf(ENGLISH))
    firm, edge = lexicon.synset_index[lexicon.find("bank")[:2]]
    assert [lexicon.synset_names[index] for index in lexicon.relations[firm]] == ["loan"]
    assert lexicon.get_examples(edge) == ["a muddy bank"]
    assert lexicon.lemmatizer.get_lemmas("banken") == ("bank",)


def test_stated_counts_are_not_replaced(write_lmf, data_dir):
    text = ENGLISH.replace('synset="row"/>', 'synset="row"><Count>9</Count></Sense>')
    lexicon = load_lexicon(write_lmf(text), data_dir)
    assert lexicon.count[lexicon.find("bank")].tolist() == [9, 0, 0, 0]


def test_sense_keys_without_wordnet_get_counts_from_their_order(write_lmf):
    lexicon = load_lexicon(write_lmf(ENGLISH))
    senses = describe_senses(lexicon, "bank")
    assert senses[:2] == [("bank%1:14:00::", 20, "a firm"), ("bank%1:17:00::", 10, "an edge")]


def test_sense_order_remains_without_wordnet(write_lmf):
    lexicon = load_lexicon(write_lmf(GERMAN))
    assert lexicon.language == "de"
    assert describe_senses(lexicon, "Bank") == [("b-1", 0, "ein Sitz"), ("b-2", 0, "ein Geldhaus")]


def test_counts_are_borrowed_by_interlingual_index(write_lmf, data_dir, monkeypatch):
    monkeypatch.setattr(lmf, "_ILI_SYNSET_COUNT", 9)
    lexicon = load_lexicon(write_lmf(GERMAN), data_dir)
    assert describe_senses(lexicon, "Bank") == [("b-2", 4, "ein Geldhaus"), ("b-1", 0, "ein Sitz")]
    assert lexicon.get_synset_ids(lexicon.find("Bank")[0])["offset"] == "00000002-n"


def test_lexicon_without_definitions_uses_wordnet_as_pivot(write_lmf, data_dir, monkeypatch):
    monkeypatch.setattr(lmf, "_ILI_SYNSET_COUNT", 9)
    text = GERMAN.replace('ili=""', 'ili="i4"').replace("Definition", "Example")
    lexicon = load_lexicon(write_lmf(text), data_dir)
    glosses = [gloss for _, _, gloss in describe_senses(lexicon, "Bank")]
    assert glosses == ["the edge of a river", "a firm that lends money"]


def test_installed_lexicon_equals_its_file(tmp_path, monkeypatch):
    monkeypatch.setattr(wn.config, "data_directory", tmp_path)
    path = tmp_path / "lexicon.xml"
    path.write_text(HEADER.format("1.1") + ENGLISH.replace('ili=""', 'ili="" partOfSpeech="n"'))
    wn.add(path, progress_handler=None)
    expected = describe_senses(load_lexicon(path), "bank")
    assert describe_senses(load_lexicon("wn:t:1"), "bank") == expected
    with pytest.raises(InputError, match="wn:absent"):
        load_lexicon("wn:absent")


def test_external_dtd_and_entities_are_not_read(write_lmf, tmp_path):
    (tmp_path / "entities.dtd").write_text('<!ENTITY name "expanded">')
    body = GERMAN.replace("ein Sitz", "ein &name;")
    path = write_lmf(f'<!DOCTYPE LexicalResource SYSTEM "{tmp_path}/entities.dtd">{body}')
    assert read_dictionary(path).entries[0].senses[0].gloss == "ein"
    with pytest.raises(InputError, match="entities are not allowed"):
        read_dictionary(write_lmf(f'<!DOCTYPE LexicalResource [<!ENTITY name "x">]>{body}'))


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("</LexicalEntry>", "</Entry>", "mismatched tag: line 5"),
        (' synset="s1"', "", "required attribute"),
        ('synset="s1"', 'synset="s3"', "s3"),
        ("</Lexicon>", "</Lexicon>" + GERMAN.split("\n")[1] + "</Lexicon>", "one lexicon"),
    ],
    ids=["syntax", "attribute", "undefined synset", "two lexicons"],
)
def test_invalid_file_is_reported(write_lmf, old, new, message):
    with pytest.raises(InputError, match=message):
        read_dictionary(write_lmf(GERMAN.replace(old, new)))
