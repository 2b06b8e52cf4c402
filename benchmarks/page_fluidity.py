"""Frames a second while a report's map of 100,000 points is dragged in headless Chromium.

Run `python benchmarks/page_fluidity.py`. The target is 30. The points are generated, since only the
page is being timed.
"""

import argparse
import shutil
import tempfile
import time
from pathlib import Path

import numpy as np
from playwright.sync_api import Page, sync_playwright

from pellucid.render.html import render_page
from pellucid.views.fields import Field
from pellucid.views.map_pictures import MAP_X, MAP_Y
from pellucid.views.map_rows import Points
from pellucid.views.scene import Explorer, Group, Groups, Scene, Section

ISLANDS = 20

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


def generated_scene(count: int) -> Scene:
    rng = np.random.default_rng(0)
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


def drag_figures(page: Page, seconds: float) -> str:
    drag = page.evaluate(DRAG, seconds)
    gaps = np.diff(drag["times"])
    rate = 1000 * min(drag["views"], len(gaps)) / gaps.sum()
    return f"{rate:5.1f} frames a second; 95% of frames within {np.quantile(gaps, 0.95):.0f} ms"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--points", type=int, default=100_000)
    parser.add_argument("--seconds", type=float, default=4)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        path = Path(folder) / "report.html"
        path.write_text(render_page(generated_scene(options.points)), encoding="utf-8")
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for ratio in (1, 2):
            page = browser.new_page(viewport={"width": 1440, "height": 900}, device_scale_factor=ratio)
            start = time.perf_counter()
            page.goto(path.as_uri())
            page.wait_for_selector("[data-ready]")
            print(
                f"{options.points:,} points, pixel ratio {ratio}: opens in {time.perf_counter() - start:.1f} s"
            )
            print(f"  whole map  {drag_figures(page, options.seconds)}")
            page.get_by_role("button", name="Zoom in").dblclick()
            print(f"  zoomed 4×  {drag_figures(page, options.seconds)}")
            page.close()


if __name__ == "__main__":
    main()
