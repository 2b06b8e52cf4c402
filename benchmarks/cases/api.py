"""A real `pellucid app` over loopback. The server, its children and the client share the one core."""

import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import cycle
from tempfile import mkdtemp

import numpy as np
import polars as pl

from benchmarks.case import Case, Measured, Trial, faster, real
from benchmarks.cases import commands, maps
from benchmarks.checks import at_least, no_lower
from benchmarks.tables import SHAPES, file_of
from benchmarks.timing import once, timed
from pellucid.data.sketches.drawings import load_drawings

COURSE = "drawings/course.zip"
NEW_CASES = 100


def new_app(trial: Trial):
    from tests.app.running import RunningApp

    return RunningApp(mkdtemp(dir=trial.folder))


def ask(app, method: str, path: str, **request):
    return app.owner.request(method, f"/api/{path}", **request).raise_for_status()


def upload_and_map(app, content: bytes, target: str, trial: Trial) -> dict:
    table = ask(app, "POST", "tables?name=table.csv", content=content).json()
    asked = {"table": table["id"], "options": {"target": target, "seed": trial.seed}}
    analysis = ask(app, "POST", "analyses", json=asked).json()
    while analysis["state"] in ("queued", "running"):
        time.sleep(0.05)
        analysis = ask(app, "GET", f"analyses/{analysis['id']}").json()
    ask(app, "GET", f"analyses/{analysis['id']}/report.html")
    return analysis


def mapping(table: str, trial: Trial) -> Measured:
    path, target = file_of(table, trial)
    with new_app(trial) as app:
        timing = timed(partial(upload_and_map, app, path.read_bytes(), target, trial))
    return timing.judged(lambda analysis: analysis["summary"]["score"]["value"])


def one_case(trial: Trial) -> Measured:
    path, target = file_of("planted", trial)
    table = pl.read_csv(path)
    new, known = table.head(NEW_CASES), table.tail(-NEW_CASES).write_csv().encode()
    with new_app(trial) as app:
        cases = f"analyses/{upload_and_map(app, known, target, trial)['id']}/cases"
        rows = new.drop(target).to_dicts()
        each = cycle(rows)
        timing = timed(lambda: ask(app, "POST", cases, json={"cases": [next(each)]}))
        answers = ask(app, "POST", cases, json={"cases": rows}).json()["cases"]
    return timing.judged(
        lambda _: np.mean([int(answer["prediction"]) for answer in answers] == new[target].to_numpy())
    )


def replay(trial: Trial) -> Measured:
    asked = {"algorithm": "logistic", "table": "example:iris"}
    with new_app(trial) as app:
        timing = timed(lambda: ask(app, "POST", "learn/replay", json=asked).json())
    return timing.judged(lambda answer: answer["result"]["train"]["accuracy"])


def import_course(app) -> None:
    ask(app, "POST", "sketch/import?name=course.zip", content=real(COURSE).read_bytes())


def idle(app, trial: Trial) -> None:
    pass


def retraining(app, trial: Trial) -> None:
    ask(app, "DELETE", "sketch/drawings/1")
    ask(app, "GET", "sketch/model")


def mapping_a_table(app, trial: Trial) -> None:
    path, target = file_of("planted", trial)
    upload_and_map(app, path.read_bytes(), target, trial)


def guessing(meanwhile, trial: Trial) -> Measured:
    """Volunteers' drawings teach it, and Quick, Draw! players' test it."""
    drawings = load_drawings(real("drawings/quickdraw/simplified"))[0]
    file_of("planted", trial)
    times, right = [], []
    with new_app(trial) as app, ThreadPoolExecutor(1) as other_user:
        import_course(app)
        ask(app, "GET", "sketch/model")
        busy = other_user.submit(meanwhile, app, trial)
        for place in cycle(trial.rng().permutation(len(drawings))):
            strokes = [stroke.round().astype(int).tolist() for stroke in drawings[place].strokes]
            seconds, answer, _ = once(partial(ask, app, "POST", "sketch/guess", json={"strokes": strokes}))
            times.append(seconds)
            right.append(answer.json()["label"] == drawings[place].label)
            if busy.done() and len(times) >= (150 if meanwhile is idle else 30):
                break
            time.sleep(1 / 60)  # a pad asks at most once a frame
        busy.result()
    return Measured(np.quantile(times, 0.95), np.mean(right), "95th percentile")


RIGHT = at_least("accuracy", 0.75)
CASES = [
    Case(
        "http-heart",
        "Upload, map, fetch the report: Heart",
        partial(mapping, "Heart"),
        commands.HEART_AUC,
        commands.RECIPES["Heart"],
    ),
    Case(
        "http-planted",
        f"The same: {SHAPES['planted']}",
        partial(mapping, "planted"),
        no_lower("AUC"),
        commands.RECIPES["planted"],
    ),
    Case(
        "http-one-case",
        "One new case, planted",
        one_case,
        at_least("accuracy", 0.9),
        maps.RECIPE_ROW,
        faster(20),
    ),
    Case("http-replay", "A replay of logistic regression on iris", replay, at_least("accuracy", 0.9)),
    Case(
        "http-guess", "A sketch guess, with 3,968 real drawings", partial(guessing, idle), RIGHT, limit=0.03
    ),
    Case(
        "http-guess-retraining", "While the studio retrains", partial(guessing, retraining), RIGHT, limit=0.1
    ),
    Case(
        "http-guess-mapping", "While a table is mapped", partial(guessing, mapping_a_table), RIGHT, limit=0.1
    ),
]
