"""Files as people save them."""

import csv
import gzip
import io
import subprocess
import sys

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pellucid.data import limits, sources
from pellucid.data.batches import reading as batches
from pellucid.data.options import ReadOptions
from pellucid.data.reading import load_table
from pellucid.errors import InputError

CLEAN = "age,weight,city\n63,81.5,Zürich\n47,70.25,Genève\n58,,Zürich\n71,90.1,Besançon\n39,55.75,Genève\n"
HEADER, BODY = CLEAN.split("\n", 1)
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")
SAVED = {
    "tabs": (CLEAN.replace(",", "\t"), "tabs"),
    "bars": (CLEAN.replace(",", "|"), "'|'"),
    "decimal commas": (SEMICOLONS, "decimal sign"),
    "declared separator": ("sep=;\n" + SEMICOLONS, "sep="),
    "comma and space": (CLEAN.replace(",", ", "), ""),
    "space and quotes": (CLEAN.replace(",", ", ").replace("Zürich", '"Zürich"'), ""),
    "CRLF": (CLEAN.replace("\n", "\r\n"), ""),
    "CR": (CLEAN.replace("\n", "\r"), ""),
    "doubled CR": (CLEAN.replace("\n", "\r\r\n"), ""),
    "UTF-16": (CLEAN.encode("utf-16"), "UTF-16"),
    "Windows": (CLEAN.encode("cp1252"), "1252"),
    "gzip": (gzip.compress(CLEAN.encode()), ""),
    "title": ("Ward 5, March\n\n" + CLEAN, "Ward 5"),
    "padded title": ("Ward 5,,\nExported:,2024-01-05,\n,,\n" + CLEAN, "lines 1 and 2"),
    "empty rows": ("\n" + CLEAN.replace("\n47", "\n\n,,\n47") + "\n\n", "3 empty rows"),
    "trailing commas": (CLEAN.replace("\n", ",\n"), "no name and no values"),
    "margin": ("".join(f",{line}\n" for line in CLEAN.splitlines()), "no name and no values"),
    "units": (f"{HEADER}\nyears,kg,\n{BODY}", "line 2"),
    "repeated header": (CLEAN.replace("\n58", f"\n{HEADER}\n58"), "line 4"),
    "comments": ("# made by hand\n" + CLEAN.replace("\n58", "\n# second day\n58"), "comment"),
    "totals": (CLEAN + "Total,297.6,\n", "line 7"),
    "footer": (CLEAN + "\nSource: registry\n", "Source"),
}


@pytest.mark.parametrize(("content", "note"), SAVED.values(), ids=SAVED)
def test_a_file_saved_another_way_reads_as_the_clean_one(read, content, note):
    clean, table = read(CLEAN), read(content)
    assert clean.notes == ()
    assert table.frame.to_dict(as_series=False) == clean.frame.to_dict(as_series=False)
    assert note in " ".join(table.notes)


def test_a_trailing_comma_on_data_lines_shifts_nothing(read):
    assert read("x,y / 1,a, / 2,b,").frame.to_dict(as_series=False) == {"x": [1, 2], "y": ["a", "b"]}


def test_a_byte_order_mark_is_no_part_of_a_name(read):
    assert read(b'\xef\xbb\xbf"x",y\n1,a').frame.columns == ["x", "y"]


