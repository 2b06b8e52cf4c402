"""The files of a finished analysis."""

from pathlib import PurePath

from pellucid.store.analyses import Analysis

REPORT, SUMMARY, ROWS, MODEL = "report.html", "summary.html", "rows.csv", "model.pellucid"
RESULT, SCENE, INPUTS = "result.json", "scene.json", "inputs.json"
FILES = {
    "map": (REPORT, SUMMARY, ROWS, RESULT, SCENE, MODEL, INPUTS),
    "predict": (REPORT, SUMMARY, ROWS, RESULT, SCENE),
    "open": (SCENE, MODEL, INPUTS),
}


def files_of(analysis: Analysis) -> tuple[str, ...]:
    return FILES[analysis.job] if analysis.state == "done" else ()


def download_name(analysis: Analysis, file: str) -> str:
    if analysis.job == "open" and file == MODEL:
        return str(analysis.table.file).lstrip("-~")
    table = analysis.table.file or analysis.table.name.removeprefix("example:")
    stem = PurePath(table.removesuffix(".gz")).stem.lstrip("-~")
    return f"{stem}-{'cases' if analysis.model else 'map'}-{file}"
