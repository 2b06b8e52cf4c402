"""What a report is called when the user does not say."""

from pathlib import Path


def report_name(table: str, job: str) -> str:
    stem = Path(table.removeprefix("example:").removesuffix(".gz")).stem
    return f"{'table' if stem in ('', '-') else stem}-{job}.html"
