"""A picture's distinct colours, and its pixels repainted."""

from typing import NamedTuple

import numpy as np


class Colours(NamedTuple):
    values: np.ndarray  # (colours, 3) floats from 0 to 255
    weights: np.ndarray  # pixels, each counted by its opacity


def distinct_colours(pixels: np.ndarray) -> Colours:
    """Of RGBA bytes. A clear pixel has no colour."""
    keys, counts = np.unique(_keys(pixels), return_counts=True)
    visible = keys & 255 > 0
    keys, counts = keys[visible], counts[visible]
    firsts = np.flatnonzero(np.diff(keys >> 8, prepend=-1))
    values = keys[firsts].astype(">u4").view(np.uint8).reshape(-1, 4)[:, :3]
    return Colours(values.astype(np.float64), np.add.reduceat(counts * ((keys & 255) / 255), firsts))


def coarsened(colours: Colours, side: int) -> Colours:
    """The mean colour and the weight in each cube of this side."""
    count = 256 // side
    cubes = (colours.values.astype(np.intp) // side) @ np.array([count * count, count, 1])
    weights = np.bincount(cubes, colours.weights)
    sums = np.column_stack([np.bincount(cubes, colours.weights * channel) for channel in colours.values.T])
    return Colours(sums[weights > 0] / weights[weights > 0, None], weights[weights > 0])


def repainted(pixels: np.ndarray, colours: np.ndarray, labels: np.ndarray, palette: np.ndarray) -> np.ndarray:
    """Each of `colours` replaced by the palette's entry for its label. Opacity is kept."""
    label_of = np.zeros(1 << 24, np.uint8)
    label_of[colours.astype(np.intp) @ np.array([1 << 16, 1 << 8, 1])] = labels
    paints = np.zeros((len(palette), 4), np.uint8)
    paints[:, :3] = palette
    painted = paints.view(np.uint32)[:, 0].take(label_of.take(_keys(pixels) >> 8))
    painted[pixels[..., 3] == 0] = paints.view(np.uint32)[0, 0]  # a hidden colour leaves no trace
    result = painted[..., None].view(np.uint8)
    result[..., 3] = pixels[..., 3]
    return result


def _keys(pixels: np.ndarray) -> np.ndarray:
    """One number for each pixel, red highest and alpha lowest."""
    return np.ascontiguousarray(pixels).view(">u4")[..., 0].astype(np.uint32)
