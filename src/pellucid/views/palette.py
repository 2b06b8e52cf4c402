"""A palette: its strip, the picture before and after, and k-means at work on the colours."""

from dataclasses import replace

import numpy as np

from pellucid.algorithms.centres import nearest
from pellucid.algorithms.replay import Recording, record
from pellucid.analysis.palette import STARTS, PaletteResult
from pellucid.data.images import shrunk
from pellucid.views.figures import Picture, Player
from pellucid.views.learners import kmeans, player
from pellucid.views.scene import Figure, Figures, Grid, Panel, Scene, Section, Text
from pellucid.views.wording import counted, number, percent

PICTURE_SIDE = 640
FRAME_SIDE = 240
MOST_FRAMES = 30
STRIP_WIDTH, STRIP_HEIGHT = 1024, 80


def strip(colours: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Each colour as wide as its share, and never too narrow to see."""
    edges = np.rint(shares.cumsum() / shares.sum() * (STRIP_WIDTH - 2 * len(colours))).astype(int)
    return np.tile(np.repeat(colours, np.diff(edges, prepend=0) + 2, axis=0), (STRIP_HEIGHT, 1, 1))


def palette_summary(result: PaletteResult) -> Scene:
    return _scene(result, Section("", (*_headline(result), _table(result))))


def palette_scene(result: PaletteResult) -> Scene:
    before, after = shrunk(result.photo.pixels, PICTURE_SIDE), shrunk(result.repainted(), PICTURE_SIDE, False)
    panels = (
        *_headline(result),
        Picture(
            strip(result.colours, result.shares),
            False,
            title="Palette",
            caption="Widths are shares of the picture.",
        ),
        Picture(before, title="Original", caption=counted(len(result.labels), "colour"), width="half"),
        Picture(after, title="Repainted", caption=counted(len(result.colours), "colour"), width="half"),
        _table(result),
    )
    steps = Section("How k-means found it", (_player(result),), short_title="Steps")
    scene = _scene(result, Section("", panels, short_title="Palette"), steps)
    return replace(scene, notice="This page holds a copy of the picture.")


def _scene(result: PaletteResult, *sections: Section) -> Scene:
    height, width, _ = result.photo.pixels.shape
    return Scene(f"Palette of {result.photo.name}", f"{width:,} × {height:,} pixels", sections)


def _headline(result: PaletteResult) -> tuple[Panel, ...]:
    figures = (
        Figure("Distinct colours", f"{len(result.labels):,}", "in the original"),
        Figure("Palette", f"{len(result.colours):,}", "colours in the repainted picture"),
        Figure("Error", number(result.error**0.5), "root mean squared RGB distance; black to white is 442"),
    )
    return (Figures(figures), Text(result.notes, "warning")) if result.notes else (Figures(figures),)


def _table(result: PaletteResult) -> Grid:
    entries = zip(result.codes(), result.colours, result.shares, strict=True)
    rows = tuple((code, *map(str, colour), percent(share)) for code, colour, share in entries)
    return Grid(("Colour", "Red", "Green", "Blue", "Share"), rows, (1, 2, 3, 4), "palette.csv", page=16)


def _player(result: PaletteResult) -> Player:
    recording = result.run.recording
    kept = record(zip(*recording, strict=True), MOST_FRAMES).steps
    run = replace(result.run, recording=Recording(*zip(*kept, strict=True)))
    small = shrunk(result.photo.pixels, FRAME_SIDE, False)
    origin = (
        f"{counted(len(run.model.centres), 'colour')} spread out by k-means++ (the best of {STARTS} starts)"
    )
    frames = []
    for step, frame in zip(run.recording.steps, kmeans.frames(run, "colour", origin), strict=True):
        paints, painted = np.rint(step.centres).astype(np.uint8), small.copy()
        painted[..., :3] = paints[nearest(small.reshape(-1, 4)[:, :3], step.centres)].reshape(
            *small.shape[:2], 3
        )
        picture = Picture(painted, False, title="The picture in this step's colours", width="half")
        colours = Picture(strip(paints, step.sizes), False, title="The centres", width="half")
        frames.append(replace(frame, panels=(picture, *frame.panels[:1], colours, *frame.panels[1:])))
    return replace(player(run), frames=tuple(frames))
