import pytest

from tests.tiny import make_instance
from wsd_blstm.evaluation import analysis


def test_error_summary():
    labels = [("bank", "shore"), ("bank", "shore"), ("bank", "finance"), ("bass", "fish")]
    instances = [make_instance("*word*", *label) for label in labels]
    rankings = [[(sense, 1.0)] for sense in ("finance", "finance", "finance", "fish")]
    baseline_rankings = [[(sense, 1.0)] for sense in ("shore", "shore", "shore", "fish")]
    summary = analysis.summarize_errors(instances, rankings, baseline_rankings)
    assert analysis.format_error_summary(summary).splitlines() == [
        "Held-out F1 on 4 instances: 50.0 (95% interval 15.0 to 85.0)",
        "Most frequent sense baseline: 75.0",
        "Worst lemmas:",
        "  bank: 1 of 3 correct",
        "Most frequent confusions:",
        "  bank: shore as finance (2×)",
    ]


def test_confusions_count_any_gold_sense_as_correct():
    key = {"1": ("a", "b"), "2": ("a", "b"), "3": ("b",)}
    answers = {"1": {"b": 1}, "2": {"c": 0.7, "a": 0.3}}
    expected = {("b", "b"): 2, ("a", "c"): 2, ("b", analysis.NO_ANSWER): 2}
    assert analysis.count_confusions([answers, answers], key) == expected


def test_frequency_bands_sort_by_count():
    bands = [analysis.format_frequency_band(count) for count in (0, 1, 4, 5, 20, 99, 100)]
    assert bands == sorted(bands)
    assert list(map(str.strip, bands)) == ["0", "1-4", "1-4", "5-19", "20-99", "20-99", "100+"]


def test_calibration_error():
    outcomes = [(1.0, True), (0.9, False), (0.25, False), (0.25, True)]
    expected = (abs(1 - 1.9) + abs(1 - 0.5)) / 4
    assert analysis.compute_calibration_error(outcomes) == pytest.approx(expected)


def test_precision_and_coverage():
    points = analysis.compute_precision_coverage([(0.8, True), (0.5, False), (0.3, True)], total=4)
    by_minimum = {point["min_probability"]: point for point in points}
    assert by_minimum[0.5] == {"min_probability": 0.5, "coverage": 50, "precision": 50}
    assert by_minimum[0.8] == {"min_probability": 0.8, "coverage": 25, "precision": 100}
    assert by_minimum[0]["coverage"] == 75
    assert 0.9 not in by_minimum
