import gzip
import hashlib
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glove import text_format
from glove.cooccurrence import count_cooccurrences
from glove.training import train_vectors
from wsd_blstm import Config, InputError
from wsd_blstm.pretrained import word_vectors
from wsd_blstm.pretrained.loading import hash_pretrained_files
from wsd_blstm.pretrained.word_vectors import fetch_glove_6b, load_vector_file

TEXT = "The 1 2\nthe 3 4\n\u0085 5 6\nat name@x.com 7 8\n".encode()


@pytest.mark.parametrize("name", ["v.txt", "v.vec", "v.txt.gz", "v.zip"])
def test_containers_are_parsed_once(name, tmp_path, monkeypatch):
    path = tmp_path / name
    if name.endswith("zip"):
        with zipfile.ZipFile(path, "w") as archive:
            archive.writestr("v.2d.txt", TEXT)
            archive.writestr("v.3d.txt", "a 1 2 3")
        assert load_vector_file(path, 3).words == ["a"]
    else:
        word2vec = b"4 2\r\n" + TEXT.replace(b"\n", b" \r\n")
        path.write_bytes({"v.txt": TEXT, "v.vec": word2vec}.get(name, gzip.compress(TEXT)))
    parsed = load_vector_file(path, 2)
    monkeypatch.delattr(text_format, "read_vectors")
    for vectors in (parsed, load_vector_file(path, 2)):
        assert vectors.words == ["The", "the", "\u0085", "at name@x.com"]
        actual = vectors.get_vectors(["the", "absent", "at name@x.com"])
        np.testing.assert_array_equal(actual, [[1, 2], [np.nan, np.nan], [7, 8]])
        assert actual.dtype == np.float32


def test_changed_file_is_parsed_again(tmp_path):
    for value in (1, 2):
        (tmp_path / "v").write_text(f"a {value} 0")
        assert load_vector_file(tmp_path / "v").matrix[0, 0] == value


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("v", b"", "has no vectors"),
        ("v", b"a b\n", "line 1: expected a word and its numbers"),
        ("v", b"a 1 2\nb 1\n", "line 2: expected a word and 2 numbers"),
        ("v", b"a 1 2\nb 1 nan\n", "line 2: the vector has NaN"),
        ("v", b"a 1 2\nb 1 1e60\n", "line 2: the vector has NaN or infinite"),
        ("v", b"3 2\na 1 2\n", "line 1: the header declares 3 vectors, but the file has 1"),
        ("v", b"a 1 2 3\n", "size 3, but embedding_size is 2"),
        ("v", "a 1 2\né 1 2\n".encode("latin-1"), "line 2: not UTF-8"),
        ("v", b"1 2\na \0\0\0", "line 2: not UTF-8"),
        ("v.gz", gzip.compress(TEXT)[:-9], "damaged"),
        ("v.zip", b"PK", "damaged"),
    ],
)
def test_malformed_file_is_refused(name, content, message, tmp_path):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        load_vector_file(tmp_path / name, 2)


@pytest.fixture
def mirror_archive(tmp_path, monkeypatch):
    """The file that a loopback mirror serves, while the primary address returns status 404."""
    monkeypatch.setenv("WSD_OFFLINE", "0")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(word_vectors, "GLOVE_WORD_COUNTS", (3,))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        url = f"http://127.0.0.1:{server.server_port}"
        ((_, checksum),) = word_vectors.GLOVE_ARCHIVE.mirrors
        mirrors = ((f"{url}/mirror.zip", checksum),)
        remote = word_vectors.GLOVE_ARCHIVE._replace(url=f"{url}/absent.zip", mirrors=mirrors)
        monkeypatch.setattr(word_vectors, "GLOVE_ARCHIVE", remote)
        yield tmp_path / "mirror.zip"
        server.shutdown()


def write_archive(path, word_count, size):
    with zipfile.ZipFile(path, "w") as archive:
        lines = [f"w{index}{' 1' * size}\n" for index in range(word_count)]
        archive.writestr("glove.6B.100d.txt", "".join(lines))


def test_mirror_is_used_and_its_checksum_recorded(mirror_archive, tmp_path):
    write_archive(mirror_archive, 3, 100)
    checksums = hash_pretrained_files(Config(glove="6B"), [], tmp_path / "data")
    assert checksums == {"vectors": hashlib.sha256(mirror_archive.read_bytes()).hexdigest()}


@pytest.mark.parametrize(("word_count", "size"), [(2, 100), (3, 99)])
def test_mirror_with_other_vectors_is_refused(mirror_archive, tmp_path, word_count, size):
    write_archive(mirror_archive, word_count, size)
    with pytest.raises(InputError, match="did not have 3 vectors of size 100"):
        fetch_glove_6b(tmp_path / "data")
    assert not (tmp_path / "data/glove/glove.6B.zip").exists()


@given(st.lists(st.lists(st.sampled_from("abcd"), max_size=8), max_size=4), st.integers(1, 4))
def test_cooccurrences_agree_with_a_double_loop(sentences, window):
    words, counts = count_cooccurrences(lambda: sentences, window, min_count=1)
    expected = np.zeros(counts.shape)
    for sentence in sentences:
        for i, first in enumerate(sentence):
            for j, second in enumerate(sentence):
                if 0 < abs(i - j) <= window:
                    expected[words.index(first), words.index(second)] += 1 / abs(i - j)
    np.testing.assert_allclose(counts.toarray(), expected)


def test_trained_vectors_cluster_by_topic(command):
    rng = np.random.default_rng(0)
    topics = [list("abcde"), list("vwxyz")]
    lines = [" ".join(rng.choice(topic, 8)) for topic in topics * 100]
    Path("text").write_text("\n".join(lines))
    arguments = ["wsd_blstm", "vectors", "--text=text", "--output=out", "--size=4", "--epochs=20"]
    assert command(*arguments).status == 0
    rows = load_vector_file("out").get_vectors([*topics[0], *topics[1]])
    distances = np.linalg.norm(rows[:, None] - rows, axis=2)
    assert max(distances[:5, :5].max(), distances[5:, 5:].max()) < distances[:5, 5:].min()
    assert "out exists" in command(*arguments).err

    _, counts = count_cooccurrences(lambda: map(str.split, lines))
    _, losses = train_vectors(counts, 4, 20)
    assert losses[-1] < losses[0] / 100
