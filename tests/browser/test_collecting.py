"""The pad and the collector, as a guest of a real server meets them."""

import json
import time
from contextlib import ExitStack

import pytest
from app.running import RunningApp
from browser.sketching import DESKTOP, PHONE, Visitor, visit
from playwright.sync_api import expect

PROMPTS = ["car", "fish", "house", "tree", "bicycle", "guitar", "pencil", "clock"]
MARKUP = "<img src=x onerror=alert(1)> Zoë 李 🙂"
SAVING = "**/class/api/drawings"
CORNER = [[40, 40], [200, 40], [200, 300]]
either_device = pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["mouse", "touch"])


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with RunningApp(tmp_path_factory.mktemp("workspace"), classroom=True) as running:
        yield running


@pytest.fixture
def join(browser, app):
    with ExitStack() as stack:

        def join_(device=DESKTOP, labels=("car", "fish"), name="Ada"):
            app.owner.put("/api/sketch/settings", json={"labels": labels}).raise_for_status()
            guest = stack.enter_context(visit(browser, app.join_link, device))
            if name:
                guest.start(name)
            return guest

        yield join_
    for contributor in contributors(app):
        app.owner.delete(f"/api/sketch/contributors/{contributor['id']}").raise_for_status()


def contributors(app):
    return app.owner.get("/api/sketch/drawings?source=own").json()["contributors"]


def saved(app, guest):
    expect(guest.page.get_by_text("Every finished drawing is saved")).to_be_attached(timeout=15_000)
    return [(each["name"], [drawing["label"] for drawing in each["drawings"]]) for each in contributors(app)]


def submitted(guest):
    with guest.page.expect_request(SAVING) as event:
        guest.press("Next")
    return event.value.post_data_json["strokes"]


def draw_and(guest, button):
    guest.draw(CORNER)
    guest.press(button)


@either_device
def test_a_round_from_start_to_end(app, join, device):
    guest = join(device, PROMPTS, name="  ")
    expect(guest.page.get_by_role("alert")).to_have_text("Type your name first.")
    guest.start(MARKUP)
    drawings = {label: [[[20 + 9 * n, 30], [300, 350]]] for n, label in enumerate(PROMPTS)}
    guest.press("Next")
    expect(guest.page.get_by_role("alert")).to_contain_text("blank")
    for label, strokes in drawings.items():
        expect(guest.page.get_by_role("heading")).to_have_text(f"Draw: {label}")
        guest.draw(strokes[0])
        guest.press("Finish" if label == "clock" else "Next")
    expect(guest.page.get_by_text(f"Drawing as {MARKUP}")).to_be_visible()
    assert saved(app, guest) == [(MARKUP, PROMPTS)]
    name, file = guest.download()
    assert file == {"student": MARKUP, "session": int(name.removesuffix(".json")), "drawings": drawings}
    assert file["session"] / 1000 == pytest.approx(time.time(), abs=25 * 3600)


def test_the_teachers_labels_stay_text_and_a_corrected_name_is_one_contributor(app, join):
    labels = ["<b>cat</b>", "__proto__"]
    guest = join(labels=labels)
    expect(guest.page.get_by_role("heading")).to_have_text("Draw: <b>cat</b>")
    draw_and(guest, "Next")
    draw_and(guest, "Finish")
    assert list(guest.download()[1]["drawings"]) == labels
    guest.page.reload()
    guest.press("Draw another round")
    guest.press("Correct my name")
    guest.start("Ada L.")
    guest.draw([[5, 5], [90, 90]])
    guest.press("Next")
    assert [(name, sorted(drawn)) for name, drawn in saved(app, guest)] == [("Ada L.", [labels[0], *labels])]


def test_each_round_and_each_person_at_one_device_has_a_file_of_its_own(app, join):
    guest, files = join(labels=["car"]), []
    guest.canvas.wait_for()
    guest.page.route(SAVING, lambda route: route.abort())
    for then in ("Draw another round", "Next person"):
        draw_and(guest, "Finish")
        files.append(guest.download())
        guest.press(then)
    guest.start("Bo")
    draw_and(guest, "Finish")
    files.append(guest.download())
    guest.page.unroute(SAVING)
    assert len({name for name, _ in files}) == 3
    assert files[0][1]["session"] == files[1][1]["session"] != files[2][1]["session"]
    assert saved(app, guest) == [("Ada", ["car", "car"]), ("Bo", ["car"])]


def test_the_pad_and_its_buttons_fit_a_phone(join):
    guest = join(PHONE)
    for control in (guest.canvas, guest.button("Undo"), guest.button("Next")):
        expect(control).to_be_in_viewport(ratio=1)
    assert guest.page.evaluate("[document.documentElement.scrollWidth, scrollY]") == [375, 0]


@either_device
def test_undo_takes_back_one_stroke(join, device):
    guest = join(device)
    expect(guest.button("Undo")).to_be_disabled()
    guest.draw(CORNER)
    guest.press("Clear")
    expect(guest.button("Undo")).to_be_disabled()
    guest.draw([[100, 100]])
    guest.draw(CORNER)
    guest.press("Undo")
    assert (guest.has_ink(100, 100), guest.has_ink(100, 40)) == (True, False)
    assert submitted(guest) == [[[100, 100]]]


@either_device
def test_ink_lands_under_the_pointer_on_a_scaled_and_scrolled_pad(join, device):
    guest = join(device)
    guest.page.add_style_tag(content=".pad { width: 200px !important; margin-block: 300px 900px }")
    guest.page.evaluate("scrollTo(0, 250)")
    box = guest.canvas.bounding_box()
    (guest.page.touchscreen.tap if guest.has_touch else guest.page.mouse.click)(box["x"] + 70, box["y"] + 35)
    assert guest.has_ink(140, 70)
    assert submitted(guest) == [[[140, 70]]]


