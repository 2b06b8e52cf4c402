"""The cases, by family. A side imports its own libraries, so that no process carries another's."""

from benchmarks.cases import forest, layout, maps

FAMILIES = {
    "The map": maps.CASES,
    "The forest alone": forest.CASES,
    "The layout alone": layout.CASES,
}
