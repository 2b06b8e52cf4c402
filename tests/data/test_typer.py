"""What a column is taken for, and what its cells become."""

from datetime import date, datetime
from math import inf

import polars as pl
import pytest

MANY = [f"{number * 7 % 41}.5" for number in range(40)]


def test_categories_that_look_like_missing_marks_stay(read):
    table = read("region,sauce / NA,None / EU,Mild / ,Hot")
    assert table.frame.rows() == [("NA", "None"), ("EU", "Mild"), (None, "Hot")]


def test_a_mark_among_numbers_is_missing_among_words_too(read):
    table = read("x,region,test / 1,NA,+ / NA,EU,- / 3,EU,+ / -,-,+")
    assert table.frame["x"].mean() == 2
    assert table.frame["region"].to_list() == [None, "EU", "EU", None]
    assert table.frame["test"].to_list() == ["+", "-", "+", "+"]


def test_given_marks_match_by_value(read_column):
    assert read_column(["1", "-999.0", "nd", "-999"], missing=("-999", "nd"))[1] == [1, None, None, None]


def test_leading_zeros_are_codes(read):
    table = read("code / 007 / 07 / 7")
    assert table.frame["code"].to_list() == table.cells["code"].to_list() == ["007", "07", "7"]


def test_long_integers_keep_every_digit(read):
    table = read("id,y / 9007199254740992,a / 9007199254740993,b / ,c")
    assert table.frame["id"].to_list() == [9007199254740992, 9007199254740993, None]
    assert table.column("id").kind == "id"
    assert read(f"k,y / {10**30},a / {10**30 + 1},b").frame["k"].to_list() == [str(10**30), str(10**30 + 1)]


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1", "inf", "-inf", "NaN"], [1, inf, -inf, None]),
        (["1e3", " 2 ", "+3", ".5"], [1000, 2, 3, 0.5]),
        (["1,5", "1,234", "2"], [1.5, 1.234, 2]),
        (["1,234.5", "1,234", "12,34,567"], [1234.5, 1234, 1234567]),
        (["1.234,5", "1.234", "1.234.567"], [1234.5, 1234, 1234567]),
        (["1 234,5", "12\u202f345", "1'234"], [1234.5, 12345, 1234]),
        (["1.234", "2.000"], [1.234, 2]),
        (["1,234", "987"], [1234, 987]),
        (["12%", "7.5 %"], [12, 7.5]),
        (["$1,200.50", "-$3", "($4.50)", "$-1"], [1200.5, -3, -4.5, -1]),
        (["3,50 €", "−2,00 €"], [3.5, -2]),
        (["2.50-", "１２.５"], [-2.5, 12.5]),
    ],
)
def test_numbers_however_spelled(read_column, cells, numbers):
    column, values, _ = read_column(cells)
    assert (column.kind, values) == ("number", numbers)


def test_a_late_decimal_is_seen(read_column):
    assert read_column(["1"] * 30_000 + ["1.7"])[1][-1] == 1.7


def test_other_columns_settle_the_decimal_sign(read):
    assert read("a;b / 1.234;1,5 / 2.500;2,5").frame["a"].to_list() == [1234, 2500]
    assert read("a;b / 1.234;1.5 / 2.500;2.5").frame["a"].to_list() == [1.234, 2.5]


@pytest.mark.parametrize(
    ("cells", "cause"),
    [
        (["1.234", "987"], "--decimal"),
        (["$5", "€6"], "one unit"),
        (["12%", "0.3"], "percentages"),
        (["04/05/2023", "06/07/2023"], "--date-format"),
        (["25/05/2023", "05/25/2023"], '"25/05/2023" in line 2 and "05/25/2023" in line 3'),
    ],
)
def test_what_is_ambiguous_is_not_guessed(read_column, cells, cause):
    column, values, notes = read_column(cells, delimiter=";")
    assert (column.kind, values) == ("text", cells)
    assert cause in column.reason
    assert cause in notes


def test_options_settle_what_is_ambiguous(read_column):
    assert read_column(["1.234", "987"], delimiter=";", decimal=",")[1] == [1234, 987]
    assert read_column(["04/05/2023"], date_format="%m/%d/%Y")[1] == [date(2023, 4, 5)]
    assert read_column(["20230315"], kinds={"X": "date"})[1] == [date(2023, 3, 15)]
    assert read_column(["007", "12"], kinds={"x": "number"})[1] == [7, 12]
    assert read_column(["1", "2"], kinds={"x": "category"})[1] == ["1", "2"]


def test_strays_leave_a_column_numeric_and_are_named(read_column):
    column, values, notes = read_column([*MANY, "<5", "pending"])
    assert (column.kind, values[-2:]) == ("number", [5, None])
    assert '"<5" in line 42' in notes
    assert '"pending" (first in line 43)' in notes


def test_grades_with_a_letter_are_categories_with_a_note(read_column):
    column, _, notes = read_column(["1", "2", "3", "4a"] * 10)
    assert column.kind == "category"
    assert '"4a" in line 5' in notes


