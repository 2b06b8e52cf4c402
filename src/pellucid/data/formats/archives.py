"""What a workbook's archive says about a sheet that the cell reader does not."""

import re
from pathlib import PurePosixPath
from xml.etree import ElementTree
from zipfile import ZipFile

from pellucid.data import limits
from pellucid.data.notes import counted, quoted

Range = tuple[tuple[int, int], tuple[int, int]]  # first and last (row, column), from 0

_FILLED = re.compile(rb'<(?:\w+:)?c [^>]*?r="([A-Z]{1,3})(\d+)"[^>/]*>')
_NO_RESULT = re.compile(rb'<c (?![^>]*t="str")[^>]*><f[^<]*(?:</f>)?(?:<v ?/>|<v></v>)?</c>')
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def survey_sheet(archive: ZipFile, sheet: str, name: str) -> list[str]:
    """Refuse cells that lie too far apart, since the reader fills the rectangle between them. Gives notes."""
    rows = columns = unsaved = 0
    with archive.open(_part_of(archive, sheet)) as part:
        rest = b""
        while block := part.read(1 << 22):
            text, end, rest = (rest + block).rpartition(b"row>")
            rest = rest[-(1 << 22) :]
            if end and (cells := _FILLED.findall(text)):
                letters, numbers = zip(*cells, strict=True)
                columns = max(columns, *map(_column_number, set(letters)))
                rows = max(rows, *map(int, set(numbers)))
                limits.check_shape(f"{name}, sheet {quoted(sheet)},", rows - 1, columns)
            unsaved += len(_NO_RESULT.findall(text)) if b"<f" in text else 0
    if not unsaved:
        return []
    return [
        f"Took {counted(unsaved, 'formula')} with no saved result as missing. "
        "Open the workbook in a spreadsheet program and save it again."
    ]


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**power for power, letter in enumerate(reversed(letters)))


def _part_of(archive: ZipFile, sheet: str) -> str:
    sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind(".//{*}sheet")
    keys = next(x.attrib for x in sheets if x.get("name") == sheet)
    link = next(value for key, value in keys.items() if key.endswith("}id"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    target = next(x.attrib["Target"] for x in links if x.get("Id") == link)
    path = str(PurePosixPath("/xl") / target)[1:].lower()
    return next(member for member in archive.namelist() if member.lower() == path)


def ods_merges(archive: ZipFile, sheet: str) -> list[Range]:
    merges, inside, row = [], False, 0
    with archive.open("content.xml") as part:
        for event, element in ElementTree.iterparse(part, ("start", "end")):
            if event == "start" and element.tag == f"{_ODS}table":
                inside = element.get(f"{_ODS}name") == sheet
            elif event == "end" and element.tag == f"{_ODS}table-row":
                column = 0
                for cell in element if inside else ():
                    down, across = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
                    if down * across > 1:
                        merges.append(((row, column), (row + down - 1, column + across - 1)))
                    column += _count(cell, "columns-repeated")
                row += inside * _count(element, "rows-repeated")
                element.clear()
    return merges


def _count(element: ElementTree.Element, what: str) -> int:
    return int(element.get(f"{_ODS}number-{what}", 1))
