"""The teacher's studio, against a real server."""

import io
import json
import re
import zipfile

import numpy as np
import pytest
from app.running import RunningApp
from browser.actions import centre_of, downloaded
from browser.sketching import DESKTOP, PHONE, visit
from PIL import Image
from playwright.sync_api import expect

NAME = '<img src=x onerror="throw 1">Zoë'
SIZES = {"car": (300, 80), "tree": (80, 300), "<b>box</b>": (160, 160)}
PEOPLE = 24
FLAT = "features=width,height&k=3"
SLOW = 60_000
on_both = pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["desktop", "phone"])


def rectangle(width, height):
    return [[20, 20], [20 + width, 20], [20 + width, 20 + height], [20, 20 + height], [20, 20]]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Collector files of generated rectangles, which width and height tell apart."""
    path, random = tmp_path_factory.mktemp("class"), np.random.default_rng(0)
    for person in range(PEOPLE):
        drawings = {
            label: [rectangle(*(size + random.integers(-25, 25, 2)).tolist())]
            for label, size in SIZES.items()
        }
        record = {"student": f"{NAME} {person}", "session": 100 + person, "drawings": drawings}
        (path / f"{100 + person}.json").write_text(json.dumps(record), "utf-8")
    return path


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with RunningApp(tmp_path_factory.mktemp("workspace"), classroom=True) as app:
        yield app


@pytest.fixture
def app(running):
    for contributor in running.owner.get("/api/sketch/drawings?source=own").json()["contributors"]:
        running.owner.delete(f"/api/sketch/contributors/{contributor['id']}").raise_for_status()
    return running


@pytest.fixture
def device():
    return DESKTOP


@pytest.fixture
def newcomer(browser, app, device):
    with visit(browser, app.link, device) as visitor:
        visitor.page.on("dialog", lambda dialog: dialog.accept())
        yield visitor


@pytest.fixture
def teacher(newcomer, app, folder):
    for path in sorted(folder.iterdir()):
        app.owner.post(f"/api/sketch/import?name={path.name}", content=path.read_bytes()).raise_for_status()
    open_studio(newcomer.page, FLAT)
    return newcomer


def open_studio(page, choice=""):
    page.evaluate("choice => location.hash = `#/sketch?${choice}`", choice)
    expect(page.locator(".studio-score")).to_contain_text("%", timeout=SLOW)
    page.wait_for_selector(".studio-chart .legend li")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


@on_both
def test_the_first_minute_runs_on_drawings_labelled_as_generated(newcomer):
    page = newcomer.page
    open_studio(page)
    expect(page.get_by_text("These drawings are generated")).to_be_visible()
    expect(page.locator(".studio-score")).to_contain_text("generated test drawings")
    expect(page.get_by_role("button", name=re.compile("^(Delete|Flag)"))).to_have_count(0)
    newcomer.press("Draw and guess")
    newcomer.draw(rectangle(200, 100))
    expect(page.get_by_text("Nearest generated drawings")).to_be_visible(timeout=SLOW)
    expect(page.locator(".chart-badge.moving")).to_have_count(1)
    assert fits(page)
    newcomer.press("Export")
    expect(newcomer.button("Data set")).to_be_disabled()


def test_a_folder_and_a_zip_are_imported_once_and_bad_files_are_named(newcomer, folder, tmp_path):
    page = newcomer.page
    open_studio(page, FLAT)
    newcomer.press("Import")
    panel = page.get_by_role("region", name="Import")
    panel.locator("[webkitdirectory]").set_input_files(folder)
    expect(panel).to_contain_text("Added 72 drawings.", timeout=SLOW)
    expect(page.locator(".studio-score")).to_contain_text("36 of 36 test drawings", timeout=SLOW)
    expect(page.locator(".studio-generated")).to_be_hidden()

    with zipfile.ZipFile(tmp_path / "again.zip", "w") as archive:
        archive.writestr("<i>inner.json", "{")
        archive.write(folder / "100.json", "100.json")
    (tmp_path / "a-broken.json").write_text("[1")
    panel.locator("[multiple]").set_input_files([tmp_path / "again.zip", tmp_path / "a-broken.json"])
    expect(panel).to_contain_text("Added 0 drawings. Skipped 3")
    expect(panel.get_by_role("listitem")).to_contain_text(["a-broken.json", "<i>inner.json"])


@on_both
def test_gallery_and_chart_select_each_other(teacher):
    page = teacher.page
    gallery, badge = page.locator(".gallery-list"), page.locator(".chart-badge.chosen circle")
    expect(page.locator(".gallery-who b").first).to_have_text(f"{NAME} 0")
    tile = page.locator(".gallery-row").nth(2).locator(".gallery-tile").first
    tile.click()
    gallery.evaluate("list => list.scrollTop = list.scrollHeight")
    page.locator(".studio-chart").scroll_into_view_if_needed()
    click = page.touchscreen.tap if teacher.has_touch else page.mouse.click
    spot = centre_of(badge)
    click(*spot)
    expect(badge).to_have_count(0)
    click(*spot)
    expect(tile).to_have_attribute("aria-pressed", "true")
    assert 0 <= tile.bounding_box()["y"] - gallery.bounding_box()["y"] < gallery.bounding_box()["height"]

    teacher.press("Testing")
    tested = page.get_by_role("region", name="Testing").locator(".gallery-row").first.get_by_label("car")
    expect(tested).to_have_attribute("data-verdict", "right")
    tested.click()
    expect(page.locator('.gallery-tile[aria-pressed="true"]')).to_have_count(1)
    expect(badge).to_have_count(1)
    expect(page.locator(".gallery-why")).to_contain_text("Taken for car with 100%")
    tested.click()
    expect(badge).to_have_count(0)
    assert fits(page)


def test_regions_follow_the_zoom_and_name_what_lies_there(teacher):
    page = teacher.page
    frame = page.locator(".studio-chart .figure-frame")
    expect(frame).to_have_attribute("data-regions", re.compile(r"^-0\.0"), timeout=SLOW)
    box = frame.bounding_box()
    for (x, y), label in {(0.35, 0.02): "tree", (0.99, 0.65): "car"}.items():
        frame.hover(position={"x": x * box["width"], "y": y * box["height"]})
        expect(frame.locator(".tooltip")).to_contain_text(f"Region of {label}")
    teacher.press("Zoom in")
    expect(frame).to_have_attribute("data-regions", re.compile(r"^0\.22"))
    page.get_by_label("Size of the picture").select_option("100")
    picture = Image.open(io.BytesIO(downloaded(page, "Save the regions as PNG")))
    assert picture.size == (100, 100)
    assert picture.getpixel((0, 0)) == (0x1F, 0x9D, 0x4D)  # a tree is green, whichever labels there are
    teacher.press("Regions")
    expect(frame).to_have_attribute("data-regions", "")


def test_the_score_is_the_servers_for_each_choice_and_survives_a_reload(teacher, app):
    page = teacher.page
    teacher.press("width")
    teacher.press("k = 10")
    page.reload()
    score = app.owner.get("/api/sketch/model?features=height&k=10").json()["score"]
    expect(page.locator(".studio-score")).to_contain_text(f"{score['right']} of 36", timeout=SLOW)
    expect(teacher.button("width")).to_have_attribute("aria-pressed", "false")
    expect(teacher.button("k = 10")).to_have_attribute("aria-pressed", "true")
    expect(page.get_by_role("img", name="Accuracy over k")).to_be_visible()
    page.get_by_label("Classifier").select_option("network")
    teacher.button("Use the best k").click(timeout=SLOW)
    best = app.owner.get("/api/sketch/review?features=height").json()["best_k"]
    expect(page.get_by_role("spinbutton")).to_have_value(str(best))
    with page.expect_response(re.compile("model.*classifier=forest"), timeout=SLOW) as answer:
        page.get_by_label("Classifier").select_option("forest")
    assert answer.value.json()["classifier"] == "forest"
    expect(teacher.button("k = 10")).to_be_hidden()


@on_both
def test_the_drawing_moves_on_the_chart_and_can_be_corrected(teacher):
    page = teacher.page
    point = page.locator(".chart-badge.moving")
    expect(teacher.canvas).to_be_hidden()
    teacher.press("Draw and guess")
    teacher.draw(rectangle(300, 80))
    expect(page.locator(".verdict")).to_have_text("car", timeout=SLOW)
    expect(page.locator(".to-neighbour")).to_have_count(3)
    before = point.get_attribute("transform")
    teacher.draw([[30, 30], [30, 300]])
    expect(point).not_to_have_attribute("transform", before)
    teacher.press("Close the pad")
    expect(point).to_have_count(0)
    teacher.press("Draw and guess")
    expect(point).to_have_count(1)
    page.locator(".corrections").get_by_role("button", name="fish").click()
    expect(page.locator(".evidence .sketches bdi").first).to_have_text("fish")
    teacher.press("Forget corrections")
    expect(page.locator(".evidence")).not_to_contain_text("fish")


def test_flagged_and_deleted_drawings_leave_the_export(teacher):
    page = teacher.page
    teacher.press(f"Flag all drawings by {NAME} 0")
    expect(page.locator("[data-flagged] .thumbnail").first).to_have_css("filter", re.compile("blur"))
    page.locator(".gallery-row").nth(1).locator(".gallery-tile").first.click()
    teacher.press("Delete this drawing")
    teacher.press(f"Delete all drawings by {NAME} 2")
    expect(page.locator(".masthead")).to_contain_text("68 drawings by 23 contributors")
    teacher.press("Export")

    def samples():
        return json.loads(zipfile.ZipFile(io.BytesIO(downloaded(page, "Data set"))).read("samples.json"))

    anonymous = samples()
    assert len(anonymous) == 65
    assert not any(NAME in sample["student_name"] for sample in anonymous)
    page.get_by_label("Real names").check()
    assert samples()[0]["student_name"] == f"{NAME} 1"
    assert "training.csv" in zipfile.ZipFile(io.BytesIO(downloaded(page, "Features"))).namelist()


@on_both
def test_the_class_is_set_up_and_its_drawings_arrive(teacher, app):
    page = teacher.page
    usual = app.guest.get("/class/api/settings").json()
    teacher.press("Class")
    expect(page.locator(".studio-join code")).to_have_text(app.join_link)
    assert app.guest.get("/api/sketch/join").status_code == 403
    page.get_by_label("Things to draw").fill("<u>sun</u>\n\n moon ")
    page.get_by_label("Let the class").check()
    expect(page.get_by_text("Saved.")).to_be_visible()
    with page.expect_response("**/api/sketch/settings"):
        teacher.press("Save the labels")
    assert app.guest.get("/class/api/settings").json() == {"labels": ["<u>sun</u>", "moon"], "live": True}
    assert fits(page)
    drawing = {"id": "1", "contributor": "a", "name": "Ada", "label": "moon", "strokes": [rectangle(9, 9)]}
    app.guest.post("/class/api/drawings", json=drawing).raise_for_status()
    expect(page.locator(".gallery-who b", has_text="Ada")).to_have_count(1, timeout=SLOW)
    teacher.press("Collect")
    teacher.start("Bo")
    expect(page.locator(".collect")).to_contain_text("<u>sun</u>")
    app.owner.put("/api/sketch/settings", json=usual).raise_for_status()
