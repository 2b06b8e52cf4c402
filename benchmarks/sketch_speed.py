"""The sketch studio over loopback, with the server on one core: the gallery, and live guesses.

Usage: python benchmarks/sketch_speed.py [DRAWINGS]

Half of a workspace trains, so it holds 8,000 generated drawings for a guess against 4,000. Given DRAWINGS,
it holds those, repeated a little to the side under other contributors' ids.
"""

import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from timing import POOLS

from pellucid.data.drawings import load_drawings
from pellucid.data.sketches import generate_sketches
from pellucid.store.drawings import DrawingStore
from pellucid.store.workspace import Workspace

sys.path.append(str(Path(__file__).parents[1] / "tests" / "app"))
from running import RunningApp

COUNT = 4000


def enough_drawings():
    found = load_drawings(sys.argv[1])[0] if sys.argv[1:] else generate_sketches(2 * COUNT // 8)
    copies = (
        replace(
            drawing,
            strokes=tuple(stroke + copy for stroke in drawing.strokes),
            contributor=f"{drawing.contributor}-{copy}",
            generated=False,
        )
        for copy in range(2 * COUNT)
        for drawing in found
    )
    return list(islice(copies, 2 * COUNT))


def seconds(ask, path, **options):
    started = time.perf_counter()
    ask(f"/api/sketch/{path}", **options).raise_for_status()
    return time.perf_counter() - started


def guesses(app, drawings, job, target, going_on):
    times = []
    for drawing in cycle(drawings):
        strokes = [stroke.round().astype(int).tolist() for stroke in drawing.strokes]
        times.append(seconds(app.owner.post, "guess", json={"strokes": strokes}))
        if not going_on(len(times)):
            break
        time.sleep(1 / 60)  # a pad asks at most once a frame
    middle, high = 1000 * np.percentile(times, [50, 95])
    print(f"{job}: median {middle:.1f} ms, 95th percentile {high:.1f} ms of {len(times)} (target {target})")


def main():
    drawings = enough_drawings()
    os.environ.update({f"{pool}_NUM_THREADS": "1" for pool in POOLS})
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, {max(os.sched_getaffinity(0))})
    with TemporaryDirectory() as folder, RunningApp(folder) as app, ThreadPoolExecutor(1) as meanwhile:
        store = DrawingStore(Workspace(folder))
        store.add(drawings[:COUNT])
        print(f"The gallery's data, {COUNT:,} drawings: {seconds(app.owner.get, 'drawings'):.2f} s")
        store.add(drawings[COUNT:])
        print(f"Training, scoring and mapping {2 * COUNT:,}: {seconds(app.owner.get, 'model'):.1f} s")
        unseen = drawings[-300:]
        guesses(app, unseen, "A guess", 30, lambda count: count < len(unseen))
        app.owner.delete("/api/sketch/drawings/1").raise_for_status()
        mapping = meanwhile.submit(seconds, app.client(app.link).get, "model")
        guesses(app, unseen, "While retraining and mapping", 100, lambda _: not mapping.done())
        mapping.result()
        table = app.owner.post("/api/tables?example=planted").raise_for_status().json()
        for _ in range(4):  # queued, so that one is running throughout
            app.owner.post(
                "/api/analyses", json={"table": table["id"], "options": {"target": "outcome"}}
            ).raise_for_status()
        guesses(app, unseen, "While a table is mapped", 100, lambda count: count < len(unseen))


if __name__ == "__main__":
    main()
