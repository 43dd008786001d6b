"""The arrays of a saved SVM do not give back the word order of a rare sense's examples."""

import zlib
from difflib import SequenceMatcher
from itertools import product

import numpy as np
import pytest

from glove.text_format import write_vectors
from prox.io.arrays import select_prefix, unpack_json
from tests.tiny import make_instance
from wsd_blstm import Disambiguator
from wsd_blstm.systems.svm import privacy
from wsd_blstm.systems.svm.features import hash_columns

WORDS = ["".join(letters) for letters in product("bdgkmpt", "aeiou", "lnrs", "aio")]
SIZE = 100
SIDE_LENGTH = 8
# In `svm_features=tuned`: the indices of the bag and of the vector sum for the left and the right.
SIDES = [(7, 2), (8, 3)]


@pytest.fixture(scope="module")
def vector_file(tmp_path_factory):
    path = tmp_path_factory.mktemp("vectors") / "vectors.txt"
    write_vectors(path, WORDS, np.random.default_rng(0).normal(size=(len(WORDS), SIZE)))
    return str(path)


def create_example(words, sense, lemma="bank"):
    """The target is in the middle of `words`."""
    left, right = np.split(np.array(words), 2)
    return make_instance(f"{' '.join(left)} *{lemma}* {' '.join(right)}", lemma, sense)


def create_private_contexts(count):
    words = np.random.default_rng(1).permutation(WORDS[20:])
    return words[: count * 2 * SIDE_LENGTH].reshape(count, -1).tolist()


def train_svm(contexts, glove, copy_count=1, other_count=30, **settings):
    """Return the SVM's arrays. One sense has `contexts`, and the other `other_count` examples."""
    others = np.random.default_rng(2).choice(WORDS[:20], (other_count, 2 * SIDE_LENGTH))
    examples = [create_example(words, "a") for words in contexts] * copy_count
    examples += [create_example(words, "b") for words in others]
    wsd = Disambiguator("best", glove=glove, **settings).fit(examples)
    return select_prefix("svm", wsd.pipeline_.arrays())


def read_sparse_weights(arrays, keys, sense):
    """Return the weights of `keys`, with 0 for a key that the model lacks."""
    stored_keys = np.repeat(arrays["keys"], np.diff(arrays["indptr"]))
    is_sense = arrays["indices"] == sense
    weights = dict(zip(stored_keys[is_sense].tolist(), arrays["data"][is_sense], strict=True))
    return np.array([weights.get(key, 0) for key in keys.tolist()], float)


def read_bag_weights(arrays, bag, sense):
    stems = np.array([zlib.crc32(word[:5].encode()) for word in unpack_json(arrays["words"])])
    return read_sparse_weights(arrays, hash_columns(np.zeros(1), bag, stems), sense)


def read_dense_problem(arrays, block, sense):
    vectors = arrays["vectors"].astype(float) * arrays["sif_weights"][:, None]
    return vectors, arrays["kernel"][sense, block * SIZE : (block + 1) * SIZE].astype(float)


def solve_with_least_squares(arrays, bag, block, sense):
    """The sparse keys list the words of one side, and the dense weights are a sum of them."""
    vectors, weights = read_dense_problem(arrays, block, sense)
    candidates = np.flatnonzero(read_bag_weights(arrays, bag, sense))
    coefficients = np.zeros(len(vectors))
    coefficients[candidates] = np.linalg.lstsq(vectors[candidates].T, weights)[0]
    return coefficients