def test_repeated_names_are_renamed_and_real_ones_kept(read):
    table = read("v,v,v.1,v_2, / 1,2,3,4,5")
    assert table.frame.row(0, named=True) == {"v": 1, "v_3": 2, "v.1": 3, "v_2": 4, "unnamed_5": 5}
    assert '"v_3"' in " ".join(table.notes)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (BODY, ["c1", "c2", "c3"]),
        ("Ward 5,, / ,, / " + BODY, ["c1", "c2", "c3"]),
        ("?,1.5 / 2,2.5 / 3,1.0", ["c1", "c2"]),
        ("a,x / b,x / a,y / b,y", ["c1", "c2"]),
        ("1,2,3 / 4,5,6 / 7,8,9", ["c1", "c2", "c3"]),
        ("0,1,2 / 0.5,1.5,2.5 / 0.1,0.2,0.3", ["0", "1", "2"]),
        ("country,2019,2020 / Peru,1.5,2.5 / Chad,3.5,4.5", ["country", "2019", "2020"]),
        ("age,smoker / 50,smoker / 60,non-smoker", ["age", "smoker"]),
        (",x / 0,1.5 / 1,2.5", ["unnamed_1", "x"]),
        ('"a" "b" / "1" 1.5 "u" / "2" 2.5 "v"', ["unnamed_1", "a", "b"]),
        ("full name / Ann Lee / Bo Li", ["full name"]),
    ],
)
def test_the_header_is_told_from_data(read, text, names):
    assert read(text).frame.columns == names


def test_options_overrule_what_is_inferred(read):
    assert read("1,2 / 3,4", header=True).frame.columns == ["1", "2"]
    assert read("a,b / c,d", header=False).frame.height == 2
    assert read("a:b / 1:2", delimiter=":").frame.row(0) == (1, 2)
    assert read("a,b\nš,1".encode("cp852"), encoding="cp852").frame["a"][0] == "š"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_late_accent_is_read_whole_and_in_batches(encoding, tmp_path, monkeypatch):
    path = tmp_path / "t.csv"
    path.write_text("n,drink\n" + "1,green tea\n" * 30_000 + "2,café crème\n3,5 €\n", encoding)
    monkeypatch.setattr(batches, "BLOCK_BYTES", 50_000)
    for table in (load_table(path), list(batches.read_batches(path))[-1]):
        assert table.cells["drink"][-2:].to_list() == ["café crème", "5 €"]


def test_a_late_batch_names_lines_of_the_file_and_quotes_cells_as_they_are(tmp_path, monkeypatch):
    path, rows = tmp_path / "t.csv", "a,b\n" + "1,2\n" * 1000
    monkeypatch.setattr(batches, "BLOCK_BYTES", 500)
    path.write_text(rows + "\nSee line 77\n")
    assert '"See line 77" (line 1003)' in list(batches.read_batches(path))[-1].notes[-1]
    path.write_text(rows + "1,2,3\n1,2\n")
    with pytest.raises(InputError, match="line 1002: 3 cells"):
        list(batches.read_batches(path))
    path.write_bytes(gzip.compress(rows.encode())[:-9])
    with pytest.raises(InputError, match="damaged or incomplete gzip"):
        list(batches.read_batches(path))


def test_a_long_gzip_is_measured_and_then_read(read, monkeypatch):
    monkeypatch.setattr(sources, "_UNPACKED_ON_TRUST", 10)
    assert read(gzip.compress(CLEAN.encode())).frame.equals(read(CLEAN).frame)


def test_one_column_of_decimal_commas_is_not_split(read):
    assert read("dose / 1,5 / 2,25 / 3").frame["dose"].to_list() == [1.5, 2.25, 3]


def test_a_stray_quotation_mark_swallows_no_row(read):
    table = read('label\ttext / a\t"one / b\ttwo / a\tthree" said / b\t5" tall')
    assert table.frame["text"].to_list() == ['"one', "two", 'three" said', '5" tall']


def test_lines_are_counted_across_cells_with_line_breaks(read):
    table = read('a,b / 1,"x\ny, z" / 2,w')
    assert table.frame["b"].to_list() == ["x\ny, z", "w"]
    assert table.place(1) == "line 4"


