"""Results as they are kept between runs, printed, and written into the manual."""

import json
import platform
import re
from importlib.metadata import version
from pathlib import Path

from benchmarks.case import Case
from benchmarks.runner import Result

KEPT = Path(__file__).with_name("results.json")
MANUAL = Path(__file__).parents[1] / "docs" / "performance.md"
START, END = "<!-- results -->", "<!-- end of results -->"
HEADINGS = ("Case", "Job", "pellucid", "Fastest peer", "Ratio", "Target", "Answer", "Verdict")


def load(path: Path) -> dict[str, dict]:
    return json.loads(path.read_text("utf-8")) if path.exists() else {}


def keep(path: Path, case: Case, result: Result, seed: int) -> None:
    """A skipped case leaves an earlier measurement in place."""
    kept = load(path)
    if result.times or result.verdict != "skipped" or case.name not in kept:
        kept[case.name] = {
            "result": result,
            "source": f"`python -m benchmarks --seed {seed}` on {_machine()}",
        }
        path.write_text(json.dumps(kept, indent=1), "utf-8")


def describe(case: Case, result: Result) -> str:
    """For the terminal, where every peer is shown."""
    ratio = f"{_ratio(case, result)} (target {_target(case) or 'none'})" if result.speedup else _target(case)
    times = ", ".join(f"{name} {_time(*time)}" for name, time in result.times.items())
    lines = f"{case.name}: {result.verdict.upper()} {ratio}", times, result.quality
    return "\n    ".join(filter(None, lines))


def rewrite(manual: Path, families: dict[str, list[Case]], kept: dict[str, dict]) -> None:
    lines, sources = [_line(*HEADINGS), "|---" * len(HEADINGS) + "|"], set()
    for family, cases in families.items():
        lines.append(_line("", f"**{family}**", *[""] * (len(HEADINGS) - 2)))
        for case in cases:
            entry = kept.get(case.name)
            lines.append(_row(case, Result(*entry["result"]) if entry else Result("not run", "", {})))
            sources |= {entry["source"]} if entry else set()
    before, _, rest = manual.read_text("utf-8").partition(START)
    table = "\n".join([START, f"From {' and '.join(sorted(sources))}.", "", *lines, ""])
    manual.write_text(f"{before}{table}\n{END}{rest.partition(END)[2]}", "utf-8")


def _row(case: Case, result: Result) -> str:
    ours, *peers = list(result.times.items()) or [None]
    return _line(
        f"`{case.name}`",
        case.job,
        _time(*ours[1]) if ours else "",
        f"{peers[0][0]}, {_time(*peers[0][1])}" if peers else "",
        _ratio(case, result) if result.speedup else "",
        _target(case),
        result.quality,
        result.verdict if result.verdict in ("met", "faster", "passed") else f"**{result.verdict}**",
    )


def _line(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def _ratio(case: Case, result: Result) -> str:
    return f"{_short(result.speedup)}×" if case.target.is_race else f"{_short(1 / result.speedup)}× the time"


def _target(case: Case) -> str:
    return case.target.text if case.limit is None else f"≤ {_time(case.limit)}"


def _time(seconds: float, note: str = "") -> str:
    text = f"{_short(seconds)} s" if seconds >= 0.1 else f"{_short(1000 * seconds)} ms"
    return f"{text} ({note})" if note else text


def _short(number: float) -> str:
    return f"{number:,.0f}" if number >= 100 else f"{number:.3g}"


def _machine() -> str:
    cpus = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpus.read_text()) if cpus.exists() else None
    software = f"{platform.system()}, Python {platform.python_version()}, numba {version('numba')}"
    return f"{model[1] if model else platform.machine()} ({software})"
