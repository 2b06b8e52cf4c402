import datetime as dt
import gzip
import io
import json
import os
import sys
import zipfile

import numpy as np
import pandas as pd
import polars as pl
import pyreadstat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import pellucid
from pellucid.api.tables import table_from
from pellucid.data import limits
from pellucid.data.damage import hiding_panics
from pellucid.data.formats.arff import read_arff
from pellucid.data.frames import as_table
from pellucid.data.reading import load_table
from pellucid.data.writing import write_rows
from pellucid.errors import InputError

FRAME = pd.DataFrame({"dose": [1.234, 987, np.nan, -2], "code": ["007", "07", "7", "7"], "arm": list("abab")})
ARFF_HEAD = "@relation r\n@attribute dose real\n@attribute code string\n@attribute arm {a,b}\n@data\n"
WRITERS = {
    "xlsx": lambda path: write_rows(path, as_table(FRAME), {}),
    "parquet": lambda path: as_table(FRAME).cells.write_parquet(path),
    "jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "json": lambda path: FRAME.to_json(path, orient="records", indent=2),
    "arff": lambda path: path.write_text(ARFF_HEAD + FRAME.to_csv(index=False, header=False, na_rep="?")),
    "sav": lambda path: pyreadstat.write_sav(FRAME, path),
    "zsav": lambda path: pyreadstat.write_sav(FRAME, path, compress=True),
    "por": lambda path: pyreadstat.write_por(FRAME, path),
    "dta": lambda path: FRAME.to_stata(path, write_index=False, version=118),
    "old.dta": lambda path: FRAME.to_stata(path, write_index=False, version=114),
    "sas7bdat": lambda path: pyreadstat.write_sas7bdat(FRAME, path),
    "xpt": lambda path: pyreadstat.write_xport(FRAME, path),
}


@pytest.fixture(params=WRITERS)
def sample(request, tmp_path):
    path = tmp_path / f"sample.{request.param}"
    WRITERS[request.param](path)
    return path.read_bytes()


def zipped(content):
    with zipfile.ZipFile(archive := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as members:
        members.writestr("table", content)
    return archive.getvalue()


@pytest.mark.parametrize("pack", [bytes, gzip.compress, zipped])
def test_every_format_is_known_by_content_on_standard_input(sample, monkeypatch, pack):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(pack(sample))))
    dose, code, arm = load_table("-").frame
    np.testing.assert_allclose(dose.to_numpy(), FRAME["dose"], rtol=1e-12)
    assert (code.to_list(), arm.to_list()) == (["007", "07", "7", "7"], list("abab"))


def test_half_a_file_gets_a_plain_message(sample, read):
    with pytest.raises(InputError, match=r"t\.csv"):
        read(sample[: len(sample) // 2 - 3])


@pytest.mark.parametrize(("limit", "value"), [("MAX_ROWS", 2), ("MAX_COLUMNS", 2), ("MAX_CELL_LENGTH", 2)])
def test_limits_hold_in_every_format(sample, read, monkeypatch, limit, value):
    monkeypatch.setattr(limits, limit, value)
    with pytest.raises(InputError, match="limit of 2 "):
        read(sample)


def test_unpacked_size_is_limited(read, monkeypatch):
    text = b"a,b\n" + b"1,2\n" * 50_000
    pl.DataFrame({"a": ["x" * 200_000]}).write_parquet(parquet := io.BytesIO(), statistics=False)
    monkeypatch.setattr(limits, "MAX_BYTES", 100_000)
    for content in (
        gzip.compress(text),
        gzip.compress(text) + gzip.compress(b"1,2"),
        zipped(text),
        parquet.getvalue(),
    ):
        with pytest.raises(InputError, match="100,000 bytes"):
            read(content)


def test_what_a_failing_parser_prints_is_hidden_and_nothing_else(capfd):
    with pytest.raises(EOFError), hiding_panics():
        os.write(2, b"panicked ")
        raise EOFError
    with hiding_panics():
        os.write(2, b"during ")
    os.write(2, b"after")
    assert capfd.readouterr().err == "during after"


def test_parquet_types(read):
    columns = {
        "id": [2**53 + 1, None],
        "lab": [{"a": 1.5}, {"a": 2.0}],
        "tags": [[1], []],
        "stage": ["1", "2"],
    }
    pl.DataFrame(columns).cast({"stage": pl.Categorical}).write_parquet(content := io.BytesIO())
    table = read(content.getvalue())
    assert table.frame.row(0, named=True) == {"id": 2**53 + 1, "lab.a": 1.5, "tags": "[1]", "stage": "1"}
    assert [column.kind for column in table.columns] == ["id", "number", "text", "category"]


def test_json_records_may_differ_and_nest(read):
    records = [{"id": 10**20 + 1, "x": 1}] * 6000 + [{"x": 2.5, "lab": {"ok": True}, "tags": ["é"]}]
    table = read("\n".join(map(json.dumps, records)))
    assert table.frame.row(0) == (str(10**20 + 1), 1, None, None)
    assert table.frame.row(-1, named=True) == {"id": None, "x": 2.5, "lab.ok": "True", "tags": '["é"]'}


def test_the_whole_of_arff(read):
    table = read(
        r"""% a comment
@RELATION 'a test'
@attribute 'body mass' NUMERIC % kg
@ATTRIBUTE class {1, 2,
   'a, b'}
@attribute seen date "dd.MM.yyyy 'at' HH:mm"
@attribute bag relational
  @attribute inner numeric
@end bag
@attribute remark string
@DATA
1.234, 'a, b', "04.05.2023 at 10:30", '1\n2', 'it\'s 5%' % a comment
?	2	?	?	"{x}", {0.5}
{4 z}
{0 -3, 1 ?}
"""
    )
    assert table.frame.rows() == [
        (1.234, "a, b", dt.datetime(2023, 5, 4, 10, 30), "1\n2", "it's 5%"),
        (None, "2", None, None, "{x}"),
        (0, "1", None, None, "z"),
        (-3, None, None, None, None),
    ]
    assert (table.target, table.place(1)) == ("class", "line 13")
    assert "weights" in " ".join(table.notes)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text("a ,%?{}'\"\\\né", max_size=6), min_size=1, max_size=5), st.sampled_from("'\""))
