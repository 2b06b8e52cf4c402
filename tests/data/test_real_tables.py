import csv
import gzip
import io
import re
from functools import cache

import pytest

import pellucid
from pellucid.data.frames import as_table
from pellucid.data.reading import load_table
from pellucid.data.writing import write_rows

pytestmark = pytest.mark.filterwarnings("ignore::pellucid.api.tables.ReadingNote")
loaded = cache(load_table)

# Rows, columns and missing cells, as published with the files.
REAL = {
    "processed.cleveland.data": (303, 14, 6),
    "Heart.csv": (303, 15, 6),
    "heart_disease.tab": (303, 14, 6),
    "zoo.tab": (101, 18, 0),
    "titanic.csv": (891, 12, 866),
    "penguins.csv": (344, 8, 19),
    "penguins_raw.csv": (344, 17, 336),
    "agaricus-lepiota.data": (8124, 23, 2480),
    "SMSSpamCollection": (5574, 2, 0),
    "bank-full.csv.gz": (45211, 17, 0),
    "winequality-red.csv": (1599, 12, 0),
    "adult.data.gz": (32561, 15, 4262),
    "Telco-Customer-Churn.csv": (7043, 21, 11),
    "khan.csv.gz": (83, 2309, 0),
    "titanic3.xls": (1309, 14, 3855),
    "Default.xlsx": (10000, 5, 0),
    "weather.nominal.arff": (14, 5, 0),
    "contact-lenses.arff": (24, 5, 0),
    "vote.arff": (435, 17, 392),
    "labor.arff": (57, 17, 326),
}


def test_every_real_table_is_listed(real_data):
    assert {path.name for path in (real_data / "tables").iterdir()} == set(REAL)


@pytest.mark.parametrize("name", REAL)
def test_real_tables_have_their_published_size_and_type_the_same_again(real_data, name):
    table = loaded(real_data / "tables" / name)
    assert (*table.frame.shape, sum(table.frame.null_count().row(0))) == REAL[name]
    again = as_table(pellucid.read_table(real_data / "tables" / name))
    assert [column.kind for column in again.columns] == [column.kind for column in table.columns]
    assert again.frame.equals(table.frame)


@pytest.mark.parametrize(
    ("name", "target"),
    [
        ("zoo.tab", "type"),
        ("heart_disease.tab", "diameter narrowing"),
        ("vote.arff", "Class"),
        ("weather.nominal.arff", "play"),
    ],
)
def test_files_know_their_target(real_data, name, target):
    assert loaded(real_data / "tables" / name).target == target


def test_titanic_names_tickets_and_cabins_are_not_categories(real_data):
    table = loaded(real_data / "tables" / "titanic.csv")
    left_out = {column.name: column.kind for column in table.columns if column.reason}
    assert left_out == {"PassengerId": "id", "Name": "text", "Ticket": "text", "Cabin": "text"}


def test_mapping_a_read_frame_is_mapping_the_file(real_data):
    path = real_data / "tables" / "zoo.tab"
    from_frame = pellucid.map_table(pellucid.read_table(path), trees=30)
    assert from_frame.to_dict() == pellucid.map_table(path, trees=30).to_dict()


def as_csv(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def european(rows):
    commas = [
        [x.replace(".", ",") if re.fullmatch(r"\s*-?\d*\.\d+(e-?\d+)?", x) else x for x in row]
        for row in rows
    ]
    return as_csv(commas, ";").encode()


VARIANTS = {
    "semicolons and decimal commas": european,
    "windows": lambda rows: as_csv(rows).encode("cp1252"),
    "utf-16": lambda rows: as_csv(rows, "\t").encode("utf-16"),
    "title": lambda rows: ("Export of 4 May\n\n" + as_csv(rows)).encode(),
    "empty rows": lambda rows: as_csv(
        [*rows[:5], [], *rows[5:9], [""] * len(rows[0]), *rows[9:], []]
    ).encode(),
    "crlf": lambda rows: as_csv(rows).replace("\n", "\r\n").encode(),
    "cr": lambda rows: as_csv(rows).replace("\n", "\r").encode(),
}


@cache
def top_rows(path):
    table = loaded(path)
    cells = table.cells[:200, :60].cast(str).fill_null("").rows()
    rows = [table.header[:60], *cells] if table.header else cells
    return [[cell.encode("cp1252", "replace").decode("cp1252") for cell in row] for row in rows]


@pytest.mark.parametrize("variant", VARIANTS)
@pytest.mark.parametrize("name", REAL)
def test_real_tables_saved_another_way_read_the_same(real_data, read, name, variant):
    rows = top_rows(real_data / "tables" / name)
    clean, other = read(as_csv(rows).encode()), read(VARIANTS[variant](rows))
    assert clean.frame.height == min(REAL[name][0], 200)
    assert other.frame.equals(clean.frame)


@pytest.mark.parametrize("name", [name for name in REAL if name.endswith((".arff", ".tab"))])
def test_declared_text_formats_saved_another_way_read_the_same(real_data, read, name):
    path = real_data / "tables" / name
    text = path.read_text()
    for content in (
        text.encode("utf-16"),
        text.replace("\n", "\r").encode(),
        text.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        gzip.compress(text.encode()),
    ):
        table = read(content)
        assert table.frame.equals(loaded(path).frame)
        assert table.target == loaded(path).target


@pytest.mark.parametrize("ending", [".xlsx", ".parquet", ".tsv.gz"])
@pytest.mark.parametrize("name", ["titanic3.xls", "penguins_raw.csv", "Heart.csv"])
def test_written_rows_read_back(real_data, tmp_path, name, ending):
    table = loaded(real_data / "tables" / name)
    write_rows(tmp_path / f"out{ending}", table, {})
    assert load_table(tmp_path / f"out{ending}").frame.equals(table.frame)
