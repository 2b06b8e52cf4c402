import csv
import datetime as dt
import os
from math import nan

import numpy as np
import openpyxl
import polars as pl
import pytest
from numpy.testing import assert_array_equal

from pellucid.data.frames import as_table
from pellucid.data.leaves import read_leaves, write_leaves
from pellucid.data.reading import load_table
from pellucid.data.row_formats import FORMATS
from pellucid.data.writing import check_outputs, check_rows_output, rows_writer, write_atomically, write_rows
from pellucid.errors import InputError


def written(tmp_path, table, added):
    write_rows(tmp_path / "out.csv", table, added)
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.reader(stream))


def test_rows_are_written_as_they_were(read, tmp_path):
    table = read(',code,x,p / 9007199254740993,007,1.50,NA / 2,07," é, ""a""",')
    assert written(tmp_path, table, {"p": np.array([0.5, nan]), "p_2": np.array(["a", None])}) == [
        ["", "code", "x", "p", "p_3", "p_2"],
        ["9007199254740993", "007", "1.50", "NA", "0.5", "a"],
        ["2", "07", ' é, "a"', "", "", ""],
    ]


def test_formulas_stay_text_and_negative_numbers_stay_numbers(read, tmp_path):
    table = read("=a;b / =1+1;-5 / @x;-1,5 / -2+3;-1e-3 / +cmd;- / a=b;-5%")
    assert written(tmp_path, table, {"-c": ["=A1", "ok", "-1", "", None]}) == [
        ["'=a", "b", "'-c"],
        ["'=1+1", "-5", "'=A1"],
        ["'@x", "-1,5", "ok"],
        ["'-2+3", "-1e-3", "-1"],
        ["'+cmd", "-", ""],
        ["a=b", "-5%", ""],
    ]


def test_atomic_writing_leaves_one_ordinary_file(tmp_path):
    (tmp_path / "plain").write_text("")
    write_atomically(tmp_path / "out", "é")
    assert (tmp_path / "out").read_bytes() == "é".encode()
    assert (tmp_path / "out").stat().st_mode == (tmp_path / "plain").stat().st_mode
    with pytest.raises(InputError, match="Cannot write"):
        write_atomically(tmp_path / "absent" / "out", b"")


