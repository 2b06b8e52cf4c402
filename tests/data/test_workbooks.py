import datetime as dt
import gzip
import io
import struct
import zipfile

import openpyxl
import pytest
import xlsxwriter

from pellucid.errors import InputError

ROWS = [["id", "dose", "arm"], [1, 1.234, "a"], [2, 987, "b"], [3, 2.5, "a"]]


def workbook(*sheets, merges=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for number, rows in enumerate(sheets):
        sheet = book.create_sheet(["Cover", "Data", "2"][number])
        for row in rows:
            sheet.append(row)
    for cells in merges:
        sheet.merge_cells(cells)
    book.save(content := io.BytesIO())
    return content.getvalue()


def ods(rows):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        spaces = " ".join(
            f'xmlns:{x}="urn:oasis:names:tc:opendocument:xmlns:{x}:1.0"' for x in ("office", "table", "text")
        )
        archive.writestr(
            "content.xml",
            f'<office:document-content {spaces}><office:body><office:spreadsheet><table:table table:name="S">{rows}'
            "</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return content.getvalue()


def xlsb(rows):
    """The fewest records of Excel's binary workbook format."""

    def record(kind, body=b""):
        head = [kind] if kind < 128 else [kind & 127 | 128, kind >> 7]
        return bytes([*head, len(body)]) + body

    def text(value):
        return struct.pack("<I", len(value)) + value.encode("utf-16-le")

    def cell(place, value):
        kind, body = (6, text(value)) if isinstance(value, str) else (5, struct.pack("<d", value))
        return record(kind, struct.pack("<II", place, 0) + body)

    sheet = record(129) + record(148, struct.pack("<4I", 0, len(rows) - 1, 0, len(rows[0]) - 1)) + record(145)
    for number, row in enumerate(rows):
        sheet += record(0, struct.pack("<I13x", number)) + b"".join(cell(*x) for x in enumerate(row))
    entry = record(156, struct.pack("<II", 0, 1) + text("rId1") + text("Data"))
    link = '<Relationships><Relationship Id="rId1" Type="{}" Target="{}"/></Relationships>'
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships/"
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("_rels/.rels", link.format(kinds + "officeDocument", "xl/workbook.bin"))
        archive.writestr("xl/workbook.bin", record(131) + record(143) + entry + record(144) + record(132))
        archive.writestr("xl/_rels/workbook.bin.rels", link.format(kinds + "worksheet", "worksheets/1.bin"))
        archive.writestr("xl/worksheets/1.bin", sheet + record(146) + record(130))
    return content.getvalue()


def ods_row(*cells, extra=""):
    return f"<table:table-row {extra}>{''.join(cells)}</table:table-row>"


def ods_cell(value, extra=""):
    kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
    return f"<table:table-cell office:value-type={kind} {extra}><text:p>{value}</text:p></table:table-cell>"


@pytest.mark.parametrize("cover", [[], [["A study"], ["by somebody"]]])
def test_the_first_sheet_with_a_table_is_read(read, cover):
    table = read(gzip.compress(workbook(cover, ROWS)))
    assert table.frame.rows() == list(map(tuple, ROWS[1:]))
    assert 'sheet "Data"' in table.notes[0]


def test_a_binary_workbook(read):
    assert read(xlsb(ROWS)).frame.rows(named=True) == [dict(zip(ROWS[0], x, strict=True)) for x in ROWS[1:]]


def test_a_sheet_is_chosen_by_name_before_number(read):
    content = workbook([], ROWS, [["x", "y"], [1, 2]])
    assert [read(content, sheet=x).frame.width for x in ("data", 2, "2", "3")] == [3, 3, 2, 2]
    with pytest.raises(InputError, match=r'no sheet "4".*2 "Data"'):
        read(content, sheet=4)
    with pytest.raises(InputError, match=r'"Cover".* is empty'):
        read(content, sheet=1)


def test_titles_margins_and_totals_are_left_out(read):
    rows = [[], [None, "Trial 7"], [], *([None, *row] for row in ROWS), [None, "Total", 990.7]]
    table = read(workbook(rows, merges=["B2:D2"]))
    assert table.frame.to_dict(as_series=False) == {
        "id": [1, 2, 3],
        "dose": [1.234, 987, 2.5],
        "arm": list("aba"),
    }
    assert table.place(0) == "line 5"


def test_merged_cells_in_the_header_and_the_rows(read):
    rows = [
        ["site", "pressure", None],
        [None, "high", "low"],
        ["x", 120, 80],
        [None, 130, 85],
        ["y", 140, 90],
    ]
    table = read(workbook(rows, merges=["A1:A2", "B1:C1", "A3:A4"]))
    assert table.frame.columns == ["site", "pressure high", "pressure low"]
    assert table.frame["site"].to_list() == ["x", "x", "y"]
    assert "merged" in " ".join(table.notes)


def test_errors_and_formulas_without_results_are_missing_with_a_note(read):
    table = read(workbook([["a", "b"], [1.5, 1], ["#DIV/0!", 2], [2, "=1+1"]]))
    assert table.frame.rows() == [(1.5, 1), (None, 2), (2, None)]
    assert "#DIV/0!" in " ".join(table.notes)
    assert "1 formula" in table.notes[0]


@pytest.mark.parametrize(("from_1904", "day"), [(False, dt.date(2023, 3, 15)), (True, dt.date(2027, 3, 16))])
def test_dates_in_both_systems(read, from_1904, day):
    with xlsxwriter.Workbook(content := io.BytesIO(), {"date_1904": from_1904}) as book:
        sheet, dated = book.add_worksheet(), book.add_format({"num_format": "dd/mm/yyyy hh:mm"})
        sheet.write_row(0, 0, ["day", "moment", "count"])
        sheet.write_row(1, 0, [45000, 45000.5], dated)
        sheet.write(1, 2, 45000)
    assert read(content.getvalue()).frame.row(0) == (day, dt.datetime.combine(day, dt.time(12)), 45000)


def test_a_mixed_column_loses_no_cell(read):
    table = read(workbook([["x", "y"], [7, 1], ["7", 2], ["pending", 3], [dt.date(2023, 3, 15), 4]]))
    assert table.frame["x"].to_list() == ["7", "7", "pending", "2023-03-15"]


def test_stored_numbers_are_not_read_by_their_spelling(read):
    table = read(workbook([["x", "y", "code"], [1.234, 1.234, "007"], ["2,5", 987, "07"]]), decimal=",")
    assert table.frame.rows() == [(1.234, 1.234, "007"), (2.5, 987, "07")]


def test_open_document_with_merged_and_repeated_cells(read):
    rows = ods_row(ods_cell("site"), ods_cell("x"), ods_cell("y"))
    rows += ods_row(
        ods_cell("p"),
        ods_cell(1.5, 'table:number-columns-repeated="2"'),
        extra='table:number-rows-repeated="2"',
    )
    rows += ods_row(ods_cell("q", 'table:number-rows-spanned="2"'), ods_cell(2), ods_cell(3))
    rows += ods_row("<table:covered-table-cell/>", ods_cell(4), ods_cell(5))
    assert read(ods(rows)).frame.rows() == [("p", 1.5, 1.5), ("p", 1.5, 1.5), ("q", 2, 3), ("q", 4, 5)]


def test_small_files_that_span_vast_sheets_are_refused(read):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(content := io.BytesIO())
    vast = ods_row(
        ods_cell(1, 'table:number-columns-repeated="16000"'), extra='table:number-rows-repeated="1000000"'
    )
    for data in (content.getvalue(), ods(vast)):
        with pytest.raises(InputError, match="limit"):
            read(data)