@pytest.mark.parametrize(
    "cells",
    [
        ["04.05.2023", "25.05.2023"],
        ["5/4/2023", "5/25/2023"],
        ["04/05/23", "25/05/23"],
        ["2023/5/4", "2023-05-25"],
        ["4 May 2023", "25-MAY-23"],
        ["May 4th, 2023", "Thursday, May 25, 2023"],
        ["04MAY2023", "25may2023"],
        ["2023-05-04 00:00:00", "2023-05-25T00:00"],
    ],
)
def test_dates_however_spelled(read_column, cells):
    column, values, _ = read_column([*cells, "NA"])
    assert (column.kind, values) == ("date", [date(2023, 5, 4), date(2023, 5, 25), None])


def test_times_and_zones(read_column):
    cells = ["2023-05-04 12:30 AM", "2023-05-04T13:00:01.5+02:00", "2023-05-04"]
    expected = [datetime(2023, 5, 4, 0, 30), datetime(2023, 5, 4, 11, 0, 1, 500_000), datetime(2023, 5, 4)]
    assert read_column(cells)[1] == expected


def test_two_digit_years_follow_the_stated_rule(read_column):
    _, values, notes = read_column(["25/05/69", "25/05/70"])
    assert [value.year for value in values] == [2069, 1970]
    assert "1970 and 2069" in notes


def test_an_impossible_date_is_named(read_column):
    _, values, notes = read_column([f"2023-02-{day}" for day in range(10, 31)])
    assert values[-2:] == [None, None]
    assert '"2023-02-29" in line 21' in notes


def test_another_column_settles_the_order_of_dates(read):
    assert read("a,b / 04/05/2023,25/05/2023").frame["a"][0] == date(2023, 5, 4)


def test_case_is_ignored_in_answers_but_not_in_genotypes(read_column):
    assert read_column(["Yes", "yes", "Yes", "NO", " no", "no"])[1] == ["Yes"] * 3 + ["no"] * 3
    _, values, notes = read_column(["AA", "Aa", "aa"])
    assert values == ["AA", "Aa", "aa"]
    assert "kept apart" in notes


def test_typography_does_not_split_a_category(read_column):
    assert read_column(["St John's", "St John's", "St\u00a0John’s"])[1] == ["St John's"] * 3


SHUFFLED = [1000 + number * 37 % 101 for number in range(50)]


@pytest.mark.parametrize(
    ("name", "cells", "kind"),
    [
        ("", range(1, 51), "id"),
        ("Unnamed: 0", SHUFFLED, "id"),
        ("PatientID", SHUFFLED, "id"),
        ("record no.", SHUFFLED, "id"),
        ("subject", SHUFFLED, "id"),
        ("#", range(50), "id"),
        ("x", range(50), "number"),
        ("dose", range(50), "number"),
        ("age", sorted(SHUFFLED), "number"),
        ("lipid", SHUFFLED, "number"),
        ("platelet number", SHUFFLED, "number"),
        ("body mass index", SHUFFLED, "number"),
        ("site_id", [1, 2, 3] * 20, "number"),
        ("sex", [0, 1] * 20, "number"),
        ("ref", [f"A-{number}" for number in SHUFFLED], "id"),
        ("seen", [f"came back on day {number} feeling well" for number in SHUFFLED], "text"),
        ("county", [f"County {number}" for number in SHUFFLED] * 5, "category"),
        ("blank", ["", " "], "empty"),
    ],
)
def test_kinds(read_column, name, cells, kind):
    column, _, _ = read_column(cells, name)
    assert column.kind == kind
    assert bool(column.reason) == (kind in ("id", "text", "empty"))


def test_the_only_input_stays_a_number_and_an_id_keeps_its_numbers(read):
    rows = " / ".join(f"{number},{number % 3}" for number in range(40))
    assert read(rows).columns[0].kind == "number"
    table = read("id,y / " + rows)
    assert (table.columns[0].kind, table.frame["id"].dtype) == ("id", pl.Int64)


def test_notes_stay_few_in_a_wide_table(read):
    header = ",".join(f"g{place}" for place in range(300))
    rows = [",".join([cell] * 300) for cell in [*MANY, "failed"]]
    assert len(read(" / ".join([header, *rows])).notes) < 15


def test_other_spellings_of_a_word_join_the_commonest(read_column):
    _, values, notes = read_column(["normal", "normal", "NORMAL", "normal.", "fixed"])
    assert values == ["normal"] * 4 + ["fixed"]
    assert '"NORMAL" is read as "normal"' in notes
    assert read_column(["CDE", "cde", "cDe"])[1] == ["CDE", "cde", "cDe"]


def test_one_leading_zero_makes_postcodes_but_not_ages_codes(read_column):
    assert read_column(["05", *range(20, 90)])[0].kind == "number"
    assert read_column(["02134", *range(10_020, 10_090)])[1][0] == "02134"


def test_a_unit_in_the_cells_is_pointed_out(read_column):
    assert 'the unit "kg"' in read_column([f"{number} kg" for number in range(60, 75)] * 3)[2]


def test_a_first_row_without_results_is_not_a_line_of_units(read):
    assert read("a,b / ND,ND / 1,2 / 3,4 / 5,6 / 7,8").frame["a"].to_list() == [None, 1, 3, 5, 7]


def test_a_point_that_may_mark_thousands_is_pointed_out(read_column):
    _, values, notes = read_column(["1.234", "2.500"], delimiter=";")
    assert values == [1.234, 2.5]
    assert "--decimal" in notes
