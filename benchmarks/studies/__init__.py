"""Long studies of quality alone. They run only when named, and print their figures."""

from pkgutil import resolve_name

from benchmarks.case import Trial

STUDIES = {
    "study-map-planted": ("map_quality:planted", "Recovery of the groups of 10 planted tables"),
    "study-map-noise": ("map_quality:noise", "False signals in 200 tables of noise"),
    "study-map-cause": ("map_quality:cause", "Subgroups of 200 tables with one cause"),
    "study-map-real": ("map_quality:real", "Scores, agreement and rules on 8 real tables"),
    "study-map-coverage": ("map_quality:coverage", "Intervals and calibration on 600 tables"),
    "study-sketch": ("sketch_quality:recognition", "The recogniser on real drawings"),
}


def conduct(name: str, trial: Trial) -> None:
    resolve_name(f"{__name__}.{STUDIES[name][0]}")(trial.seed)
