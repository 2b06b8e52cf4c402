import numpy as np
import pytest
from browser.actions import press
from playwright.sync_api import expect
from views.made_figures import TREE, plot_of, walk
from views.made_results import MARKUP

from pellucid import plot
from pellucid.api.figures.figure import Panels
from pellucid.views.figures import Branch, Dots, Frame, Network, Picture, Player, Plot, Regions, Stroke, Tree
from pellucid.views.scene import Axis, Bar, Bars

BLUE, ORANGE, GREEN = (0x1A, 0x76, 0xBC), (0xDD, 0x64, 0x10), (0x00, 0x9E, 0x73)
PIXEL = """(canvas, [x, y]) =>
    [...canvas.getContext("2d").getImageData(x * canvas.width, (1 - y) * canvas.height, 1, 1).data]"""


def pixel(page, x, y):
    """The colour and opacity at shares of the plot, from its bottom left."""
    *colour, alpha = page.locator("canvas").evaluate(PIXEL, [x, y])
    return pytest.approx(colour, abs=6), alpha


def spot(page, x, y):
    box = page.locator(".figure-frame").bounding_box()
    return box["x"] + x * box["width"], box["y"] + (1 - y) * box["height"]


def ticks(page, axis):
    page.evaluate("new Promise(requestAnimationFrame)")
    return [float(text.replace("−", "-")) for text in page.locator(f".{axis}-tick").all_text_contents()]


def test_buttons_keys_and_scrubber_move_through_the_steps(open_report):
    page = open_report(Panels(walk(6)))
    sentence = page.locator(".sentence:visible")
    for button, step in [("Previous step", 0), ("Next step", 1), ("Last step", 5), ("First step", 0)]:
        page.get_by_role("button", name=button).click(force=True)
        expect(sentence).to_contain_text(f"Moved to {step}.")
    for key, step in [("End", 5), ("ArrowRight", 5), ("ArrowLeft", 4), ("Home", 0)]:
        page.keyboard.press(key)
        expect(sentence).to_contain_text(f"Moved to {step}.")
    page.get_by_label("Step", exact=True).fill("3")
    page.keyboard.press("ArrowLeft")
    expect(page.locator(".formula:visible")).to_have_text("x = 2")
    expect(page.locator(".stage tbody tr")).to_have_count(3)


def test_playing_pauses_stops_at_the_end_and_starts_again(open_report):
    page = open_report(Panels(walk(4)))
    page.clock.install(time=0)
    page.clock.pause_at(60)
    label = page.locator(".step-label")
    press(page, "Play")
    page.clock.run_for(1500)
    press(page, "Pause")
    page.clock.run_for(9000)
    expect(label).to_have_text("Step 2")
    page.locator(".player").press(" ")
    page.clock.run_for(9000)
    expect(label).to_have_text("Step 4")
    press(page, "Play")
    expect(label).to_have_text("Step 1")


@pytest.mark.parametrize("width", [375, 1440])
def test_axes_and_layout_hold_still(open_report, width):
    page = open_report(Panels(walk(12)), viewport={"width": width, "height": 800})
    seen = set()
    for step in range(12):
        page.get_by_label("Step", exact=True).fill(str(step))
        seen.add((*ticks(page, "x"), page.locator(".player").bounding_box()["height"]))
    assert len(seen) == 1
    assert max(ticks(page, "x")) >= 10


def test_with_reduced_motion_a_centre_does_not_glide(open_report):
    page = open_report(Panels(walk(2)), reduced_motion="reduce")
    page.clock.install(time=0)
    page.clock.pause_at(60)
    press(page, "Next step")
    assert pixel(page, 1.05 / 1.1, 0.5) == (BLUE, 255)


def test_a_player_prints_as_a_table_of_steps(open_report):
    page = open_report(Panels(walk(5)))
    expect(page.locator(".steps")).to_be_hidden()
    page.emulate_media(media="print")
    expect(page.locator(".transport")).to_be_hidden()
    expect(page.locator(".steps tbody th:visible")).to_have_text([f"Step {i}" for i in range(1, 6)])