def test_a_short_row_is_named(read):
    table = read("a,b,c / 1,2,3 / 4,5 / 6,7,8")
    assert table.frame.row(1) == (4, 5, None)
    assert "line 3" in table.notes[0]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ("", {}, "t.csv is empty"),
        (",, / ,,", {}, "t.csv is empty"),
        ("a,b", {}, "no rows"),
        ("a,b / 1,2 / 3,4,5 / 6,7", {}, "t.csv, line 3: 3 cells.*--delimiter"),
        ('a,b / 1,2 / 3,"x, y / 6,7', {}, "line 3: a quotation mark"),
        (b"a,b\n1,2\n\xe9,3", {"encoding": "utf-8"}, "line 3.*--encoding"),
        ("a,b / 1,2", {"encoding": "nonsense"}, "nonsense is unknown.*--encoding"),
        (gzip.compress(CLEAN.encode())[:-9], {}, "damaged"),
        (b"%PDF-1.4", {}, "Save the table as CSV"),
        ("a,b / 1,2 / 3,padded\0 / 5,6 / 7,8", {}, "line 3: a NUL"),
        ("a,b / 1,2", {"sheet": 1}, "not a workbook"),
        ("a,b / 1,2", {"kinds": {"aa": "id"}}, 'no column "aa".*"a"'),
        ("a,b / 1,2", {"kinds": {"a": "colour"}}, "--kind a=colour"),
        ("a,b / x,2", {"kinds": {"a": "number"}}, "no numbers.*line 2"),
        ("a,b / x,2", {"kinds": {"a": "date"}}, "no dates.*line 2"),
        pytest.param("a,b / 1," + "x" * 1_000_001, {}, "line 2: a cell is longer", id="long cell"),
        pytest.param("a," * 200_001 + "a / 1", {}, "200,000 columns", id="wide"),
    ],
)
def test_bad_input_names_the_cause(read, content, options, message):
    with pytest.raises(InputError, match=message):
        read(content, **options)


def test_size_limits_are_enforced(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="1,000 bytes"):
        read(gzip.compress(b"1,2\n" * 1000))
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    with pytest.raises(InputError, match="3 rows"):
        read(CLEAN)


def test_a_missing_file_or_a_folder_is_bad_input(tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv"):
        load_table(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="folder"):
        load_table(tmp_path)


def test_standard_input_is_read_without_slow_libraries():
    script = (
        "import sys; import pellucid.data.options; assert not {'polars', 'numpy'} & set(sys.modules);"
        "from pellucid.data.reading import load_table; load_table('example:iris');"
        "print(load_table('-').frame.shape, {'sklearn', 'pandas', 'scipy'} & set(sys.modules))"
    )
    result = subprocess.run([sys.executable, "-c", script], input=CLEAN.encode(), capture_output=True)
    assert result.stdout.strip() == b"(5, 3) set()", result.stderr


def test_column_forgives_case_and_lists_the_nearest_names(read):
    table = read("Age,weight,ph,pH / 1,2,3,4")
    assert table.column(" age ").name == "Age"
    with pytest.raises(InputError, match='nearest names are "weight"'):
        table.column("wieght")
    with pytest.raises(InputError, match='"ph" and "pH"'):
        table.column("PH")


WORDS = st.text('abcxyz ,;|\t"\né', max_size=8).map(lambda middle: f"w{middle}w")
NUMBERS = st.none() | st.integers(-(10**7), 10**7).map(lambda cents: cents / 100)


@settings(
    max_examples=150, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
@given(
    rows=st.lists(st.tuples(st.integers(-999, 999), WORDS, NUMBERS), min_size=1, max_size=12),
    delimiter=st.sampled_from(",;\t|"),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    decimal=st.sampled_from(".,"),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
)
def test_random_tables_in_random_dialects_come_back(
    tmp_path, rows, delimiter, line_end, quoting, decimal, encoding
):
    lines = []
    spelled = [(a, b, "" if c is None else f"{c:.2f}".replace(".", decimal)) for a, b, c in rows]
    for row in [("count", "word", "amount"), *spelled]:
        line = io.StringIO()
        csv.writer(line, delimiter=delimiter, quoting=quoting).writerow(row)
        lines.append(line.getvalue().removesuffix("\r\n") + line_end)
    path = tmp_path / "random.csv"
    path.write_bytes("".join(lines).encode(encoding))
    assert load_table(path, ReadOptions(kinds={"word": "text"})).frame.rows() == rows