def solve_with_matching_pursuit(arrays, bag, block, sense):
    """Orthogonal matching pursuit over the entire vocabulary."""
    vectors, weights = read_dense_problem(arrays, block, sense)
    norms = np.linalg.norm(vectors, axis=1).clip(1e-9)
    selected = []
    residual = weights
    coefficients = np.zeros(len(vectors))
    for _ in range(SIZE // 2):
        selected.append(np.argmax(abs(vectors @ residual) / norms))
        coefficients[selected] = np.linalg.lstsq(vectors[selected].T, weights)[0]
        residual = weights - coefficients @ vectors
    return coefficients


def solve_with_sparse_weights(arrays, bag, block, sense):
    return read_bag_weights(arrays, bag, sense)


def measure_longest_run(arrays, solve, contexts):
    """Order each side's words by coefficient, and return the longest correct run of words."""
    words = np.array(unpack_json(arrays["words"]))
    run_lengths = []
    for (side, (bag, block)), sense, sign in product(enumerate(SIDES), (0, 1), (1, -1)):
        coefficients = sign * solve(arrays, bag, block, sense)
        # Equal coefficients must not be ordered by float16 noise, which would be random guessing.
        coefficients = (coefficients / abs(coefficients).max(initial=1e-9)).round(2)
        order = np.argsort(-coefficients, kind="stable")[: np.count_nonzero(coefficients > 0)]
        guess = words[order].tolist()
        for context in contexts:
            outward = context[SIDE_LENGTH:] if side else context[SIDE_LENGTH - 1 :: -1]
            run_lengths.append(SequenceMatcher(None, guess, outward).find_longest_match().size)
    return max(run_lengths)


METHODS = [solve_with_least_squares, solve_with_matching_pursuit, solve_with_sparse_weights]


def test_methods_recover_the_text_if_no_word_is_hidden(vector_file, monkeypatch):
    monkeypatch.setattr(privacy, "MAX_RARE_COUNT", 0)
    contexts = create_private_contexts(1)
    arrays = train_svm(contexts, vector_file)
    for solve in METHODS[:2]:
        assert measure_longest_run(arrays, solve, contexts) == SIDE_LENGTH
    # A second example with the same words gives them individual sparse weights.
    second = [*contexts[0][:7], contexts[0][8], contexts[0][7], *contexts[0][9:]]
    arrays = train_svm([*contexts, second], "none")
    assert measure_longest_run(arrays, solve_with_sparse_weights, contexts) > 3


@pytest.mark.parametrize("example_count", [1, 2, 5])
@pytest.mark.parametrize(("copy_count", "other_count"), [(1, 30), (7, 30), (2, 1)])
def test_methods_recover_no_run_of_four_words(vector_file, example_count, copy_count, other_count):
    contexts = create_private_contexts(example_count)
    arrays = train_svm(contexts, vector_file, copy_count, other_count)
    for solve in METHODS:
        assert measure_longest_run(arrays, solve, contexts) <= 3
    arrays = train_svm(contexts, "none", copy_count, other_count)
    assert measure_longest_run(arrays, solve_with_sparse_weights, contexts) <= 3


def assert_same_arrays(actual, expected):
    assert actual.keys() == expected.keys()
    for name, array in expected.items():
        if array.dtype.kind == "f":  # sums in another order round differently
            np.testing.assert_allclose(actual[name], array, atol=3e-4, err_msg=name)
        else:
            np.testing.assert_array_equal(actual[name], array, err_msg=name)


@pytest.mark.parametrize("svm_features", ["baseline", "tuned", "all_words"])
@pytest.mark.parametrize("has_vectors", [False, True])
@pytest.mark.parametrize(("example_count", "copy_count"), [(1, 1), (2, 7), (5, 7)])
def test_model_is_invariant_to_word_order(
    vector_file, svm_features, has_vectors, example_count, copy_count
):
    """This rules out every method, because two texts give the same model."""
    contexts = create_private_contexts(example_count)
    shuffled = np.random.default_rng(3).permuted(contexts, axis=1)
    options = {"glove": vector_file if has_vectors else "none", "svm_features": svm_features}
    expected = train_svm(contexts, copy_count=copy_count, **options)
    assert_same_arrays(train_svm(shuffled, copy_count=copy_count, **options), expected)


def test_targets_of_one_sentence_leave_no_chain_of_collocations(vector_file):
    def train_on_sentence(words):
        examples = []
        for index, word in enumerate(words):
            marked = " ".join([*words[:index], f"*{word}*", *words[index + 1 :]])
            examples += [
                make_instance(marked, word, "a"),
                make_instance(f"other *{word}*", word, "b"),
            ] * 2
        examples.sort(key=lambda example: example.lemma)
        wsd = Disambiguator("best", glove=vector_file).fit(examples)
        return select_prefix("svm", wsd.pipeline_.arrays())

    words = WORDS[:10]
    # A sentence's end is a neighbor that two examples share, so the last word stays.
    shuffled = [*np.random.default_rng(4).permutation(words[:-1]), words[-1]]
    assert_same_arrays(train_on_sentence(shuffled), train_on_sentence(words))


def test_only_a_shared_neighbor_keeps_its_position():
    ids = np.array([[2, 3, 4, 9, 5, 6, 7], [2, 3, 4, 9, 8, 6, 7], [2, 3, 4, 9, 8, 6, 7]])
    is_hidden, is_distinct = privacy.find_hidden_words(ids, np.zeros(3), np.ones((3, 1), bool))
    assert (~is_hidden).nonzero()[1].tolist() == [2, 3] * 3
    assert is_distinct.tolist() == [True, True, False]


def test_frequency_table_does_not_mark_rare_words(vector_file):
    contexts = create_private_contexts(5)
    arrays = train_svm(contexts, vector_file)
    weights = dict(zip(unpack_json(arrays["words"]), arrays["sif_weights"], strict=True))
    assert {weights[word] for word in WORDS[20:]} == {1}
    assert max(weights[word] for word in WORDS[:20]) < 1