def test_a_stroke_that_leaves_and_returns_is_not_joined(join):
    guest = join()
    detour = [[200, 50], [520, 50], [520, 200], [200, 200]]
    guest.draw(detour)
    guest.press("Undo")
    expect(guest.button("Undo")).to_be_disabled()
    guest.draw(detour)
    assert not guest.has_ink(399, 125)
    assert submitted(guest) == [[[200, 50], [400, 50]], [[400, 200], [200, 200]]]


def test_releasing_outside_ends_the_stroke(join):
    guest = join()
    guest.draw([[200, 50], [520, 50]])
    guest.page.mouse.move(**guest.on_screen([[100, 300]])[0], steps=5)
    assert submitted(guest) == [[[200, 50], [400, 50]]]


def test_a_cancelled_touch_ends_the_stroke(join):
    guest = join(PHONE)
    guest.draw(CORNER, lift=False)
    guest.touch("Cancel")
    guest.page.mouse.move(**guest.on_screen([[100, 300]])[0], steps=5)
    guest.draw([[10, 10], [10, 90]])
    assert submitted(guest) == [CORNER, [[10, 10], [10, 90]]]


def test_a_second_finger_is_ignored(join):
    guest = join(PHONE)
    guest.draw([[20, 20], [20, 100]], lift=False)
    guest.touch("Start", {0: [20, 100], 1: [250, 250]})
    guest.touch("End", {1: [250, 250]})
    guest.touch("Move", {0: [20, 200]})
    guest.touch("End")
    assert submitted(guest) == [[[20, 20], [20, 100], [20, 200]]]


def test_a_pen_draws_and_the_right_button_does_not(join):
    guest = join()
    guest.canvas.click(button="right")
    start, end = guest.on_screen(CORNER[:2])
    for kind, point in [("mousePressed", start), ("mouseMoved", end), ("mouseReleased", end)]:
        event = {"type": kind, "button": "left", "pointerType": "pen"}
        guest.devtools.send("Input.dispatchMouseEvent", event | point)
    assert submitted(guest) == [CORNER[:2]]


@either_device
def test_a_dropped_connection_and_a_reload_lose_nothing(app, join, device):
    guest = join(device)
    guest.canvas.wait_for()
    guest.page.context.set_offline(True)
    draw_and(guest, "Next")
    expect(guest.page.get_by_role("status")).to_contain_text("This browser keeps 1 drawing")
    guest.draw(CORNER, lift=False)
    guest.page.route(SAVING, lambda route: route.abort())
    guest.page.context.set_offline(False)
    guest.page.reload()
    guest.touch("End") if guest.has_touch else guest.page.mouse.up()
    assert guest.has_ink(100, 40)
    guest.press("Finish")
    assert guest.download()[1]["drawings"] == {"car": [CORNER], "fish": [CORNER]}
    assert contributors(app) == []
    guest.page.unroute(SAVING)
    guest.page.reload()
    assert saved(app, guest) == [("Ada", ["car", "fish"])]


def test_a_lost_confirmation_is_retried_and_adds_nothing(app, join):
    guest = join()
    guest.page.route(SAVING, lambda route: (route.fetch(), route.abort()), times=1)
    with guest.page.expect_response(SAVING) as retry:
        draw_and(guest, "Next")
    assert retry.value.json() == {"saved": True, "added": False}
    assert saved(app, guest) == [("Ada", ["car"])]


def test_a_refused_drawing_is_kept_and_holds_up_no_other(app, join):
    guest = join()
    guest.page.route(SAVING, lambda route: route.fulfill(status=422, json={"error": "Too long."}), times=1)
    draw_and(guest, "Next")
    with guest.page.expect_response(lambda response: response.ok and "drawings" in response.url):
        draw_and(guest, "Finish")
    expect(guest.page.get_by_role("status")).to_contain_text("refused 1 drawing. Too long.")
    guest.press("Try again")
    assert [sorted(labels) for _, labels in saved(app, guest)] == [["car", "fish"]]


def test_two_tabs_share_one_round(app, join):
    guest = join()
    other = Visitor(guest.page.context.new_page(), has_touch=False)
    other.page.goto(app.join_link)
    draw_and(other, "Next")
    expect(guest.page.get_by_role("heading")).to_have_text("Draw: fish")
    draw_and(guest, "Finish")
    assert saved(app, guest) == [("Ada", ["car", "fish"])]


def test_a_browser_with_no_room_warns_and_still_saves(app, join):
    guest = join()
    guest.page.evaluate("() => { Storage.prototype.setItem = () => { throw new DOMException('Full') } }")
    guest.draw(CORNER)
    expect(guest.page.get_by_role("alert")).to_contain_text("Do not reload")
    guest.press("Next")
    assert saved(app, guest) == [("Ada", ["car"])]


def test_importing_the_file_of_a_saved_round_adds_nothing(app, join):
    guest = join()
    draw_and(guest, "Next")
    draw_and(guest, "Finish")
    before = saved(app, guest)
    name, file = guest.download()
    progress = app.owner.post("/api/sketch/import", params={"name": name}, json=file)
    assert json.loads(progress.text.splitlines()[-1])["problems"] == []
    assert saved(app, guest) == before


def test_namesakes_who_start_in_the_same_millisecond_stay_apart(app, join):
    for _ in range(2):
        guest = join(name=None)
        guest.page.evaluate("() => { Date.now = () => 1.8e12 }")
        guest.start("Ada")
        draw_and(guest, "Next")
        everyone = saved(app, guest)
    assert everyone == [("Ada", ["car"])] * 2
