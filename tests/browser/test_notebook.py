"""The widgets, in a real JupyterLab that listens on loopback only."""

import json
import os
import secrets
import subprocess
import sys
import time

import nbformat
import pytest
from browser.actions import drag, press
from playwright.sync_api import expect

CELLS = {
    "map": """import ipywidgets, numpy as np, pellucid
result = pellucid.map_table("example:iris")
heard, choose = ipywidgets.Label("Python has nothing"), ipywidgets.Button(description="Choose")
result.on_selection(lambda rows: setattr(heard, "value", f"Python has {len(rows)}: {rows[:3].tolist()}"))
choose.on_click(lambda _: setattr(result, "selection", [5, 60, 70, 140]))
display(ipywidgets.HBox([choose, heard]))
result""",
    "replay": """replay = pellucid.KMeans(3).replay(pellucid.read_table("example:iris")[:, :2])
print(replay[1].sentence)
replay""",
    "interact": """def wave(n=1):
    x = np.linspace(0, 6, 200)
    return pellucid.plot.line(x, np.sin(n * x), label=f"sin({n}x)", figsize=(500, 260))
pellucid.interact(wave, n=(1, 9))""",
    "grid": """plot = pellucid.plot
pellucid.grid(
    [[plot.fitted([1, 2, 3], [1, 3, 2]), None], [plot.image(np.eye(4)), plot.heatmap([[1, -2.5], [3, 4]])]],
    titles=[["Fit"], ["Image", "<b>Heat</b>"]], gap=(40, 10), figsize=(320, 220),
)""",
}


@pytest.fixture(scope="module")
def address(browser, tmp_path_factory):
    home, token = tmp_path_factory.mktemp("jupyter"), secrets.token_hex(16)
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python", "language": "python"}}
    cells = [nbformat.v4.new_code_cell(source) for source in CELLS.values()]
    nbformat.write(nbformat.v4.new_notebook(cells=cells, metadata=kernel), home / "lesson.ipynb")
    folders = ("JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR")
    options = (
        f"--no-browser --allow-root --ip=127.0.0.1 --port=0 --IdentityProvider.token={token} --expose-app-in-browser "
        "--LabApp.news_url=None --LabApp.extension_manager=readonly "
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate"
    )
    command = [sys.executable, "-m", "jupyterlab", *options.split()]
    with subprocess.Popen(command, cwd=home, env=os.environ | dict.fromkeys(folders, str(home))) as server:
        try:
            deadline = time.monotonic() + 120
            while not any(home.glob("jpserver-*.html")):  # written after the file that names the port
                assert server.poll() is None and time.monotonic() < deadline, "JupyterLab did not start"
                time.sleep(0.1)
            port = json.loads(next(home.glob("jpserver-*.json")).read_text())["port"]
            yield f"http://127.0.0.1:{port}/lab/tree/lesson.ipynb?token={token}"
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def lab(browser, address):
    with browser.new_context(viewport={"width": 1500, "height": 4200}) as context:
        page, problems = context.new_page(), []
        page.on("pageerror", lambda error: "blob:" in (error.stack or "") and problems.append(error.stack))
        page.set_default_timeout(120_000)
        page.goto(address)
        page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status === 'idle'"
        )
        page.evaluate("jupyterapp.commands.execute('notebook:run-all-cells')")
        expect(page.locator(".pellucid[data-ready]")).to_have_count(len(CELLS), timeout=60_000)
        page.set_default_timeout(20_000)
        yield page
    assert problems == []


def output(lab, name):
    return lab.locator(".jp-Cell-outputArea").nth(list(CELLS).index(name))


def test_selections_travel_both_ways(lab):
    cell = output(lab, "map")
    heard = cell.locator(".widget-label", has_text="Python has")
    cell.locator(".group-list button[aria-pressed]").first.click()
    size = int(cell.locator(".headline b").inner_text().split()[0])
    expect(heard).to_contain_text(f"Python has {size}:")

    press(cell, "Lasso")
    drag(lab, (0.01, 0.01), (0.99, 0.01), (0.99, 0.99), (0.01, 0.99))
    expect(heard).to_have_text("Python has 150: [0, 1, 2]")

    press(cell, "Choose")
    expect(cell.locator(".headline b")).to_have_text("4 rows")
    expect(heard).to_have_text("Python has 4: [5, 60, 70]")
    press(cell, "Clear the selection")
    expect(heard).to_have_text("Python has 0: []")

    cell.locator(".rows tbody tr").nth(2).click()
    expect(heard).to_have_text("Python has 1: [2]")


def test_typing_in_a_report_is_not_a_notebook_shortcut(lab):
    search = output(lab, "map").locator(".rows input")
    search.click()
    lab.keyboard.type("add b")
    expect(search).to_have_value("add b")
    expect(lab.locator(".jp-Cell")).to_have_count(len(CELLS))
    search.clear()


def test_a_replay_scrubs(lab):
    cell = output(lab, "replay")
    sentence = cell.locator("pre").first.inner_text().strip()
    scrubber = cell.get_by_role("slider", name="Step", exact=True)
    scrubber.fill("0")
    scrubber.press("ArrowRight")
    expect(cell.locator(".step-label")).to_have_text("Step 2")
    expect(cell.locator(".sentence:visible")).to_have_text(sentence)


def test_a_slider_redraws(lab):
    cell = output(lab, "interact")

    def picture():
        return cell.locator("canvas").evaluate("canvas => canvas.toDataURL()")

    before = picture()
    for _ in range(3):
        cell.locator(".noUi-handle").press("ArrowRight")
    expect(cell.locator("[data-ready] .legend")).to_have_text("sin(4x)")
    assert picture() != before


def test_a_grid_keeps_its_sizes_gaps_and_empty_cell(lab):
    cells = output(lab, "grid").locator(".board > .cell")
    fit, _, image, heat = (cell.bounding_box() for cell in cells.all())
    assert (fit["width"], image["x"], heat["x"] - image["x"]) == (320, fit["x"], 360)
    assert image["y"] - fit["y"] - fit["height"] == pytest.approx(10, abs=0.1)
    expect(cells.nth(3)).to_contain_text("<b>Heat</b>")
    expect(cells.nth(3)).to_contain_text("−2.5")