def test_an_interrupted_write_leaves_the_earlier_output(tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    write_atomically(tmp_path / "out", "old")
    monkeypatch.setattr(os, "replace", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write_atomically(tmp_path / "out", "new")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(
    ("outputs", "message"),
    [
        (["./in.csv"], "replace the input"),
        (["soft"], "replace the input"),
        (["hard"], "replace the input"),
        (["a.html", "./a.html"], "one file"),
        (["absent/a.html"], "does not exist"),
        (["."], "is a folder"),
    ],
)
def test_harmful_outputs_are_refused(tmp_path, monkeypatch, outputs, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.csv").write_text("a")
    (tmp_path / "soft").symlink_to("in.csv")
    (tmp_path / "hard").hardlink_to("in.csv")
    check_outputs(["a.html", None], ["in.csv", "-", "example:iris"])
    with pytest.raises(InputError, match=message):
        check_outputs(outputs, ["in.csv"])


LEAVES = [[4, nan], [nan, nan], [7, 12]]


@pytest.mark.parametrize(
    "text",
    [
        "4,\n,\n7,12\n",
        '"","V1","V2"\n"1",4,NA\n"2",NA,NA\n"3",7,12\n',
        '"","1","2"\n"a",4,NA\n"b",NA,NA\n"c",7,12\n',
        '"V1" "V2"\n"1" 4 NA\n"2" NA NA\n"3" 7 12\n',
        ",0,1\n0,4.0,\n1,,\n2,7.0,12.0\n",
        "0\t1\n4\t\n\t\n7\t12\n",
        "4.0e+00 nan\nnan nan\n7.0e+00 1.2e+01\n",
    ],
)
def test_leaves_from_any_program(tmp_path, text):
    (tmp_path / "leaves").write_text(text)
    assert_array_equal(read_leaves(tmp_path / "leaves", 3), LEAVES)


@pytest.mark.parametrize("matrix", [LEAVES, [[4], [nan], [nan]]])
def test_leaves_round_trip(tmp_path, matrix):
    write_leaves(tmp_path / "leaves", np.array(matrix))
    assert_array_equal(read_leaves(tmp_path / "leaves", 3), matrix)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("5,3\n4,2\n7,1\n8,8\n", "4 rows of leaves, but the table has 3"),
        ("a,b\n4,2\n7,1\n", "2 rows of leaves"),
        ("5,3\n4,x\n7,1\n", 'line 2: "x"'),
        ("5,3,1\n4,2\n7,1,1\n", "line 2: 2 cells"),
    ],
)
def test_bad_leaves_name_the_cause(tmp_path, text, message):
    (tmp_path / "leaves").write_text(text)
    with pytest.raises(InputError, match=message):
        read_leaves(tmp_path / "leaves", 3)


AWKWARD = (
    "code;id;x;day;note / 007;9007199254740993;-1,5;2023-05-04;=1+1"
    " / 07;2;0,30000000000000004;1850-01-01;<r>é&</r> / 7;3;NA;;-5"
)


def test_excel_holds_numbers_dates_and_harmless_text(read, tmp_path):
    write_rows(tmp_path / "out.xlsx", read(AWKWARD), {"x": np.array([nan, 1, -2])})
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert list(sheet.values) == [
        ("code", "id", "x", "day", "note", "x_2"),
        ("007", "9007199254740993", -1.5, dt.datetime(2023, 5, 4), "=1+1", None),
        ("07", 2, 0.30000000000000004, "1850-01-01", "<r>é&</r>", 1),
        ("7", 3, "NA", None, -5, -2),
    ]
    assert sheet["E2"].data_type == "s"


def test_parquet_is_typed_where_no_cell_would_change(read, tmp_path):
    write_rows(tmp_path / "out.parquet", read(AWKWARD), {})
    assert pl.read_parquet(tmp_path / "out.parquet").rows() == [
        ("007", 9007199254740993, -1.5, dt.date(2023, 5, 4), "=1+1"),
        ("07", 2, 0.30000000000000004, dt.date(1850, 1, 1), "<r>é&</r>"),
        ("7", 3, None, None, "-5"),
    ]


@pytest.mark.parametrize("ending", FORMATS)
def test_batches_make_one_file_and_a_failure_leaves_it(read, tmp_path, ending):
    first, second = read("a,b,c / 1,1, / 2,2,"), read("a,b,c / 2.5,é,4 / 3,f,5")
    path = tmp_path / f"out{ending}"
    with rows_writer(path) as write:
        write(first, {"p": [None, None]})
        write(second, {"p": ["u", "v"]})
    with pytest.raises(KeyboardInterrupt), rows_writer(path) as write:
        write(first, {})
        raise KeyboardInterrupt
    assert load_table(path).frame.rows() == [
        (1, "1", None, None),
        (2, "2", None, None),
        (2.5, "é", 4, "u"),
        (3, "f", 5, "v"),
    ]
    assert {x.name for x in tmp_path.iterdir()} == {path.name, "t.csv"}


def test_what_cannot_be_written_is_refused(read, tmp_path):
    with pytest.raises(InputError, match=r"\.xls is not a format.*\.xlsx"):
        check_rows_output("out.xls")
    with pytest.raises(InputError, match="16,384 columns"):
        check_rows_output("out.XLSX", as_table(np.zeros((1, 16_385))))
    with pytest.raises(InputError, match="32,767 characters"):
        write_rows(tmp_path / "out.xlsx", read("a,b / 1," + "x" * 40_000), {})


def test_a_read_only_folder_is_refused_before_the_work(tmp_path, monkeypatch):
    monkeypatch.setattr("os.access", lambda path, mode: path != tmp_path)  # root can write anywhere
    with pytest.raises(InputError, match="read-only"):
        check_outputs([tmp_path / "report.html"], [])
