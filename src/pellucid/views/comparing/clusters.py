"""EM against k-means, as a scene and as JSON."""

from typing import Any

import numpy as np
from scipy.optimize import linear_sum_assignment

from pellucid.analysis.comparing.clusters import ClusterComparison, Clustering
from pellucid.analysis.learning.marking import crossed
from pellucid.data.notes import listed
from pellucid.views.board import Board, Cell
from pellucid.views.figures import Dots, Plot
from pellucid.views.learners.plane import MOST_DOTS
from pellucid.views.mapping.pictures import sample_rows
from pellucid.views.scene import Axis, Grid, Matrix, Panel, Scene, Section, Text
from pellucid.views.wording import counted, number

MARGIN = 0.02  # a smaller difference in either score is called even
WEAK_AGREEMENT, WEAK_SILHOUETTE = 0.1, 0.25


def cluster_verdict(result: ClusterComparison) -> tuple[str | None, str]:
    """The better one's name, if either is, and the reasons."""
    pair, reference = result.clusterings, result.problem.reference
    said, winner = [], None
    if reference:
        scores = [x.agreement["ari"] for x in pair if x.agreement]
        winner = _better(pair, scores) if max(scores) >= WEAK_AGREEMENT else None
        even = "Neither recovers" if max(scores) < WEAK_AGREEMENT else "Both do about as well at recovering"
        lead = f"{winner.title} is better at recovering" if winner else even
        said.append(f"{lead} {reference.name}: the adjusted Rand index is {_both(scores)}.")
    widths = [x.silhouette for x in pair if x.silhouette is not None]
    if len(widths) < 2:
        said.append("A silhouette is undefined for one cluster, or for as many clusters as rows.")
    else:
        tighter = _better(pair, widths)
        lead = f"{tighter.title} has the tighter clusters" if tighter else "Their clusters are about as tight"
        said.append(f"{lead}: the silhouette is {_both(widths)}. It favours round clusters, as k-means does.")
        if max(widths) < WEAK_SILHOUETTE:
            said.append("Both are low, so the rows do not fall into well separated groups.")
        elif not reference:
            winner = tighter
    return (winner.name if winner else None), " ".join(said)


def clusters_dict(result: ClusterComparison) -> dict[str, Any]:
    winner, verdict = cluster_verdict(result)
    reference = result.problem.reference
    learners = [
        {"name": x.name, "title": x.title, "sizes": _sizes(x, result.k), "silhouette": x.silhouette}
        | dict([x.objective])
        | {name: x.agreement and x.agreement[name] for name in ("ari", "matched", "counts")}
        for x in result.clusterings
    ]
    return {
        "task": "clustering",
        "target": reference and reference.name,
        "classes": list(reference.classes) if reference else [],
        "rows": len(result.points),
        "k": result.k,
        "winner": winner,
        "verdict": verdict,
        "learners": learners,
        "ari_between": result.between,
        "search": [{"k": k, "silhouette": value} for k, value in result.search.items()],
        "notes": list(result.notes),
    }


def clusters_scene(result: ClusterComparison, on_page: bool) -> Scene:
    pair, reference = result.clusterings, result.problem.reference
    rows = [
        ("Silhouette", *(_silhouette(x.silhouette) for x in pair)),
        ("Sizes", *(listed([f"{size:,}" for size in _sizes(x, result.k)], 10) for x in pair)),
    ]
    if found := [x.agreement for x in pair if x.agreement]:
        rows[:0] = [
            ("Adjusted Rand index", *(f"{x['ari']:.3f}" for x in found)),
            ("Rows matching their class", *(f"{x['matched']:,}/{x['total']:,}" for x in found)),
        ]
    caption = (
        "The adjusted Rand index ignores how clusters are numbered: it is 0 by chance, and 1 for the same "
        f"groups. Between k-means and EM it is {result.between:.3f}. The inertia of k-means is "
        f"{number(pair[0].objective[1], 6)}, and EM's log-likelihood is {number(pair[1].objective[1], 6)}."
    )
    panels: list[Panel] = [
        Text((cluster_verdict(result)[1],), "lead"),
        Grid(("Measure", *(x.title for x in pair)), tuple(rows), (1, 2), caption=caption),
        *((_side_by_side(result),) if on_page else ()),
    ]
    if reference:
        names = tuple(map(str, range(result.k)))
        panels += [
            Matrix(
                reference.name,
                "Cluster",
                reference.classes,
                names,
                x["counts"],
                title=own.title,
                width="half",
            )
            for own, x in zip(pair, found, strict=True)
        ]
    if result.search:
        tried = tuple((str(k), _silhouette(value)) for k, value in result.search.items())
        panels.append(Grid(("k", "Silhouette of k-means"), tried, (0, 1), title="Choosing k", width="half"))
    return Scene(
        f"EM and k-means on {result.problem.table.name}",
        f"{counted(len(result.points), 'row')}, {counted(result.k, 'cluster')}",
        (Section("Verdict", tuple(panels)), Section("Notes", (Text(result.notes, "list"),))),
        notice=f"This page holds rows' values of {listed(result.axes)}." if on_page else "",
    )


def _side_by_side(result: ClusterComparison) -> Board:
    reference, drawn = result.problem.reference, sample_rows(len(result.points), MOST_DOTS)
    x, y = result.points[drawn].T.copy()
    caption = f"A random {len(drawn):,} rows are drawn." * (len(drawn) < len(result.points))
    model = np.nan_to_num(reference.values, nan=-1).astype(int) if reference else result.clusterings[0].labels

    def plot(title: str, styles: np.ndarray, legend: Any) -> Plot:
        return Plot(
            Axis(result.axes[0]), Axis(result.axes[1]), (Dots(x, y, styles[drawn]),), tuple(legend),
            title=title, caption=caption,
        )  # fmt: skip

    classes = reference.classes if reference else ()
    plots = [plot("True classes", model, ((name, i) for i, name in enumerate(classes)))] if classes else []
    for clustering in result.clusterings:
        # Each cluster takes the colour of the group that it best matches, so that the pictures compare.
        counts = crossed(
            clustering.labels[model >= 0], model[model >= 0], result.k, max(result.k, len(classes))
        )
        styles = linear_sum_assignment(counts, maximize=True)[1]
        legend = ((f"Cluster {i}", int(style)) for i, style in enumerate(styles))
        plots.append(plot(clustering.title, styles[clustering.labels], legend))
    return Board(tuple(Cell("", (each,)) for each in plots), len(plots), (16, 16))


def _better(pair: tuple[Clustering, Clustering], scores: list[float]) -> Clustering | None:
    return pair[int(np.argmax(scores))] if abs(scores[0] - scores[1]) >= MARGIN else None


def _both(scores: list[float]) -> str:
    return f"{scores[0]:.3f} for k-means and {scores[1]:.3f} for EM"


def _sizes(clustering: Clustering, k: int) -> list[int]:
    return np.bincount(clustering.labels, minlength=k).tolist()


def _silhouette(value: float | None) -> str:
    return "undefined" if value is None else f"{value:.3f}"
