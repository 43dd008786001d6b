import numpy as np
import pytest

from tests.pretrained.encoder.numpy_bert import run_numpy_bert
from tests.pretrained.encoder.tiny_bert import LETTERS, SIZE, SUBWORDS, create_weights, write_bert
from tests.tiny import make_instance
from wsd_blstm import InputError, Instance

pytest.importorskip("ai_edge_litert")

from wsd_blstm.pretrained.encoder import cache, conversion
from wsd_blstm.pretrained.encoder import encoder as encoder_module
from wsd_blstm.pretrained.encoder.encoder import Encoder
from wsd_blstm.pretrained.encoder.files import EncoderFiles

TARGETS = [
    make_instance("É *Banks* x"),
    make_instance("É Banks *x*"),
    make_instance("a secretword *b*"),
]


@pytest.fixture
def create_encoder(checkpoint):
    def create_encoder(window_size=12, overrides=None, **options):
        return Encoder(EncoderFiles(checkpoint, overrides), window_size, **options)

    return create_encoder


def record_batches(encoder):
    """Return a list to which each batch of ids that the encoder computes is appended."""
    batches = []
    transformer = encoder.runtime.transformer
    embed_ids = transformer.embed_ids
    transformer.embed_ids = lambda ids: batches.append(ids.tolist()) or embed_ids(ids)
    return batches


def is_loaded(encoder):
    return "runtime" in vars(encoder)


@pytest.mark.parametrize(("layer_count", "pooling"), [(1, "cls"), (1, "max"), (4, "mean")])
def test_vectors_agree_with_numpy(create_encoder, layer_count, pooling):
    encoder = create_encoder(overrides={"pooling": pooling}, layer_count=layer_count, exact=True)
    batches = record_batches(encoder)
    targets, contexts = encoder.encode_with_context(TARGETS[:2])
    ids = list(map(SUBWORDS.index, ["[CLS]", "e", "ban", "##k", "##s", "x", "[SEP]"]))
    states = run_numpy_bert(create_weights(), ids)[-layer_count:].mean(axis=0)
    context = {"cls": states[0], "max": states.max(0), "mean": states.mean(0)}[pooling]
    np.testing.assert_allclose(targets, [states[2:5].mean(0), states[5]], atol=2e-3)
    np.testing.assert_allclose(contexts, [context] * 2, atol=2e-3)
    assert batches == [[ids]]
    assert targets.dtype == contexts.dtype == np.float16


def test_targets_of_a_document_share_windows(create_encoder):
    text = " ".join(np.random.default_rng(0).choice(list(LETTERS), 102))
    encoder = create_encoder(stride=9)
    batches = record_batches(encoder)
    encoder([Instance("1", "a", text, start, start + 1) for start in range(0, len(text), 2)])
    assert sum(map(len, batches)) == 11


@pytest.mark.parametrize("model_type", ["bert", "mpnet"])
def test_vector_does_not_depend_on_its_batch(tmp_path, monkeypatch, model_type):
    monkeypatch.setattr(encoder_module, "_CHUNK_SIZE", 70)
    rng = np.random.default_rng(0)
    texts = [" ".join(rng.choice(list(LETTERS), rng.integers(1, 20))) for _ in range(100)]
    targets = [make_instance(f"*a* {text}") for text in rng.choice(texts, 200)]
    encoder = Encoder(EncoderFiles(write_bert(tmp_path, model_type)), 12)
    np.testing.assert_array_equal(encoder(targets), [encoder([target])[0] for target in targets])


@pytest.mark.parametrize("stride", [None, 12])
def test_degenerate_targets_get_finite_vectors(create_encoder, stride):
    texts = ["**", "*\u200b*", "a *" + "x " * 40 + "x* b", "x " * 40 + "**", "\ud800 *a*"]
    encoder = create_encoder(stride=stride, cached=True)
    assert np.isfinite(encoder.encode_with_context(list(map(make_instance, texts)))).all()
    assert encoder([]).shape == (0, SIZE)


def test_window_beyond_the_position_embeddings_is_refused(create_encoder):
    with pytest.raises(InputError, match="512 or less"):
        create_encoder(513)(TARGETS)


def test_gpu_selects_float32(create_encoder, monkeypatch):
    monkeypatch.setattr(encoder_module, "list_visible_gpus", lambda: ["0"])
    monkeypatch.setattr(encoder_module, "is_on_gpu", lambda: True)
    np.testing.assert_array_equal(create_encoder()(TARGETS), create_encoder(exact=True)(TARGETS))


