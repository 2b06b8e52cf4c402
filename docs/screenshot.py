"""Regenerate the manual's pictures: python docs/screenshot.py"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.sync_api import Page, sync_playwright

import pellucid

DOCS = Path(__file__).parent
sys.path.insert(0, str(DOCS.parent))

from tests.app.running import RunningApp  # noqa: E402


def shoot(page: Page, name: str, height: int) -> None:
    page.set_viewport_size({"width": 1280, "height": height})
    page.wait_for_selector("canvas >> visible=true")
    page.wait_for_timeout(1500)
    page.screenshot(path=DOCS / "pictures" / f"{name}.png")


with sync_playwright() as playwright, TemporaryDirectory() as workspace:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page()
    page.set_content(pellucid.map_table("example:breast-cancer").to_html())
    shoot(page, "report", 1300)

    page = browser.new_page()
    page.set_content(pellucid.learn("kmeans", "example:iris").to_html())
    for _ in range(3):
        page.get_by_role("button", name="Next step").click()
    shoot(page, "replay", 900)

    with RunningApp(workspace) as app:
        page = browser.new_page()
        page.goto(app.link)
        page.goto(f"{app.address}/#/sketch")
        page.wait_for_selector(".studio-chart[aria-busy=false]", timeout=120_000)
        shoot(page, "studio", 900)
