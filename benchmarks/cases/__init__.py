"""The cases, by family. A side imports its own libraries, so that no process carries another's."""

from benchmarks.cases import (
    api,
    clusters,
    commands,
    files,
    fits,
    forest,
    growth,
    layout,
    maps,
    neighbours,
    pages,
    replays,
    symbols,
)

FAMILIES = {
    "The map": maps.CASES,
    "The forest alone": forest.CASES,
    "The layout alone": layout.CASES,
    "Growth": growth.CASES,
    "k-NN": neighbours.CASES,
    "Clusters": clusters.CASES,
    "Fits": fits.CASES,
    "Words and categories": symbols.CASES,
    "Recording a replay": replays.CASES,
    "Files": files.CASES,
    "The command line": commands.CASES,
    "The HTTP API": api.CASES,
    "Pages": pages.CASES,
}