def test_uncached_encoder_caches_only_the_conversion(create_encoder, cache_directory, monkeypatch):
    expected = create_encoder()(TARGETS)
    monkeypatch.delattr(conversion, "convert_to_litert")
    np.testing.assert_array_equal(create_encoder()(TARGETS), expected)
    assert sorted(path.suffix for path in cache_directory.rglob("*") if path.suffix != ".lock") == [
        ".arrays"
    ]


def test_only_new_targets_are_computed(create_encoder, cache_directory):
    targets = TARGETS * 2
    expected = create_encoder().encode_with_context(targets)
    create_encoder(cached=True)(TARGETS[2:])
    encoder = create_encoder(cached=True)
    batches = record_batches(encoder)
    np.testing.assert_array_equal(encoder.encode_with_context(targets), expected)
    assert sum(map(len, batches)) == 1

    encoder = create_encoder(cached=True)
    np.testing.assert_array_equal(encoder.encode_with_context(targets), expected)
    assert not is_loaded(encoder)
    assert not any(b"secretword" in path.read_bytes() for path in cache_directory.rglob("*.*"))


def test_small_shards_are_merged(create_encoder, cache_directory, monkeypatch):
    monkeypatch.setattr(cache, "SHARD_SIZE", 10)
    targets = [make_instance(f"*a* {letter}") for letter in LETTERS]
    encoder = create_encoder(cached=True)
    expected = [encoder([target])[0] for target in targets]
    assert len(list(cache_directory.rglob("*.vectors"))) == 3
    encoder = create_encoder(cached=True)
    np.testing.assert_array_equal(encoder(targets), expected)
    assert not is_loaded(encoder)


@pytest.mark.parametrize(
    "options",
    [
        {"window_size": 8},
        {"stride": 11},
        {"layer_count": 1},
        {"exact": True},
        {"overrides": {"activation": "relu"}},
    ],
)
def test_cache_is_specific_to_the_settings(create_encoder, options):
    targets = [make_instance("a b c d e f g h i *j* k l m n o p q r s t u v w x y z")]
    default = create_encoder(cached=True)(targets)
    expected = create_encoder(**options)(targets)
    assert (default != expected).any()
    np.testing.assert_array_equal(create_encoder(cached=True, **options)(targets), expected)


@pytest.mark.parametrize("suffix", [".arrays", ".keys", ".vectors"])
@pytest.mark.parametrize("damage", ["emptied", "truncated", "flipped"])
def test_damaged_cache_is_rebuilt(create_encoder, cache_directory, monkeypatch, suffix, damage):
    cached = suffix != ".arrays"
    expected = create_encoder(cached=cached)(TARGETS)
    (path,) = cache_directory.rglob(f"*{suffix}")
    content = bytearray(path.read_bytes())
    content[-9] ^= 1
    path.write_bytes({"emptied": b"", "truncated": content[:-9], "flipped": content}[damage])
    encoder = create_encoder(cached=cached)
    np.testing.assert_array_equal(encoder(TARGETS), expected)
    assert is_loaded(encoder)

    monkeypatch.delattr(conversion, "convert_to_litert")
    encoder = create_encoder(cached=cached)
    np.testing.assert_array_equal(encoder(TARGETS), expected)
    assert is_loaded(encoder) != cached


def test_unwritable_cache_is_not_an_error(create_encoder, tmp_path, monkeypatch):
    expected = create_encoder()(TARGETS)
    (tmp_path / "file").touch()
    monkeypatch.setenv("WSD_CACHE_DIR", str(tmp_path / "file"))
    np.testing.assert_array_equal(create_encoder(cached=True)(TARGETS), expected)


PARALLEL_SCRIPT = """
import multiprocessing, sys
from wsd_blstm import Instance
from wsd_blstm.pretrained.encoder import conversion, litert
from wsd_blstm.pretrained.encoder.encoder import Encoder
from wsd_blstm.pretrained.encoder.files import locate_encoder

convert = conversion.convert_to_litert
conversion.convert_to_litert = lambda *args: print("converted", flush=True) or convert(*args)
targets = [Instance("1", "a", "a" + " b" * length, 0, 1) for length in range(60)]

def encode(start):
    encoder = Encoder(locate_encoder(sys.argv[1]), 64, cached=True)
    return encoder(targets[start::2]).tobytes(), "runtime" in vars(encoder)

with multiprocessing.get_context("fork").Pool(4) as pool:
    expected = [(vectors, False) for vectors, _ in pool.map(encode, [0, 1, 0, 1], chunksize=1)]
assert list(map(encode, [0, 1, 0, 1])) == expected
Encoder(locate_encoder(sys.argv[1]), 64)(targets)
assert "tensorflow" not in sys.modules
"""


def test_parallel_runs_share_the_caches_without_tensorflow(checkpoint, python, monkeypatch):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert python("-c", PARALLEL_SCRIPT, checkpoint) == (0, "converted\n", "")
