"""The command and the Python that reproduce an analysis, in the folder that holds the user's own file."""

import shlex
from collections.abc import Iterator
from typing import Any

from pellucid.app.tables.files import MODEL, REPORT, ROWS, download_name
from pellucid.store.analyses import Analysis


def command(analysis: Analysis, parent: Analysis | None) -> str:
    start = ["predict", download_name(parent, MODEL)] if parent else ["map"]
    outputs = {"-o": REPORT, "--rows": ROWS} | ({} if parent else {"--model": MODEL})
    words = ["pellucid", *start, _table(analysis), *as_flags(analysis.options | analysis.reading)]
    for flag, file in outputs.items():
        words += [flag, download_name(analysis, file)]
    return shlex.join(words)


def python(analysis: Analysis, parent: Analysis | None) -> str:
    table, rows = repr(_table(analysis)), download_name(analysis, ROWS)
    if parent:
        given = _keywords({"rows": rows} | analysis.options | analysis.reading)
        steps = [f"result = pellucid.predict_table({download_name(parent, MODEL)!r}, {table}{given})"]
    else:
        steps = [
            f"table = pellucid.read_table({table}{_keywords(analysis.reading)})",
            f"result = pellucid.map_table(table{_keywords(analysis.options)})",
            f"result.save_rows({rows!r})",
            f"result.save_model({download_name(analysis, MODEL)!r})",
        ]
    return "\n".join(["import pellucid", "", *steps, f"result.save({download_name(analysis, REPORT)!r})"])


def _table(analysis: Analysis) -> str:
    """A file's name must not be taken for an option, a home folder or a built-in."""
    name = analysis.table.name
    return f"./{name}" if analysis.table.file and name.startswith(("-", "~", "example:")) else name


def as_flags(settings: dict[str, Any]) -> Iterator[str]:
    for name, value in settings.items():
        if name == "header":
            yield "--header" if value else "--no-header"
        elif name == "kinds":
            for column, kind in value.items():
                yield from ("--kind", f"{column}={kind}")
        else:
            for each in value if isinstance(value, list) else [value]:
                yield from (f"--{name.replace('_', '-')}", str(each))


def _keywords(settings: dict[str, Any]) -> str:
    return "".join(f", {name}={value!r}" for name, value in settings.items())
