import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from pellucid.api.report import Report
from pellucid.render.html import render_page
from pellucid.views.mapping.report import map_scene


@pytest.fixture(scope="package")
def browser():
    path = shutil.which("chromium")
    if path is None:
        (pytest.fail if "CI" in os.environ else pytest.skip)("browser tests need chromium on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def open_report(browser, tmp_path):
    """Opens a result's report from disk. The test fails on any script error or network request."""
    problems, contexts = [], []

    def open_(result, row_data=True, **options):
        path = tmp_path / f"report-{len(contexts)}.html"
        shows_itself = isinstance(result, Report)
        html = result.to_html(row_data) if shows_itself else render_page(map_scene(result, row_data))
        path.write_text(html, encoding="utf-8")
        contexts.append(browser.new_context(**{"viewport": {"width": 1440, "height": 900}} | options))
        page = contexts[-1].new_page()
        local = (path.as_uri(), "blob:", "data:")
        page.on("pageerror", lambda error: problems.append(error.stack))
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.on("request", lambda request: request.url.startswith(local) or problems.append(request.url))
        page.goto(path.as_uri())
        page.wait_for_selector("[data-ready]")
        return page

    yield open_
    for context in contexts:
        context.close()
    assert problems == []
