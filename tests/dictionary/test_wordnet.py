"""WordNet's database files, and the resources that refer to its synsets."""

import gzip
import hashlib
import io
import tarfile

import pytest

from prox import InputError, Prox, load_lexicon, read_dictionary
from prox.dictionary import download
from prox.dictionary.readers.gloss_corpus import read_gloss_corpus, read_gloss_links
from prox.dictionary.readers.syntagnet import read_syntagnet
from prox.dictionary.sources import locate_gloss_corpus, locate_syntagnet
from tests.loopback import serve_files


def append_text(path, text):
    path.write_text(path.read_text() + text)


def get_glosses(lexicon, lemma):
    return {lexicon.ids[row]: lexicon.get_gloss(row) for row in lexicon.find(lemma)}


def test_senses_have_keys_counts_examples_and_relations(data_dir):
    dictionary = read_dictionary("wordnet", data_dir)
    entries = {entry.lemma: entry for entry in dictionary.entries}
    edge, firm = entries["bank"].senses
    assert (edge.id, edge.count, edge.gloss) == ("bank%1:17:00::", 4, "the edge of a river")
    assert list(edge.examples) == ["mice live in the bank"]
    assert list(entries["lend"].senses[0].related) == [firm.synset]
    assert entries["steep"].pos == "a"
    assert dictionary.inflections["mice"] == ["mouse"]


def test_rows_have_synset_names_offsets_and_supersenses(data_dir):
    lexicon = load_lexicon("wordnet", data_dir)
    rows = lexicon.find("bank") + lexicon.find("steep")
    assert [lexicon.get_synset_ids(row) for row in rows] == [
        {"synset": "bank.n.01", "offset": "00000001-n"},
        {"synset": "bank.n.02", "offset": "00000002-n"},
        {"synset": "steep.s.01", "offset": "00000001-a"},
    ]
    assert list(map(lexicon.get_supersense, rows)) == ["noun.object", "noun.group", "adj.all"]
    firm_rows = lexicon.get_synset_rows(lexicon.synset_index[rows[1]])
    assert list(map(lexicon.get_spelling, firm_rows)) == ["bank", "lender"]


def test_malformed_line_is_reported(data_dir):
    (data_dir / "wordnet/data.adv").write_text("00000001 02 r\n")
    with pytest.raises(InputError, match=r"data\.adv, line 1: expected a line of WordNet"):
        read_dictionary("wordnet", data_dir)


@pytest.mark.parametrize(("index_count", "expected"), [(0, [7, 0, 2]), (1, [1, 1, 1])])
def test_count_file_is_used_if_index_has_no_counts(data_dir, index_count, expected):
    index = data_dir / "wordnet/index.sense"
    index.write_text(
        "".join(f"{line[:-1]}{index_count}\n" for line in index.read_text().splitlines())
    )
    counts = "bank%1:17:00:: 1 7\nsteep%5:00:00:high(a):00 1 2\n"
    (data_dir / "wordnet/cntlist.rev").write_text(counts)
    lexicon = load_lexicon("wordnet", data_dir)
    assert lexicon.count[lexicon.find("bank") + lexicon.find("steep")].tolist() == expected


def test_repeated_key_keeps_both_senses(data_dir):
    append_text(data_dir / "wordnet/data.noun", "00000007 05 n 01 mouse 0 000 | a timid person\n")
    repeats = "mouse%1:05:00:: 00000007 2 0\nmouse%1:05:00:: 00000006 3 0\n"
    append_text(data_dir / "wordnet/index.sense", repeats)
    assert get_glosses(load_lexicon("wordnet", data_dir), "mouse") == {
        "mouse%1:05:00::": "a small rodent",
        "mouse%1:05:00::#2": "a timid person",
    }


@pytest.mark.parametrize(
    ("word", "escaped"),
    [
        ("Adam's_ale", "adam-apos-s_ale"),
        ("o'clock", "o-ap-clock"),
        ("on/off", "on-sol-off"),
        ("jack-o'-lantern", "jack--o-apos---lantern"),
        ("co-ex-wife", "co-ex-wife"),
    ],
)
def test_escaped_key_is_decoded(data_dir, word, escaped):
    append_text(data_dir / "wordnet/data.noun", f"00000007 06 n 01 {word} 0 000 | a thing\n")
    append_text(data_dir / "wordnet/index.sense", f"{escaped}%1:06:00:: 00000007 1 0\n")
    lexicon = load_lexicon("wordnet", data_dir)
    assert get_glosses(lexicon, word) == {f"{word.lower()}%1:06:00::": "a thing"}


