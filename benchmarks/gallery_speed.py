"""Seconds from opening the sketch studio until a thumbnail has answered a click, in headless Chromium.

Run `python benchmarks/gallery_speed.py DRAWINGS.zip`. The target is 2 s with 4,000 drawings. The first
visit is to a newly started server, which trains its recogniser meanwhile.
"""

import argparse
import shutil
import sys
import tempfile
import time
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
from app.running import RunningApp

VISITS = 3


def time_visit(browser: Browser, link: str) -> str:
    with browser.new_context(viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        started = time.perf_counter()
        page.goto(f"{link}#/sketch")
        page.locator(".gallery-tile").first.click()
        page.wait_for_selector('.gallery-tile[aria-pressed="true"]')
        usable = time.perf_counter() - started
        page.wait_for_selector(".studio-chart .legend li", timeout=300_000)
        charted = time.perf_counter() - started
        shown = page.locator(".masthead .source").inner_text()
    return f"{shown}: usable after {usable:.2f} s, with the chart and score after {charted:.2f} s"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("drawings", type=Path, help="a zip of the collector's files")
    path = parser.parse_args().drawings
    with tempfile.TemporaryDirectory() as workspace, sync_playwright() as playwright:
        with RunningApp(workspace) as app:
            answer = app.owner.post(
                "/api/sketch/import", params={"name": path.name}, content=path.read_bytes()
            )
            answer.raise_for_status()
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        with RunningApp(workspace) as app:
            for visit in range(1, VISITS + 1):
                print(f"Visit {visit}, {time_visit(browser, app.link)}", flush=True)


if __name__ == "__main__":
    main()
