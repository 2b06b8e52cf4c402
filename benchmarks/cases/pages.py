"""Pages in headless Chromium, which has no graphics card and shares the one core."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np

from benchmarks.case import Case, Measured, Trial, Unavailable
from benchmarks.cases.api import import_course, new_app
from benchmarks.checks import at_least
from benchmarks.timing import timed
from pellucid.render.html import render_page
from pellucid.views.fields import Field
from pellucid.views.mapping.pictures import MAP_X, MAP_Y
from pellucid.views.mapping.rows import Points
from pellucid.views.scene import Explorer, Group, Groups, Scene, Section

ISLANDS = 20
DRAGGED = 3  # seconds

# The pointer moves before every frame, so that each frame counted has had to show a new view.
DRAG = """async (seconds) => {
  const frame = document.querySelector(".map-frame");
  const box = frame.getBoundingClientRect();
  const send = (type, angle) => frame.dispatchEvent(new MouseEvent(type, {
    bubbles: true, view: window, buttons: 1,
    clientX: box.x + box.width / 2 + 90 * Math.sin(angle),
    clientY: box.y + box.height / 2 + 60 * Math.sin(2 * angle),
  }));
  let views = 0;
  const observer = new MutationObserver(() => views++);
  observer.observe(frame.querySelector("svg > g"), { childList: true });
  const times = [performance.now()];
  send("mousedown", 0);
  while (times.at(-1) - times[0] < 1000 * seconds) {
    send("mousemove", times.length / 15);
    await new Promise(requestAnimationFrame);
    times.push(performance.now());
  }
  send("mouseup", 0);
  observer.disconnect();
  return { times, views };
}"""


def generated_scene(count: int, rng: np.random.Generator) -> Scene:
    island, centres = rng.integers(ISLANDS, size=count), rng.uniform(-10, 10, (ISLANDS, 2))
    x, y = (centres[island] + rng.normal(0, 0.9, (count, 2))).astype(np.float32).T
    outcome = Field("Outcome", "outcome", "category", (island % 2).astype(np.int8), levels=["No", "Yes"])
    groups = tuple(
        Group(
            at + 1,
            None,
            count // ISLANDS,
            "5%",
            "",
            True,
            "50%",
            "50%",
            (0.5, 0.4, 0.6),
            (),
            (),
            tuple(centre),
        )
        for at, centre in enumerate(centres)
    )
    hierarchy = Groups(groups, (tuple(range(1, ISLANDS + 1)),), 0, count, "Outcome", (0, 1), 0.5, "")
    explorer = Explorer("Generated", MAP_X, MAP_Y, hierarchy, ("",), "generated")
    points = Points(np.arange(count, dtype=np.int32), x, y, (island + 1).astype(np.int8), (outcome,))
    return Scene("Fluidity", "generated points", (Section("", (explorer,)),), data={"points": points})


@contextmanager
def new_page(pixel_ratio: int = 1) -> Iterator:
    from playwright.sync_api import sync_playwright

    if not (chromium := shutil.which("chromium")):
        raise Unavailable("no chromium")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium)
        yield browser.new_page(viewport={"width": 1440, "height": 900}, device_scale_factor=pixel_ratio)


def panning(pixel_ratio: int, zoomed: bool, trial: Trial) -> Measured:
    path = trial.folder / "points.html"
    path.write_text(render_page(generated_scene(trial.scaled(100_000), trial.rng())), "utf-8")
    with new_page(pixel_ratio) as page:
        page.goto(path.as_uri())
        page.wait_for_selector("[data-ready]")
        if zoomed:
            page.get_by_role("button", name="Zoom in").dblclick()
        drag = page.evaluate(DRAG, DRAGGED)
    gaps = np.diff(drag["times"]) / 1000
    return Measured(gaps.mean(), min(drag["views"] / len(gaps), 1), "mean frame")


def gallery(trial: Trial) -> Measured:
    """From opening the studio until a thumbnail has answered a click."""
    with new_app(trial) as app, new_page() as page:
        import_course(app)

        def visit() -> None:
            page.goto("about:blank")
            page.goto(f"{app.link}#/sketch")
            page.locator(".gallery-tile").first.click()
            page.wait_for_selector('.gallery-tile[aria-pressed="true"]')

        return timed(visit).judged(lambda _: page.locator(".gallery-tile").count())


MOVED = at_least("share of frames that moved", 0.95)
CASES = [
    Case("page-pan", "Dragging a map of 100,000 points", partial(panning, 1, False), MOVED, limit=1 / 30),
    Case("page-pan-zoomed", "Zoomed in, at twice the pixels", partial(panning, 2, True), MOVED, limit=1 / 30),
    Case("page-gallery", "The gallery of 3,968 drawings opens", gallery, at_least("thumbnails", 8), limit=2),
]