@pytest.mark.parametrize("cells", [2, 5000])
def test_regions_lie_the_right_way_up_unsmoothed_and_compactly(open_report, cells):
    styles = np.zeros((cells, cells), np.int8)
    styles[cells // 2 :], styles[: cells // 2, cells // 2 :] = 1, 2
    figure = Panels(
        plot_of(Dots(np.array([2.0, 8.0]), np.array([8.0, 8.0]), 2), Regions(styles, (0, 10), (0, 10)))
    )
    assert len(figure.to_html()) < len(Panels().to_html()) + 200_000
    page = open_report(figure)
    assert [pixel(page, *at)[0] for at in [(0.49, 0.48), (0.49, 0.52), (0.51, 0.48)]] == [BLUE, ORANGE, GREEN]
    assert pixel(page, 0.2, 0.8)[1] > 200
    press(page, "Hide the samples")
    assert pixel(page, 0.2, 0.8) == (ORANGE, 46)


def test_zoom_pan_box_and_reset(open_report):
    page = open_report(Panels(plot_of()))
    start = ticks(page, "x")
    page.mouse.move(*spot(page, 0.5, 0.5))
    page.mouse.wheel(0, -500)
    assert ticks(page, "x") == start  # the wheel belongs to the page until the plot is clicked
    for _ in range(15):
        press(page, "Zoom in")
    deep = ticks(page, "x")
    assert len(set(deep)) == len(deep) > 2 and np.allclose(deep, 5, atol=2e-4)
    press(page, "Reset the view")
    assert ticks(page, "x") == start
    press(page, "Zoom to a box")
    for start_at, end_at, low, high in [((0.1, 0.1), (0.3, 0.3), 1, 3), ((0.75, 0.5), (0.25, 0.5), 2, 4)]:
        page.mouse.move(*spot(page, *start_at))
        page.mouse.down()
        page.mouse.move(*spot(page, *end_at), steps=3)
        page.mouse.up()
        shown = ticks(page, "x")
        assert (shown[0], shown[-1]) == pytest.approx((low, high), abs=0.25)


def test_equal_axes_draw_a_circle_round(open_report):
    turn = np.linspace(0, 2 * np.pi, 200)
    page = open_report(
        Panels(Plot(Axis("x"), Axis("y"), (Stroke(np.cos(turn), np.sin(turn), filled=True),), equal=True))
    )
    box = page.locator(".figure-frame").bounding_box()
    reach = box["height"] / box["width"] / 2.2
    assert pixel(page, 0.5 + 0.95 * reach, 0.5)[1] > 0 == pixel(page, 0.5 + 1.05 * reach, 0.5)[1]
    press(page, "Equal units on both axes")
    assert pixel(page, 0.9, 0.5)[1] > 0


def test_hover_names_a_dot_and_a_click_keeps_it(open_report):
    page = open_report(Panels(plot_of(Dots(np.array([2.0, 7.5]), np.array([2.0, 6.0]), np.array([0, 1])))))
    page.mouse.move(*spot(page, 0.75, 0.6))
    expect(page.locator(".tooltip")).to_have_text("secondx7.5y6")
    page.mouse.click(*spot(page, 0.2, 0.2))
    page.mouse.move(0, 0)
    expect(page.locator(".tooltip")).to_have_text("firstx2y2")
    expect(page.locator(".figure-tools")).to_contain_text("1 point selected")


def test_marks_never_run_out(open_report):
    legend = tuple((f"class {style}", style) for style in range(300))
    page = open_report(Panels(Plot(Axis("x"), Axis("y"), (), legend)))
    assert (
        len(set(page.locator(".legend path").evaluate_all("all => all.map(path => path.outerHTML)"))) == 300
    )


@pytest.mark.parametrize(("width", "spread"), [(375, 0), (1440, 1)])
def test_a_tree_marks_its_path_and_fits_the_screen(open_report, width, spread):
    page = open_report(Panels(TREE), viewport={"width": width, "height": 800})
    expect(page.locator(".node[aria-current] b")).to_have_text(["Outlook", "Humidity", "No"])
    expect(page.locator(".tree.spread")).to_have_count(spread)


def test_signs_show_in_networks_and_bars(open_report):
    weights = np.ones((20, 2))
    weights[1, 0] = -3
    network = Network(
        (np.arange(20.0), np.array([0.25, 0.75])), (weights,), tuple("abcdefghijklmnopqrst"), ("no", "yes")
    )
    page = open_report(Panels(network, Bars((Bar("down", -1, "-1"), Bar("up", 3, "3")))))
    expect(page.locator(".link-line[stroke-dasharray]")).to_have_text(["b → no: −3"])
    expect(page.locator(".network")).to_contain_text("12 more")
    down, up = (bar.bounding_box() for bar in page.locator(".bars i").all())
    assert (down["x"] + down["width"], 3 * down["width"]) == pytest.approx((up["x"], up["width"]), abs=1)


@pytest.mark.parametrize("shape", [(4, 6), (4, 6, 3), (1, 6, 4)])
def test_pictures_load(open_report, shape):
    page = open_report(Panels(Picture(np.full(shape, 200, np.uint8), smooth=False)))
    assert page.locator("img").evaluate("img => [img.naturalHeight, img.naturalWidth]") == list(shape[:2])
    expect(page.locator("img")).to_have_css("image-rendering", "pixelated")


def test_users_text_stays_text_and_gaps_are_skipped(open_report):
    values = np.array([1.0, np.nan, np.inf])
    marks = Dots(values, values, labels=(MARKUP,) * 3), Stroke(values, values)
    panels = (
        Plot(Axis(MARKUP), Axis(MARKUP), marks, ((MARKUP, 0),), emoji=(MARKUP,), tinted=True, title=MARKUP),
        Tree((Branch(None, MARKUP, MARKUP, MARKUP),)),
        Network((values, values), (np.zeros((3, 3)),), (MARKUP,) * 3, (MARKUP,) * 3),
    )
    page = open_report(Panels(Player((Frame(MARKUP, MARKUP, panels),), (MARKUP,))))
    page.locator(".figure-frame").hover()
    for place in (".sentence", ".formula", ".tooltip b", ".node b"):
        expect(page.locator(place)).to_have_text(MARKUP)
    assert page.locator("img").count() == 0
    assert page.evaluate("window.injected") is None


def test_boxes_are_named_in_place_of_numbers(open_report):
    page = open_report(plot.box([1, 2, 3, 9], ["cats", "cats", "cats", MARKUP]))
    expect(page.locator(".lane").last).to_have_text("cats, n = 3")
    assert (page.locator(".lane").count(), ticks(page, "y")) == (2, [])