def test_quoted_arff_strings_come_back(cells, quote):
    escapes = str.maketrans({"\\": "\\\\", quote: "\\" + quote, "\n": "\\n"})
    rows = "\n".join(f"1,{quote}{cell.translate(escapes)}{quote},a" for cell in cells)
    assert read_arff((ARFF_HEAD + rows).encode(), "t").cells["code"].to_list() == cells


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ARFF_HEAD + "1,x,c", 'line 6: "c" is not one of the declared'),
        (ARFF_HEAD + "one,x,a", 'line 6: "one" is not a number'),
        (ARFF_HEAD + "1,5,x,a", "line 6: 4 values for 3"),
        (ARFF_HEAD + "1,'x,a", "line 6: a quotation mark"),
        (ARFF_HEAD + "{3 a}", "line 6.*index"),
        (ARFF_HEAD, "no rows"),
        ('{"a":1} / {"a":', "line 2: not a JSON record"),
        ('{"a":1} / [1]', "line 2: not a JSON record"),
        ('// export / {"a":1,"b":2}', "line 1: not a JSON record"),
        ('{"a":1,"a":2}', "twice"),
        ('{"a":[1,2],"b":[3,4]}', "one object for each row"),
    ],
)
def test_bad_records_name_the_line(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    "header", ["mass\tlegs\tbed\ty / c\t2 4\tc\td / \t\tmeta unit=no\tclass", "C#mass\tD#legs\tmC#bed\tcD#y"]
)
def test_orange_headers(read, header):
    text = header + " / 1.5\t2\t7\t0 / ~\t4\t8\t1"
    table = read(text)
    assert table.frame.to_dict(as_series=False) == {
        "mass": [1.5, None],
        "legs": ["2", "4"],
        "bed": [7, 8],
        "y": ["0", "1"],
    }
    assert (table.target, table.column("bed").reason) == ("y", 'the file marks it as "meta"')
    assert read(text, kinds={"LEGS": "number"}).column("legs").kind == "number"


def test_a_column_added_to_an_orange_file_spoils_no_other(read):
    table = read("x\ty\tz / c\td\tok / \tclass\tok / 1\ta\tok / 2\tb\tno")
    assert (table.target, table.frame["x"].to_list()) == ("y", [1, 2])


def test_data_that_looks_like_an_orange_header_stays(read):
    assert read("q1,q2 / c,d / c,m / a,b / d,a", header=True).frame.height == 4
    assert read("a,b / first class,second class / x,y").frame.height == 2
    assert read("C#1,D#2,x / 1,2,3").frame.columns == ["C#1", "D#2", "x"]


def test_value_labels_and_user_missing_values(tmp_path):
    frame = pd.DataFrame({"sex": [1.0, 2, 9], "age": [30.0, 998, 41], "pain": [0.0, 4, 10]})
    frame["seen"] = [dt.date(2023, 5, 4)] * 3
    labels = {"sex": {1: "male", 2: "female", 9: "refused"}, "pain": {0: "none", 10: "worst"}}
    missing = {"sex": [9], "age": [{"lo": 990, "hi": 999}]}
    pyreadstat.write_sav(frame, tmp_path / "t.sav", variable_value_labels=labels, missing_ranges=missing)
    table = load_table(tmp_path / "t.sav")
    day = dt.date(2023, 5, 4)
    assert table.frame.rows() == [("male", 30, 0, day), ("female", None, 4, day), (None, 41, 10, day)]
    assert '9 "refused" as missing' in " ".join(table.notes)


def test_stata_labels_and_lettered_missing_values(tmp_path):
    frame = pd.DataFrame({"x": [1.5, "a", 2.0], "y": [1, 2, 1]})
    pyreadstat.write_dta(
        frame,
        tmp_path / "t.dta",
        missing_user_values={"x": ["a"]},
        variable_value_labels={"y": {1: "no", 2: "yes"}},
    )
    assert load_table(tmp_path / "t.dta").frame.rows() == [(1.5, "no"), (None, "yes"), (2, "no")]


def test_a_missing_extra_says_how_to_get_it(read, monkeypatch):
    monkeypatch.setitem(sys.modules, "pyreadstat", None)
    with pytest.raises(InputError, match="stats extra"):
        read(b"$FL2@(#) SPSS DATA FILE\0")


def test_a_read_frame_stands_for_its_file_until_it_is_changed(tmp_path):
    (tmp_path / "t.csv").write_text("stage,x\n1,1.50\n2,2\n1,3\n")
    frame = pellucid.read_table(tmp_path / "t.csv", kinds={"stage": "category"})
    assert table_from(frame).cells["x"][0] == "1.50"
    assert table_from(frame.head(2)).column("stage").kind == "category"
    frame[0, "x"] = 9
    assert table_from(frame).frame["x"][0] == 9
