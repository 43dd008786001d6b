from wsd_blstm.formats.text_table import format_table


def test_numbers_are_right_aligned_and_wide_characters_count_twice():
    table = format_table(["word", "F1", "sense"], [["银行", 5.25, "1.10"], ["a", 100.0, None]])
    assert table.splitlines() == ["word     F1  sense", "银行    5.2  1.10", "a     100.0"]
