"""Tables in the app, from the upload to the deletion."""

from pathlib import Path

import pytest
from app.clinic import AGE, NAME, OUTCOME, WARD, clinic_csv
from app.running import RunningApp
from playwright.sync_api import expect

SCREENS = {
    "wide": {"viewport": {"width": 1440, "height": 900}},
    "phone": {"viewport": {"width": 375, "height": 740}, "has_touch": True, "is_mobile": True},
}
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.querySelector(".drop-zone").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest.fixture
def open_app(browser, tmp_path):
    problems = []
    with RunningApp(tmp_path / "workspace") as app:

        def open_(screen):
            page = browser.new_page(**SCREENS[screen])
            page.set_default_timeout(120_000)
            page.on("pageerror", lambda error: problems.append(error.stack))
            page.on("dialog", lambda x: x.accept() if x.type == "confirm" else problems.append(x.message))
            page.goto(app.link)
            return page

        yield open_
    assert problems == []


def check(page):
    """Names stayed text, and nothing is wider than the screen."""
    assert page.locator("img[src=x], i:text-is('ill'), b:text-is('east')").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


@pytest.mark.parametrize("screen", SCREENS)
def test_from_a_file_to_new_cases_and_back_to_nothing(open_app, screen):
    page = open_app(screen)

    def press(role, name):
        target = page.get_by_role(role, name=name).first
        target.tap() if screen == "phone" else target.click()

    def settle():
        page.wait_for_selector("text=150 rows and 7 columns")

    page.set_input_files("[type=file]", {"name": NAME, "mimeType": "text/csv", "buffer": clinic_csv()})
    settle()
    expect(page.get_by_role("button", name="Make the map")).to_be_disabled()
    page.get_by_text("Correct how it was read").click()
    page.get_by_label("Marks for no value").fill("999")
    page.keyboard.press("Tab")
    page.wait_for_selector(".column-list >> text=15 missing")
    for label, value in {"Outcome": OUTCOME, "Read room as": "category", "Use of span": "ignore"}.items():
        page.get_by_label(label, exact=True).select_option(value)
        settle()
    expect(page.get_by_label("Event: yes")).to_be_checked()
    check(page)
    press("button", "Make the map")
    page.wait_for_selector("[data-ready] .explorer canvas")
    check(page)

    press("link", "Download and reproduce")
    for option in ("--missing 999", "--ignore span", "--kind room=category", f"--target '{OUTCOME}'"):
        expect(page.locator("pre").first).to_contain_text(option)
    with page.expect_download() as download:
        press("link", "Rows Each row")
    assert len(Path(download.value.path()).read_bytes().splitlines()) == 151
    check(page)

    press("link", "New cases")
    for row, age in enumerate(("85", "25"), 1):
        page.get_by_label(AGE).fill(age)
        page.get_by_label(WARD).select_option("<b>east</b>")
        press("button", "Place on the map")
        page.wait_for_selector(f".inspector h3:text-is('Row {row}')")
        expect(page.locator(".inspector")).to_contain_text(AGE)
    check(page)
    page.evaluate(DROP, ["new.csv", clinic_csv(12, 1).decode()])
    page.wait_for_selector("h1:text-is('new.csv')")
    press("button", "Open Row 3")
    expect(page.locator(".inspector")).to_contain_text("What pushed the prediction")
    expect(page.locator(".explorer")).to_contain_text("of 162 rows")
    check(page)

    press("link", "Tables")
    page.reload()
    press("link", NAME)
    page.wait_for_selector("[data-ready] .explorer canvas")
    press("button", "Delete")
    page.wait_for_selector("text=Try an example")
    assert page.locator(".kept li").count() == 0


def test_a_table_is_looked_over_and_keeps_its_settings(open_app):
    page = open_app("phone")
    page.set_input_files("[type=file]", {"name": NAME, "mimeType": "text/csv", "buffer": clinic_csv()})
    page.get_by_label("Outcome", exact=True).select_option(OUTCOME)
    page.get_by_role("button", name="Look the table over").click()
    page.wait_for_selector("[data-ready] h2:has-text('Each column against')")
    check(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download", exact=True).click()
    assert "Table overview" in Path(download.value.path()).read_text("utf-8")
    page.get_by_role("button", name="Back to the settings").click()
    expect(page.get_by_label("Event: yes")).to_be_checked()


def test_a_saved_model_takes_new_cases(open_app):
    page = open_app("wide")
    page.set_input_files("[type=file]", Path(__file__).parents[1] / "fixtures/models/v1-classes.pellucid")
    page.get_by_role("link", name="New cases").click()
    page.get_by_label("age", exact=True).fill("70")
    page.get_by_role("button", name="Place on the map").click()
    page.wait_for_selector(".inspector h3:text-is('Row 1')")
    expect(page.locator(".inspector")).to_contain_text("age 70")


def test_an_example_is_cancelled_and_keeps_its_settings(open_app):
    page = open_app("wide")
    page.get_by_role("button", name="Planted groups").click()
    page.get_by_label("Find a column").fill("x499")
    page.get_by_label("Use of x499").select_option("ignore")
    page.get_by_role("button", name="Make the map").click()
    page.get_by_role("button", name="Cancel").click()
    page.wait_for_selector("text=This analysis was cancelled")
    page.get_by_role("button", name="Change settings").click()
    page.get_by_label("Find a column").fill("x499")
    expect(page.get_by_label("Use of x499")).to_have_value("ignore")


def test_a_file_that_is_no_table_is_explained(open_app):
    page = open_app("phone")
    page.set_input_files("[type=file]", {"name": "a.pdf", "mimeType": "text/csv", "buffer": b"%PDF-1.4 x"})
    page.wait_for_selector("[role=alert] >> text=a.pdf is not a table")
    expect(page.get_by_role("button", name="Make the map")).to_be_disabled()
