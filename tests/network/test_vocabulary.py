"""The BLSTM's tokenizer and its context windows."""

import unicodedata
from collections import Counter

from wsd_blstm import Config, Instance
from wsd_blstm.text.tokens import NUMBER, Tokenizer
from wsd_blstm.text.vocabulary import PAD, Vocabulary, count_words


def create_instance(marked_text):
    before, target, after = marked_text.split("*")
    return Instance("1", "d", before + target + after, len(before), len(before + target))


def decode_contexts(marked_texts, **settings):
    vocabulary = Vocabulary.from_counts(Counter("abcdefg"), Config(window=2, **settings))
    inputs = vocabulary.encode(list(map(create_instance, marked_texts)))
    return [
        ["".join(vocabulary.words[word_id] for word_id in row if word_id != PAD) for row in rows]
        for rows in (inputs["left"], inputs["right"])
    ]


def test_tokenizer_handles_clitics_numbers_and_any_script():
    text = "Don’t pay 1,200.50 (銀行) Éa हिन्दी"
    expected = ["do", "n't", "pay", NUMBER, "(", "銀", "行", ")", "éa", "हिन्दी"]
    assert Tokenizer()(text) == Tokenizer()(unicodedata.normalize("NFD", text)) == expected
    assert Tokenizer(punctuation=False)("a, b") == ["a", "b"]
    assert Tokenizer(tokenized=True)("New_York U.S. a-b") == ["new_york", "u.s.", "a-b"]


def test_contexts_run_toward_the_target_and_skip_unknown_words():
    texts = ["a b new c *d* e f g", "*d* e", "c *d*", "*d*"]
    assert decode_contexts(texts) == [["bc", "", "c", ""], ["fe", "e", "", ""]]


def test_unknown_words_can_be_marked_and_the_target_read():
    actual = decode_contexts(["b new *d* e"], mark_unknown=True, target_word=True)
    assert actual == [["b<dropped>d"], ["ed"]]


def test_the_pieces_of_a_word_that_a_target_splits_are_counted():
    assert set(count_words([create_instance("river*bank*s")], Config())) == {
        "riverbanks",
        "river",
        "bank",
        "s",
    }