def test_abbreviation_is_distinct_from_word(data_dir):
    append_text(data_dir / "wordnet/data.noun", "00000007 06 n 01 Mouse. 0 000 | a short form\n")
    append_text(data_dir / "wordnet/index.sense", "mouse.%1:06:00:: 00000007 1 0\n")
    lexicon = load_lexicon("wordnet", data_dir)
    assert list(get_glosses(lexicon, "Mouse")) == ["mouse%1:05:00::"]
    assert list(get_glosses(lexicon, "mouse.")) == ["mouse.%1:06:00::"]


def test_debian_offsets_map_to_princeton(wordnet):
    offsets = {synset.name: synset.offset for synset in read_dictionary(wordnet).synsets.values()}
    assert offsets["lend.v.02"] == "02324182-v"


def test_offline_error_names_file_directory_and_url(tmp_path):
    with pytest.raises(
        InputError, match=rf"(?s)index\.sense is missing.*{tmp_path}/wordnet.*https"
    ):
        read_dictionary("wordnet", tmp_path)


@pytest.fixture
def wordnet_server(data_dir, monkeypatch):
    """The tiny WordNet, served in the layout of Princeton's archive."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        archive.add(data_dir / "wordnet", "WordNet-3.0/dict")
    with serve_files(monkeypatch) as server:
        server.files["/wordnet"] = buffer.getvalue()
        checksum = f"sha256:{hashlib.sha256(buffer.getvalue()).hexdigest()}"
        remote = download.WORDNET._replace(url=f"{server.url}/wordnet", checksum=checksum)
        monkeypatch.setattr(download, "WORDNET", remote)
        yield server


def test_wordnet_is_downloaded_and_unpacked(wordnet_server, data_dir, tmp_path):
    assert read_dictionary("wordnet", tmp_path / "new") == read_dictionary("wordnet", data_dir)
    assert len(wordnet_server.requests) == 1


@pytest.mark.usefixtures("wordnet_server")
def test_distributions_are_not_mixed(data_dir):
    (data_dir / "wordnet/index.sense").unlink()
    append_text(data_dir / "wordnet/data.verb", "\n")
    with pytest.raises(InputError, match=r"lacks index\.sense, and its data\.verb is not"):
        read_dictionary("wordnet", data_dir)
    assert not (data_dir / "wordnet/index.sense").exists()


def test_syntagnet_pairs_are_synset_indices(data_dir):
    (data_dir / "syntagnet").mkdir()
    lines = "# comment\n00000002n 00000006n bank n mouse n\n00000002n 00000099n bank n x n\n"
    (data_dir / "syntagnet/SYNTAGNET_1.0.txt").write_text(lines)
    lexicon = load_lexicon("wordnet", data_dir)
    pairs = read_syntagnet(locate_syntagnet(data_dir), lexicon)
    assert [[lexicon.offsets[index] for index in pair] for pair in pairs] == [
        ["00000002-n", "00000006-n"]
    ]
    with pytest.raises(InputError, match="offsets"):
        read_syntagnet(locate_syntagnet(data_dir), load_lexicon("miniature"))


GLOSS_CORPUS = """<wordnet>
<synset id="n00000005"><keys><sk>money%1:21:00::</sk></keys><gloss desc="wsd">
 <def>
  <wf id="w1" tag="man"><id sk="steep%3:00:00:high:00"/>steep</wf>
  <wf id="w2" tag="auto">
   <id sk="bank%1:14:00::"/><id sk="bank%1:17:00::"/>banks</wf>
  <cf id="w3" coll="a"><glob id="c1" coll="a" tag="man"><id sk="pay_out%2:40:00::"/></glob>pay</cf>
  <wf id="w4" tag="man"><id sk="purposefully_ignored%0:00:00::"/>it</wf>
  <cf id="w5" coll="a">out</cf>
  <wf id="w6">;</wf>
 </def>
 <ex><qf><wf id="w7" tag="auto"><id sk="money%1:21:00::"/>money</wf><wf>talks</wf></qf></ex>
