"""The files of a finished analysis."""

from pathlib import PurePath

from pellucid.store.analyses import Analysis

REPORT, SUMMARY, ROWS, MODEL = "report.html", "summary.html", "rows.csv", "model.pellucid"
RESULT, SCENE, INPUTS = "result.json", "scene.json", "inputs.json"


def files_of(analysis: Analysis) -> tuple[str, ...]:
    if analysis.state != "done":
        return ()
    return (REPORT, SUMMARY, ROWS, RESULT, SCENE, *(() if analysis.model else (MODEL, INPUTS)))


def download_name(analysis: Analysis, file: str) -> str:
    table = analysis.table.file or analysis.table.name.removeprefix("example:")
    stem = PurePath(table.removesuffix(".gz")).stem.lstrip("-~")
    return f"{stem}-{'cases' if analysis.model else 'map'}-{file}"
