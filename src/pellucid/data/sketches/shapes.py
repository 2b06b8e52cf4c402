"""The usual ways to draw each prompt, with proportions and details left to chance. Here y points up."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike


class Pen:
    def __init__(self, random: np.random.Generator) -> None:
        self.between = random.uniform
        self.count = random.integers
        self.strokes: list[np.ndarray] = []  # with y downwards

    def maybe(self, chance: float) -> bool:
        return self.between() < chance

    def line(self, *parts: ArrayLike) -> None:
        """One stroke through points and runs of points."""
        self.strokes.append(np.vstack(parts) * (1.0, -1.0))

    def ring(self, x: float, y: float, radius: float, tall: float = 1) -> None:
        start = self.between(40, 140)
        height = radius * tall * self.between(0.88, 1.12)
        self.line(_arc(x, y, radius, height, start, start + self.between(350, 385)))

    def box(self, left: float, bottom: float, right: float, top: float) -> None:
        self.line((left, bottom), (left, top), (right, top), (right, bottom), (left, bottom))

    def turn(self, degrees: float) -> None:
        cos, sin = _heading(degrees)
        self.strokes = [stroke @ [[cos, -sin], [sin, cos]] for stroke in self.strokes]

    def mirror(self, chance: float) -> None:
        if self.maybe(chance):
            self.strokes = [stroke * (-1, 1) for stroke in self.strokes]


def _heading(degrees: ArrayLike) -> np.ndarray:
    return np.stack([np.cos(np.radians(degrees)), np.sin(np.radians(degrees))], axis=-1)


def _arc(x: float, y: float, wide: float, tall: float, start: float, end: float) -> np.ndarray:
    return _heading(np.linspace(start, end, 28)) * (wide, tall) + (x, y)


def _rounded(corners: ArrayLike, passes: int = 2) -> np.ndarray:
    points = np.array(corners, float)
    for _ in range(passes):
        middles = (points[:-1] + points[1:]) / 2
        halves = np.stack([points[:-1] + middles, middles + points[1:]], axis=1).reshape(-1, 2) / 2
        points = np.vstack([points[0], halves, points[-1]])
    return points


def _car(pen: Pen) -> None:
    body, wheel, axle = pen.between(0.25, 0.6), pen.between(0.13, 0.26), pen.between(0.45, 0.68)
    roof, slope = body + pen.between(0.25, 0.55), pen.between(0, 0.25)
    back, front = -1 if pen.maybe(0.25) else -pen.between(0.45, 0.75), pen.between(0.3, 0.65)
    cabin = [(back, body), (back + slope, roof), (front - slope, roof), (front, body)]
    outline = [(-1, 0), (-1, body), *cabin, (1, body * pen.between(0.7, 1)), (1, 0)]
    pen.line(_rounded(outline, 2 * pen.maybe(0.55)))
    drop = 0 if pen.maybe(0.6) else wheel * pen.between(0.4, 1)
    gap = wheel if drop == 0 and pen.maybe(0.75) else 0
    for start, end in ((-1, -axle - gap), (gap - axle, axle - gap), (axle + gap, 1)):
        pen.line((start, 0), (end, 0))
    hubs = pen.maybe(0.15)
    for x in (-axle, axle):
        pen.ring(x, -drop, wheel)
        if hubs:
            pen.ring(x, -drop, wheel * 0.35)
    middle, top = (back + front) / 2, roof - 0.09
    if pen.maybe(0.4):
        for edge, side in ((back, 1), (front, -1)):
            near, far = middle - side * 0.05, edge + side * 0.12
            pen.line((near, body), (near, top), (far + side * slope * 0.7, top), (far, body), (near, body))
    elif pen.maybe(0.35):
        pen.line((back, body), (front, body))
        pen.line((middle, roof), (middle, body * pen.count(2)))
    if pen.maybe(0.2):
        pen.ring(0.9, body * 0.6, 0.06)
    pen.mirror(0.4)


def _fish(pen: Pen) -> None:
    belly, tail, fan = pen.between(0.28, 0.7), 1 + pen.between(0.3, 0.7), pen.between(0.25, 0.6)
    waist, along = pen.between(0, 0.12) * pen.count(2), np.linspace(0, 1, 24)
    swell = np.sin(np.pi * along ** pen.between(0.6, 1)) ** pen.between(0.7, 1)
    back = np.column_stack([2 * along - 1, belly * swell + waist * along])
    notch = tail - pen.between(0.1, 0.3) * pen.maybe(0.4)
    pen.line(back, (tail, fan), (notch, 0), (tail, -fan), back[::-1] * (1, -1))
    if pen.maybe(0.75):
        pen.ring(pen.between(-0.7, -0.5), belly * 0.25, pen.between(0.02, 0.09))
    if pen.maybe(0.3):
        pen.line((-0.95, -0.04), (-0.7, -belly * 0.25))
    if pen.maybe(0.3):
        pen.line(_arc(-0.5, 0, 0.2, belly * 0.85, -80, 80))
    for side in (1, -1):
        if pen.maybe(0.3):
            pen.line(np.array([back[9], back[15] + (0, pen.between(0.2, 0.45)), back[15]]) * (1, side))
    for _ in range(pen.count(1, 6) * pen.maybe(0.25)):
        pen.line(_arc(pen.between(-0.2, 0.4), belly * pen.between(-0.4, 0.4), 0.12, 0.12, -90, 90))
    pen.turn(pen.between(-10, 10))
    pen.mirror(0.45)


def _house(pen: Pen) -> None:
    wall, eaves = pen.between(1.1, 2.3), 1 + pen.between(0, 0.3) * pen.count(2)
    peak, ridge = wall + pen.between(0.6, 1.4), pen.between(0.4, 0.8) * pen.maybe(0.12)
    pen.line((-1, wall), (-1, 0), (1, 0), (1, wall))
    pen.line((-eaves, wall), (-ridge, peak), (ridge, peak), (eaves, wall))
    if pen.maybe(0.85):
        pen.line((-eaves, wall), (eaves, wall))
    door, half = pen.between(-0.5, 0.1) * pen.count(2), pen.between(0.17, 0.3)
    if pen.maybe(0.85):
        top = wall * pen.between(0.35, 0.6)
        pen.line((door - half, 0), (door - half, top), (door + half, top), (door + half, 0))
    y, half, panes = wall * pen.between(0.55, 0.75), pen.between(0.14, 0.25), pen.maybe(0.4)
    for x in (0.58, -0.58)[: pen.count(3)]:
        pen.box(x - half, y - half, x + half, y + half)
        if panes:
            pen.line((x, y - half), (x, y + half))
            pen.line((x - half, y), (x + half, y))
    if pen.maybe(0.25):
        inner, outer = np.interp((0.45, 0.7), (ridge, eaves), (peak, wall))
        pen.line((0.45, inner), (0.45, inner + 0.35), (0.7, inner + 0.35), (0.7, outer))
    if pen.maybe(0.12):  # a side wall, seen in perspective
        depth = pen.between(1, 2)
        pen.line((0, peak), (depth, peak), (1 + depth, wall), (1 + depth, 0.1), (1, 0))
        pen.line((1, wall), (1 + depth, wall))
    pen.mirror(0.4)


def _tree(pen: Pen) -> None:
    trunk, half, flare = pen.between(0.8, 2.2), pen.between(0.1, 0.35), pen.between(1, 2.2)
    if pen.maybe(0.2):  # a fir
        trunk, tiers, tier = pen.between(0.3, 0.7), pen.count(1, 5), []
        height = pen.between(1.8, 2.8)
        for share in np.arange(1, tiers + 1) / tiers:
            tier += [(0.25 + 0.75 * share, height * (1 - share)), (0.4 * share, height * (1 - share))]
        pen.line((0, 0), np.array(tier[::-1]) * (-1, 1), (0, height), tier, (0, 0))
    elif pen.maybe(0.12):  # bare branches
        for _ in range(pen.count(4, 10)):
            root, angle = np.array([pen.between(-half, half), pen.between(-0.3, 0.2)]), pen.between(15, 165)
            fork = root + _heading(angle) * pen.between(0.4, 0.8)
            pen.line(root, fork, fork + _heading(angle + 25) * 0.5)
            pen.line(fork, fork + _heading(angle - 30) * 0.4)
    else:
        tall, angles = pen.between(0.6, 1.1), np.linspace(-80, 260 + 20 * pen.count(2), 120)
        lobes = np.abs(np.sin(np.radians(angles) * pen.between(2.5, 7))) * pen.between(0.1, 0.3)
        radius = 0.9 + lobes * pen.maybe(0.8)
        pen.line(_heading(angles) * radius[:, None] * (1, tall) + (0, tall * 0.9))
        for side in (-1, 1)[: 2 * pen.maybe(0.25)]:
            pen.line((side * half, 0), (side * pen.between(0.3, 0.6), tall * pen.between(0.4, 0.9)))
    for side in (-1, 1):
        pen.line(_rounded([(side * half, 0), (side * half, -0.7 * trunk), (side * half * flare, -trunk)]))
    if pen.maybe(0.6):
        pen.line((-half * flare, -trunk), (half * flare, -trunk))


def _bicycle(pen: Pen) -> None:
    wheel, spokes = pen.between(0.35, 0.72), pen.count(2, 5) * pen.maybe(0.3)
    for x in (-1, 1):
        pen.ring(x, 0, wheel * pen.between(0.9, 1.1))
        for angle in np.linspace(0, 180, spokes, endpoint=False) + pen.between(0, 60):
            pen.line((x, 0) + wheel * _heading(angle), (x, 0) - wheel * _heading(angle))
    bar = wheel + pen.between(0.1, 0.55)
    seat, head = np.array([-pen.between(0.3, 0.8), bar]), np.array([pen.between(0.5, 0.95), bar])
    reach = 0 if pen.maybe(0.65) else wheel
    pen.line((-1, reach), seat, head, (1, reach))
    if pen.maybe(0.55):
        pen.line((-1, 0), (-0.1, 0), head)
        pen.line(seat, (-0.1, 0))
        if pen.maybe(0.4):
            pen.ring(-0.1, 0, 0.12)
    elif pen.maybe(0.5):
        pen.line((wheel - 1, 0.1), (1 - wheel, 0.1))
    saddle = np.add(seat, (-0.04, pen.between(0.1, 0.35)))
    grip = np.add(head, (-0.08, pen.between(0.25, 0.65)))
    pen.line(seat, saddle)
    pen.ring(saddle[0], saddle[1], pen.between(0.12, 0.26), pen.between(0.05, 0.5))
    pen.line(head, grip)
    handle = _heading(pen.between(-45, 45)) * pen.between(0.2, 0.4)
    pen.line(grip - handle, grip, grip + handle * (1, pen.between(-1, 1)) * pen.count(2))
    pen.mirror(0.4)


def _guitar(pen: Pen) -> None:
    hips, length, half = pen.between(0.55, 0.9), pen.between(1.5, 2.2), pen.between(0.09, 0.2)
    chest, waist = hips * pen.between(0.65, 1), hips * pen.between(0.3, 0.65)
    widths = (0, hips, hips * 1.1, waist, chest * 1.1, chest, half)
    if pen.maybe(0.2):  # a plain, round body
        widths = (0, hips * 0.8, hips, hips, hips * 0.9, hips * 0.6, half)
    side = _rounded(np.column_stack([widths, length * np.array([0, 0.02, 0.4, 0.58, 0.76, 1, 1])]))
    pen.line(side[::-1] * (-1, 1), side)
    nut, head = length + pen.between(1, 2.2), half * pen.between(1.2, 2)
    start, end = length * (0.65 if pen.maybe(0.35) else 1), nut + pen.between(0.3, 0.6)
    for x in (-half, half):
        pen.line((x, start), (x, nut))
    pen.line(_rounded([(-half, nut), (-head, nut), (-head, end), (head, end), (head, nut), (half, nut)], 1))
    if pen.maybe(0.8):
        pen.ring(0, length * pen.between(0.4, 0.62), pen.between(0.17, 0.3))
    if pen.maybe(0.35):
        pen.box(-0.25, length * 0.17, 0.25, length * 0.25)
    for x in np.linspace(-half, half, pen.count(2, 6))[1:-1]:
        pen.line((x, length * pen.between(0.2, 0.45)), (x, nut))
    for y in np.linspace(nut + 0.05, end - 0.05, 3 * pen.maybe(0.3)):
        pen.line((-head, y), (-head - 0.15, y))
        pen.line((head, y), (head + 0.15, y))
    _lay_down(pen, upright=0.5)


def _pencil(pen: Pen) -> None:
    half, tip = pen.between(0.035, 0.13), pen.between(0.12, 0.28)
    pen.line((-half, tip), (-half, 1), _arc(0, 1, half, half * 0.7 * pen.maybe(0.4), 180, 0), (half, tip))
    pen.line((-half, tip), (0, 0), (half, tip))
    if pen.maybe(0.85):
        pen.line((-half, tip), (half, tip))
    if pen.maybe(0.45):
        pen.line((-half * 0.4, tip * 0.4), (half * 0.4, tip * 0.4), (0, tip * 0.1), (0, tip * 0.4))
    for y in (0.88, 0.83)[: pen.count(3)]:
        pen.line((-half, y), (half, y))
    for x in np.linspace(-half, half, 2 + pen.count(1, 3) * pen.maybe(0.3))[1:-1]:
        pen.line((x, tip), (x, 0.88))
    pen.turn(180 * pen.maybe(0.35))
    _lay_down(pen, upright=0.3)


def _lay_down(pen: Pen, upright: float) -> None:
    if pen.maybe(upright):
        pen.turn(pen.between(-8, 8))
    else:
        pen.turn(-pen.between(20, 65) if pen.maybe(0.7) else -pen.between(75, 95))
    pen.mirror(0.3)


def _clock(pen: Pen) -> None:
    if pen.maybe(0.06):
        pen.box(-1, -1, 1, 1)
    else:
        pen.ring(0, 0, 1, pen.between(0.92, 1.12))
    if pen.maybe(0.12):
        pen.ring(0, 0, 1.15)
    minute = pen.between(75, 105) if pen.maybe(0.6) else pen.between(0, 360)
    hour = pen.between(-40, 10) if pen.maybe(0.5) else pen.between(0, 360)
    arrows = pen.maybe(0.25)
    for angle, length in ((minute, pen.between(0.5, 0.85)), (hour, pen.between(0.35, 0.6))):
        end = _heading(angle) * length
        pen.line((0, 0), end)
        if arrows:
            pen.line(end - 0.17 * _heading(angle - 35), end, end - 0.17 * _heading(angle + 35))
    if pen.maybe(0.3):
        pen.ring(0, 0, 0.05)
    numerals = pen.maybe(0.35)
    for mark in _heading(np.linspace(0, 360, (0, 4, 12)[pen.count(3)], endpoint=False)):
        if numerals:
            pen.line(_rounded(0.78 * mark + pen.between(-1, 1, (5, 2)) * (0.1, 0.16)))
        else:
            pen.line(mark * 0.97, mark * pen.between(0.74, 0.88))


SHAPES: dict[str, Callable[[Pen], None]] = {
    "car": _car,
    "fish": _fish,
    "house": _house,
    "tree": _tree,
    "bicycle": _bicycle,
    "guitar": _guitar,
    "pencil": _pencil,
    "clock": _clock,
}
