"""Which format some bytes are in."""

import re

_SAS = bytes(12) + bytes.fromhex("c2ea8160b31411cfbd92080009c7318c181f1011")
_BINARY = {
    "workbook": rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    "parquet": rb"PAR1[\x00-\x08\x15]",
    "sav": rb"\$FL[23]",
    "por": rb".{0,200}ASCII SPSS PORT FILE",
    "dta": rb"<stata_dta>|[\x68-\x73][\x01\x02]\x01",
    "sas7bdat": re.escape(_SAS),
    "xport": rb"HEADER RECORD\*{7}LIB",
}
_TEXT = {
    "arff": rb"(?i)(?:\s*+%[^\r\n]*+)*+\s*@(?:relation|attribute)\s",
    "json": rb'(?:\s*+(?:#|//|```)[^\n]*+)*+[\s\x1e]*+(?:\[\s*+)?\{\s*+(?:"(?:[^"\\\n]|\\.)*+"\s*:|\}\s*[,\n])',
}
_BY_ENDING = dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), "workbook")
_BY_ENDING |= {".parquet": "parquet", ".sav": "sav", ".zsav": "sav", ".dta": "dta", ".sas7bdat": "sas7bdat"}


def binary_format(data: bytes, name: str) -> str | None:
    """By content. The name counts only for bytes that are no text, since many an .xls file is text."""
    if found := _first_match(_BINARY, data):
        return found
    if b"\0\0\0\0" in data[:4096]:
        return next((kind for ending, kind in _BY_ENDING.items() if name.lower().endswith(ending)), None)
    return None


def text_format(text: bytes, name: str) -> str | None:
    """None for delimited text."""
    if name.lower().removesuffix(".gz").endswith(".arff") and re.search(rb"(?im)^\s*@attribute\s", text):
        return "arff"
    return _first_match(_TEXT, text)


def _first_match(patterns: dict[str, bytes], data: bytes) -> str | None:
    return next((kind for kind, pattern in patterns.items() if re.match(pattern, data, re.DOTALL)), None)
