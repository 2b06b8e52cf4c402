"""Every learner's real replay, stepped through from end to end."""

import numpy as np
import polars as pl
import pytest
from browser.actions import press
from playwright.sync_api import expect
from sklearn.datasets import load_iris

import pellucid

X, SPECIES = load_iris(return_X_y=True)
NUMBERS = {
    "KMeans": ({"n_clusters": 3}, X, None),
    "GaussianMixture": ({"n_components": 3}, X, None),
    "LinearRegression": ({}, X[:, 2:3], X[:, 3]),
    "LogisticRegression": ({}, X[:, :2], SPECIES),
    "MLPClassifier": ({"hidden_layer_sizes": (4,), "max_iter": 10}, X, SPECIES),
    "MLPRegressor": ({"hidden_layer_sizes": (4,), "max_iter": 10}, X[:, :3], X[:, 3]),
    "KNeighborsClassifier": ({}, X[:, :2], SPECIES),
    "KNeighborsRegressor": ({}, X[:, :2], X[:, 3]),
    "Lowess": ({}, X[::10, 2:3], X[::10, 3]),
}
TABLES = {
    "FindS": "enjoysport",
    "CandidateElimination": "enjoysport",
    "ID3Classifier": "tennis",
    "TextNaiveBayes": "sentences",
}
STEP_THROUGH = """async (next, steps) => {
    const seen = [];
    for (let step = 0; step < steps; step++) {
        await new Promise(requestAnimationFrame);
        seen.push({
            sentence: document.querySelector(".current .sentence").textContent,
            stage: document.querySelector(".stage").textContent,
            height: document.querySelector(".player").offsetHeight,
            width: document.documentElement.scrollWidth,
        });
        next.click();
    }
    return seen;
}"""


def replay_of(name, request):
    if name in NUMBERS:
        settings, rows, outcomes = NUMBERS[name]
        return getattr(pellucid, name)(**settings).replay(rows, outcomes)
    table = pl.read_csv(
        request.config.rootpath / "tests" / "worked" / f"{TABLES[name]}.csv", infer_schema=False
    )
    rows = table[:, 0].to_list() if name == "TextNaiveBayes" else table[:, :-1]
    return getattr(pellucid, name)().replay(rows, table[:, -1])


@pytest.mark.parametrize("name", [*NUMBERS, *TABLES])
def test_every_step_shows_on_a_phone(open_report, request, name):
    replay = replay_of(name, request)
    page = open_report(replay, viewport={"width": 375, "height": 800}, color_scheme="dark")
    seen = page.get_by_role("button", name="Next step").evaluate(STEP_THROUGH, len(replay))
    assert [step["sentence"] for step in seen] == [step.sentence for step in replay]
    assert not any(word in step["stage"] for step in seen for word in ("NaN", "undefined", "[object"))
    assert {step["width"] for step in seen} == {375}
    assert np.ptp([step["height"] for step in seen]) == 0


def test_k_means_plays_to_its_fit(open_report, request):
    replay = replay_of("KMeans", request)
    page = open_report(replay, reduced_motion="reduce")
    picture = page.locator(".stage canvas").first
    start = picture.evaluate("canvas => canvas.toDataURL()")
    page.get_by_label("Speed").select_option("4")
    press(page, "Play")
    expect(page.locator(".formula:visible")).to_have_text(replay[-1].formula)
    assert picture.evaluate("canvas => canvas.toDataURL()") != start
    page.evaluate("document.activeElement.blur()")
    for _ in replay:
        page.keyboard.press("ArrowLeft")
    assert picture.evaluate("canvas => canvas.toDataURL()") == start
