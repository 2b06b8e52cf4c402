import pytest

from pellucid.data.options import ReadOptions
from pellucid.data.reading import load_table


@pytest.fixture
def read(tmp_path):
    """Read text or bytes as a file, with " / " standing for a line end in text."""

    def read(content, **options):
        path = tmp_path / "t.csv"
        path.write_bytes(content if isinstance(content, bytes) else content.replace(" / ", "\n").encode())
        return load_table(path, ReadOptions(**options))

    return read


@pytest.fixture
def read_column(read):
    """Read cells as the first column of a file: its Column, its typed values and the table's notes."""

    def read_column(cells, name="x", delimiter=",", **options):
        rows = [[name, "group", "y"], *([f'"{cell}"', "a", "b"] for cell in cells)]
        table = read("\n".join(map(delimiter.join, rows)), **options)
        return table.columns[0], table.frame.to_series(0).to_list(), " ".join(table.notes)

    return read_column
