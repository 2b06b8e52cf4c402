"""Regenerate the README's picture: python docs/screenshot.py"""

import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

import pellucid

with sync_playwright() as playwright:
    page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
    page.set_viewport_size({"width": 1280, "height": 1300})
    page.set_content(pellucid.map_table("example:breast-cancer").to_html())
    page.wait_for_selector("canvas")
    page.wait_for_timeout(500)
    page.screenshot(path=Path(__file__).with_name("report.png"))
