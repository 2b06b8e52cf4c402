"""The app's Learn page, from choosing to the replay and back through its address."""

import pytest
from app.running import RunningApp
from browser.sketching import DESKTOP, PHONE, visit
from playwright.sync_api import expect

from pellucid.analysis.learning.registry import LEARNERS

MARKUP = "<img src=x onerror=alert(1)>"
DEVICES = pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["mouse", "touch"])


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with RunningApp(tmp_path_factory.mktemp("workspace")) as running:
        yield running


def settled(page):
    page.wait_for_selector('.learn-result[aria-busy="false"]', timeout=120_000)
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
    return page.locator(".learn-result").inner_text()


def upload(page, name, rows, encoding="utf-8"):
    settled(page)
    file = {"name": name, "mimeType": "text/csv", "buffer": "\n".join(rows).encode(encoding)}
    page.locator("input[type=file]").set_input_files(file)


def choose(page, label, value):
    page.get_by_label(label, exact=True).select_option(value)
    return settled(page)


def enter(page, label, text):
    page.get_by_label(label, exact=True).fill(text)
    page.keyboard.press("Enter")
    return settled(page)


def test_every_algorithm_shows_a_replay(browser, app):
    with visit(browser, f"{app.link}#/learn", DESKTOP) as user:
        for name, learner in LEARNERS.items():
            assert f"pellucid learn {name} example:" in choose(user.page, "Algorithm", name)
            expect(user.page.locator("h1")).to_have_text(learner.title)


@DEVICES
def test_settings_and_the_step_survive_a_reload(browser, app, device):
    with visit(browser, f"{app.link}#/learn/knn?table=example:moons", device) as user:
        page, first = user.page, settled(user.page)
        assert "at least 1" in enter(page, "n_neighbors", "0")
        expect(page.locator(".player")).to_have_count(0)
        enter(page, "n_neighbors", "9")
        choose(page, "weights", "distance")
        if device is PHONE:
            page.get_by_text("Preparing and testing").tap()
        choose(page, "Test on", "folds-5")
        assert "--folds 5 --case 0,1 --set n_neighbors=9 --set weights=distance" in enter(
            page, "Explain a case", "0,1"
        )
        user.press("Next step")
        page.wait_for_url("**step=1*")
        before = settled(page)
        page.reload()
        assert settled(page) == before != first
        expect(page.get_by_label("n_neighbors")).to_have_value("9")
        user.press("Reset")
        assert "--set n_neighbors" not in settled(page)


@DEVICES
def test_painting_undoing_and_sharing_points(browser, app, device):
    with visit(browser, f"{app.link}#/learn/logistic", device) as user:
        page, marks = user.page, user.page.locator(".paint-pad g path")
        user.press("Paint points")
        assert "Tap the square" in settled(page)
        user.canvas = page.locator(".paint-pad")
        user.canvas.scroll_into_view_if_needed()
        user.draw([(40 + 20 * i, 300) for i in range(8)])
        assert "second class" in settled(page)
        user.press("Class B")
        user.draw([(200 + 20 * i, 100) for i in range(8)])
        user.draw([(100, 100), (120, 100)])
        assert "18 rows" in settled(page)
        user.press("Clear")
        user.press("Undo")
        user.press("Undo")
        user.canvas.press("ArrowUp")
        user.canvas.press("Enter")
        before = settled(page)
        page.reload()
        assert settled(page) == before
        expect(marks).to_have_count(17)
        with page.expect_download() as event:
            user.press("points.csv")
        header, first, *_, last = (line.split(",") for line in event.value.path().read_text().split())
        assert (header, last) == (["x", "y", "class"], ["5.00", "5.25", "B"])
        assert (float(first[0]), float(first[1])) == pytest.approx((1, 2.5), abs=0.06)
        assert "17 rows, 1 input column" in choose(page, "Algorithm", "linear")


@DEVICES
def test_an_own_file_with_markup_in_its_names(browser, app, device):
    rows = [f"{MARKUP},<b>size</b>,kind", *(f"{i % 7}.5,{i % 5}.5,<i>{'ab'[i % 2]}</i>" for i in range(30))]
    with visit(browser, f"{app.link}#/learn", device) as user:
        page = user.page
        upload(page, f"{MARKUP}.csv", rows)
        page.get_by_role("option", name="<b>size</b>").wait_for(state="attached")
        assert "30 rows, 2 input columns" in settled(page)
        page.get_by_text("Leave columns out").click()
        page.get_by_role("checkbox", name=MARKUP).check()
        assert f"--ignore '{MARKUP}'" in settled(page)
        page.reload()
        assert "30 rows, 1 input column" in settled(page)
        assert "--target '<b>size</b>'" in choose(page, "Column to predict", "<b>size</b>")
        expect(page.locator('.learn img[src="x"], .learn i:text-is("a")')).to_have_count(0)


def test_a_remedy_names_a_control_that_is_on_the_page(browser, app):
    rows = ["größe,kind", *(f"{i}.5,{'abc'[i % 3]}" for i in range(12))]
    with visit(browser, f"{app.link}#/learn/find-s", DESKTOP) as user:
        page = user.page
        upload(page, "old.csv", rows, "cp850")
        expect(page.get_by_role("alert")).to_contain_text("as the positive class.", timeout=60_000)
        enter(page, "Positive class", "a")
        page.get_by_text("How the file is read").click()
        assert "--encoding cp850" in enter(page, "Encoding", "cp850")
        page.reload()
        assert "größe" in settled(page)
        expect(page.get_by_label("Encoding")).to_have_value("cp850")


def test_a_column_that_gives_the_outcome_away_can_be_kept(browser, app):
    rows = ["age,cause,died", *(f"{i % 17}.5,{'heart' * (i % 2)},{i % 2}" for i in range(80))]
    with visit(browser, f"{app.link}#/learn/knn", DESKTOP) as user:
        page = user.page
        upload(page, "ward.csv", rows)
        page.get_by_role("option", name="cause").wait_for(state="attached")
        assert 'Left out for giving the outcome away: "cause"' in settled(page)
        page.get_by_text("Keep columns that would be left out").click()
        page.get_by_role("checkbox", name="cause").check()
        assert "--keep cause" in settled(page)
        page.reload()
        assert "80 rows, 2 input columns" in settled(page)
