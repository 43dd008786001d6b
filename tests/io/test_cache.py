import re

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra import numpy as numpy_strategies

from prox.io.cache import load_or_build, read_arrays, write_arrays
from prox.io.source_hash import hash_class
from tests.tiny import ROOT

ARRAYS = numpy_strategies.arrays(
    st.sampled_from(["u1", "i4", "f2", "f8", "?"]),
    numpy_strategies.array_shapes(min_dims=0, min_side=0),
)


@given(st.dictionaries(st.text(max_size=5), ARRAYS, max_size=4))
def test_arrays_round_trip(tmp_path_factory, arrays):
    path = tmp_path_factory.mktemp("cache") / "entry"
    write_arrays(path, arrays)
    restored = read_arrays(path)
    assert list(restored) == list(arrays)
    for name, array in arrays.items():
        np.testing.assert_array_equal(restored[name], array, strict=True)


def test_entry_is_rebuilt_only_for_a_new_version_or_after_damage(tmp_path):
    build_numbers = iter(range(10))

    def load_version(version):
        def build():
            return {"number": np.array([next(build_numbers)])}

        return load_or_build("entry", version, build, tmp_path)["number"].item()

    assert [load_version(version) for version in "aabb"] == [0, 0, 1, 1]
    (path,) = tmp_path.glob("*.arrays")
    content = path.read_bytes()
    for index, damaged in enumerate([b"", content[:-1], content[:-9] + b"x" + content[-8:]]):
        path.write_bytes(damaged)
        assert load_version("b") == 2 + index


def test_unwritable_cache_is_no_error(tmp_path, caplog):
    (tmp_path / "file").touch()
    arrays = load_or_build("entry", "1", lambda: {"x": np.arange(2)}, tmp_path / "file/cache")
    assert arrays["x"].tolist() == [0, 1]
    assert "WSD_CACHE_DIR" in caplog.text


def test_class_without_source_is_hashed_by_its_name():
    namespace = {"__name__": "notebook"}
    exec("class First:\n def call(self): pass\nclass Second: pass", namespace)
    assert hash_class(namespace["First"]) != hash_class(namespace["Second"])


@pytest.mark.parametrize(
    "path",
    [
        path
        for package in ("wsd_blstm", "prox")
        for path in (ROOT / package).rglob("data/*.[jt][so][om][nl]")
    ],
    ids=lambda path: path.name,
)
def test_every_fitted_table_is_named_where_the_source_hash_finds_it(path):
    sources = (module.read_text() for module in path.parents[1].glob("*.py"))
    assert any(re.search(rf'["/]{path.name}"', source) for source in sources)
