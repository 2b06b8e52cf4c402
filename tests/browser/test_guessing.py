"""Live recognition on the guest's page."""

import pytest
from app.running import RunningApp
from browser.sketching import DESKTOP, PHONE, visit
from playwright.sync_api import expect

GUESSING = "**/class/api/guess"
HOUSE = [[100, 180], [100, 330], [300, 330], [300, 180], [100, 180], [200, 70], [300, 180]]


@pytest.fixture(scope="module")
def app(tmp_path_factory):
    with RunningApp(tmp_path_factory.mktemp("workspace"), classroom=True) as running:
        yield running


@pytest.fixture
def guest(browser, app, request):
    app.owner.put("/api/sketch/settings", json={"live": True}).raise_for_status()
    with visit(browser, app.join_link, getattr(request, "param", DESKTOP)) as visitor:
        visitor.page.get_by_role("link", name="Let it guess").click()
        yield visitor


@pytest.fixture
def held(guest):
    """The page's questions, which wait until the test answers them."""
    routes = []
    guest.page.route(GUESSING, lambda route: routes.append(route))
    yield routes
    guest.page.unroute_all(behavior="ignoreErrors")


def oldest(guest, held):
    for _ in range(250):
        if held:
            break
        guest.page.wait_for_timeout(20)
    return held.pop(0)


def answer(route, label, sure=True):
    shares, nearest = [{"label": label, "share": 1}], [{"label": label, "path": "M0 0l9 9", "weight": 1}]
    route.fulfill(json={"label": label, "sure": sure, "shares": shares, "nearest": nearest})


@pytest.mark.parametrize("guest", [DESKTOP, PHONE], ids=["mouse", "touch"], indirect=True)
def test_the_page_shows_the_servers_guess_before_the_pen_lifts(app, guest):
    wanted = app.guest.post("/class/api/guess", json={"strokes": [HOUSE]}).json()
    place = guest.canvas.bounding_box()
    guest.draw(HOUSE, lift=False)
    expect(guest.page.locator(".verdict")).to_have_text(wanted["label"] if wanted["sure"] else "Not sure")
    expect(guest.page.locator(".votes bdi").first).to_have_text(wanted["shares"][0]["label"])
    expect(guest.page.locator(".sketches path").first).to_have_attribute("d", wanted["nearest"][0]["path"])
    expect(guest.page.get_by_text("Nearest generated drawings")).to_be_visible()
    expect(guest.page.locator(".corrections")).to_have_count(0)
    assert guest.canvas.bounding_box() == place


def test_a_slow_server_is_asked_in_order_and_last_about_the_whole_drawing(guest, held):
    guest.draw(HOUSE)
    guest.draw([[9, 9], [50, 9]])
    first = oldest(guest, held)
    assert held == []
    answer(first, "<i>dot</i>")
    expect(guest.page.locator(".live bdi, .verdict")).to_have_text(["<i>dot</i>"] * 3)
    second = oldest(guest, held)
    assert second.request.post_data_json == {"strokes": [HOUSE, [[9, 9], [50, 9]]]}
    answer(second, "car", sure=False)
    expect(guest.page.locator(".verdict")).to_have_text("Not sure")
    guest.press("Undo")
    third = oldest(guest, held)
    assert third.request.post_data_json == {"strokes": [HOUSE]}
    answer(third, "house")
    expect(guest.page.locator(".verdict")).to_have_text("house")


def test_an_answer_about_a_cleared_drawing_is_never_shown(guest, held):
    guest.draw(HOUSE)
    guest.press("Clear")
    guest.draw([[9, 9]])
    answer(oldest(guest, held), "house")
    following = oldest(guest, held)
    expect(guest.page.locator(".verdict")).to_be_empty()
    answer(following, "clock")
    expect(guest.page.locator(".verdict")).to_have_text("clock")
    guest.press("Undo")
    expect(guest.page.locator(".verdict")).to_be_empty()
    expect(guest.page.locator(".evidence")).to_be_empty()
    assert held == []


def test_guessing_ends_when_the_teacher_turns_it_off(app, guest):
    guest.canvas.wait_for()
    app.owner.put("/api/sketch/settings", json={"live": False}).raise_for_status()
    guest.draw(HOUSE)
    expect(guest.page.get_by_role("alert")).to_be_visible()
    guest.page.reload()
    expect(guest.page.get_by_label("Your name")).to_be_visible()
    expect(guest.page.get_by_role("link")).to_have_count(0)


@pytest.mark.parametrize("device", [DESKTOP, PHONE], ids=["mouse", "touch"])
def test_the_owner_corrects_a_guess(browser, app, device):
    with visit(browser, app.link, device) as owner:
        owner.page.goto(f"{app.address}/#/sketch")
        owner.press("Draw and guess")
        owner.canvas.scroll_into_view_if_needed()
        owner.draw(HOUSE)
        owner.page.locator(".corrections").get_by_role("button", name="guitar").click()
        expect(owner.page.locator(".verdict")).to_have_text("guitar")
        expect(owner.page.locator(".live .sketches bdi").first).to_have_text("guitar")
    assert app.owner.delete("/api/sketch/teach").json() == {"taught": 0}
