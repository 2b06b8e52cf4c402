"""What recording its steps adds to the fit of another case."""

from benchmarks.case import Case, within
from benchmarks.cases import clusters, fits
from benchmarks.checks import same
from benchmarks.twins import replaying

RECORDED = ("kmeans-wide", "em-large", "logistic-large", "network-small", "network-large", "lowess-large")
CASES = [
    Case(
        f"replay-{case.name}",
        case.job,
        replaying(case.ours),
        same("fit"),
        {"the fit": case.ours},
        within(1.2),
    )
    for case in (*clusters.CASES, *fits.CASES)
    if case.name in RECORDED
]
