import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.pretrained.encoder.tiny_bert import LETTERS, SUBWORDS
from tests.tiny import make_instance
from wsd_blstm import Instance

pytest.importorskip("tokenizers")

from wsd_blstm.pretrained.encoder.subwords import WindowTokenizer

WINDOW_SIZE = 12


def cut_windows(checkpoint, instances, stride=None):
    """Return the windows in the order of `instances`, with a constant `instance_index`."""
    tokenizer = WindowTokenizer(checkpoint / "tokenizer.json", WINDOW_SIZE, stride)
    ordered = sorted(tokenizer.cut_windows(instances), key=lambda window: window.instance_index)
    return [window._replace(instance_index=0) for window in ordered]


def create_letter_targets(count):
    text = " ".join(LETTERS[index % 26] for index in range(count))
    return [Instance("1", "a", text, 2 * index, 2 * index + 1) for index in range(count)]


@given(st.integers(0, 600), st.integers(0, 600), st.none() | st.integers(1, WINDOW_SIZE))
def test_full_window_contains_the_target(checkpoint, before, after, stride):
    (window,) = cut_windows(
        checkpoint, [make_instance("é " * before + "*bank*" + " x" * after)], stride
    )
    assert [SUBWORDS[id_] for id_ in window.ids[window.start : window.end]] == ["ban", "##k"]
    assert len(window.ids) == min(before + 2 + after, WINDOW_SIZE) + 2
    if stride is None:
        assert window.start - 1 >= min(before, WINDOW_SIZE // 4)


@given(st.integers(1, 90), st.integers(1, WINDOW_SIZE))
def test_stride_selects_the_most_central_window(checkpoint, count, stride):
    max_shift = max(0, count - WINDOW_SIZE)
    grid = [*range(0, max_shift, stride), max_shift]
    for index, window in enumerate(cut_windows(checkpoint, create_letter_targets(count), stride)):
        shift = min(grid, key=lambda shift: abs(shift + WINDOW_SIZE / 2 - (index + 0.5)))
        letters = [LETTERS[position % 26] for position in range(count)][shift : shift + WINDOW_SIZE]
        assert [SUBWORDS[id_] for id_ in window.ids] == ["[CLS]", *letters, "[SEP]"]
        assert window.start == index - shift + 1


@pytest.mark.parametrize("stride", [None, 9])
def test_window_does_not_depend_on_the_other_targets(checkpoint, stride):
    targets = create_letter_targets(700)
    assert (
        cut_windows(checkpoint, targets[::-37], stride)
        == cut_windows(checkpoint, targets, stride)[::-37]
    )


@pytest.mark.parametrize(
    ("marked", "expected"),
    [
        ("a *bank*", "ban ##k"),
        ("*ban*ks a", "ban"),
        ("*ba*nks", "ban"),
        ("b*an*ks", "ban"),
        ("x  \n ban*ks*x", "##k ##s"),
        ("x (*a b*) y", "a b"),
        ("中*a*文", "a"),
        ("x *\u200b* y", "y"),
    ],
)
def test_target_covers_overlapping_subwords(checkpoint, marked, expected):
    (window,) = cut_windows(checkpoint, [make_instance(marked)])
    assert [SUBWORDS[id_] for id_ in window.ids[window.start : window.end]] == expected.split()


def test_special_token_in_the_text_is_ordinary_text(checkpoint):
    (window,) = cut_windows(checkpoint, [make_instance("[SEP] *a*")])
    assert window.ids.count(SUBWORDS.index("[SEP]")) == 1