</gloss></synset>
</wordnet>"""


@pytest.fixture
def gloss_corpus(data_dir):
    (data_dir / "glosstag").mkdir()
    (data_dir / "glosstag/noun.xml.gz").write_bytes(gzip.compress(GLOSS_CORPUS.encode()))
    return locate_gloss_corpus(data_dir, ["noun"])


def test_gloss_corpus_words_have_spans_and_wordnet_keys(gloss_corpus):
    words = list(read_gloss_corpus(gloss_corpus))
    assert [(word.id, word.senses, word.is_manual, word.is_example) for word in words] == [
        ("w1", ("steep%5:00:00:high:00",), True, False),
        ("w2", ("bank%1:14:00::", "bank%1:17:00::"), False, False),
        ("c1", ("pay_out%2:40:00::",), True, False),
        ("w7", ("money%1:21:00::",), False, True),
    ]
    phrase = words[2]
    assert (phrase.lemma, phrase.pos, phrase.synset_key) == ("pay_out", "v", "money%1:21:00::")
    assert (phrase.text, phrase.spans) == ("steep banks pay it out", ((12, 15), (19, 22)))
    assert (words[3].text, words[3].spans) == ("money talks", ((0, 5),))


def test_gloss_corpus_is_cached(gloss_corpus, monkeypatch):
    expected = list(read_gloss_corpus(gloss_corpus))
    monkeypatch.delattr("lxml.etree.iterparse")
    assert list(read_gloss_corpus(gloss_corpus)) == expected


def test_gloss_links_omit_unknown_keys_and_self_links(gloss_corpus, data_dir):
    lexicon = load_lexicon("wordnet", data_dir)
    links = read_gloss_links(gloss_corpus, lexicon)
    assert [[lexicon.synset_names[index] for index in link] for link in links] == [
        ["money.n.01", "steep.s.01"],
        ["money.n.01", "bank.n.02"],
        ["money.n.01", "bank.n.01"],
    ]
    with pytest.raises(InputError, match="sense keys"):
        read_gloss_links(gloss_corpus, load_lexicon("miniature"))


def test_truncated_gloss_corpus_is_reported(tmp_path):
    (tmp_path / "noun.xml").write_text(GLOSS_CORPUS[:200])
    with pytest.raises(InputError, match=r"noun\.xml.*line"):
        list(read_gloss_corpus([tmp_path / "noun.xml"]))


def write_omw(data_dir, language, *lines):
    path = data_dir / "wordnet.tab"
    rows = [f"# Test|{language}|http://example.org|CC0", *lines]
    path.write_text("\n".join(rows).replace("|", "\t"))
    return path


def test_omw_uses_wordnet_as_pivot(data_dir):
    lemmas = {1: "banc", 2: "banc", 4: "rivière", 5: "monnaie", 99: "absent"}
    lines = [f"{offset:08}-n|fra:lemma|{lemma}" for offset, lemma in lemmas.items()]
    prox = Prox.load(write_omw(data_dir, "fra", *lines), data_dir=data_dir)
    assert (prox.lexicon.language, prox.lexicon.skipped, prox.lexicon.find("bank")) == ("fr", 1, [])
    assert prox.rank("La monnaie des bancs", "bancs")[0].gloss == "a firm that lends money"
    assert prox.rank("La rivière et ses bancs", "bancs")[0].id == "00000001-n"


def test_omw_marks_are_removed(data_dir):
    lemmas = ["陡+的", "快 +地", "!תָּלוּל", "GAP!", "!PSEUDOGAP!", "C++", "Yahoo!"]
    path = write_omw(data_dir, "cmn", *(f"00000001-a|cmn:lemma|{lemma}" for lemma in lemmas))
    entries = read_dictionary(path, data_dir).entries
    assert [entry.lemma for entry in entries] == ["陡", "快", "תָּלוּל", "C++", "Yahoo!"]


def test_omw_ignores_text_in_other_languages(data_dir):
    lines = ["eng:def|0|a rodent", "jpn:def|0|小さい動物", "jpn:lemma|鼠", "eng:exe|0|a mouse ran"]
    path = write_omw(data_dir, "jpn", *(f"00000006-n|{line}" for line in lines))
    (sense,) = read_dictionary(path, data_dir).entries[0].senses
    assert (sense.gloss, list(sense.examples)) == ("小さい動物", [])


@pytest.mark.parametrize(
    ("language", "lemma", "text", "word"),
    [
        ("cmn", "老鼠", "我看见老鼠了。", "老鼠"),
        ("jpn", "ネズミ", "ネズミがいる。", "ネズミ"),
        ("eus", "sagu", "Hor sagu bat dago.", "sagu"),
        ("heb", "!עַכְבָּר", "ראיתי עכבר קטן", "עכבר"),
        ("arb", "فَأْر", "هذا فأر صغير", "فأر"),
    ],
)
def test_omw_word_is_found_in_text(data_dir, language, lemma, text, word):
    from wsd_blstm import Disambiguator

    path = write_omw(data_dir, language, f"00000006-n|{language}:lemma|{lemma}")
    (occurrence,) = Disambiguator.from_dictionary(path, data_dir=data_dir).disambiguate(text)
    assert (occurrence.word, occurrence.sense) == (word, "00000006-n")
