from dataclasses import replace
from xml.etree import ElementTree

from browser.actions import centre_of, downloaded, downloaded_rows, drag, map_spot, press
from playwright.sync_api import expect
from views.made_results import made_result

RIGHT_HALF = ((0.5, 0.01), (0.99, 0.01), (0.99, 0.97), (0.5, 0.97))
WHOLE_MAP = ((0.01, 0.01), (0.99, 0.01), (0.99, 0.99), (0.01, 0.99))


def drawn_points(page):
    return len(ElementTree.fromstring(downloaded(page, "SVG")).findall(".//*[@id='points']/*/*"))


def test_lasso_compares_links_and_exports(open_report):
    page = open_report(made_result())
    press(page, "Lasso")
    drag(page, *RIGHT_HALF)
    expect(page.locator(".headline")).to_contain_text("60 rows")
    expect(page.locator(".inspector tr", has_text="age")).to_have_text("age↑74.534.5")
    expect(page.locator(".group", has_text="Subgroup 2")).to_contain_text("59 selected")
    expect(page.locator(".pager")).to_contain_text("of 60 selected rows")
    rows = downloaded_rows(page, "Export rows as CSV")
    assert [row["row"] for row in rows] == [str(row) for row in range(61, 121)]
    assert (rows[0]["ward"], rows[0]["change"], rows[0]["subgroup"]) == ("'=cmd()", "-4.25", "2")
    assert (rows[-1]["fate"], rows[-1]["subgroup"]) == ("", "-1")
    assert "patient" not in rows[0]


def test_selecting_every_row_leaves_nothing_to_compare(open_report):
    page = open_report(made_result())
    press(page, "Lasso")
    drag(page, *WHOLE_MAP)
    expect(page.locator(".inspector")).to_contain_text("Nothing sets these rows apart")


def test_subgroups_select_rows_and_get_finer(open_report):
    page = open_report(made_result())
    expect(page.locator(".map-label")).to_have_text(["1 · 10%", "2 · 80%"])
    page.locator(".group", has_text="Subgroup 2").click()
    expect(page.locator(".pager")).to_contain_text("of 59 selected rows")
    expect(page.locator(".inspector")).to_contain_text("98% of them are in this subgroup")
    press(page, "Finer")
    expect(page.locator(".groups h3")).to_have_text("4 subgroups")
    expect(page.locator(".map-label")).to_have_count(4)
    expect(page.locator(".group .unfit")).to_have_count(4)
    expect(page.locator(".pager")).to_contain_text("of 120 rows")


def test_a_case_shows_its_evidence(open_report):
    page = open_report(replace(made_result(), id_columns=("patient",)))
    page.get_by_label("Search rows").fill("secret-7")
    press(page, "Open Row 8")
    expect(page.locator(".headline")).to_have_text("10% Risk of fate = Yes")
    expect(page.locator(".flag")).to_contain_text("age is far above the rest")
    pushes = ["Starting from the average45.0%", "age 37−35.0", "Other columns+0.0", "Prediction10.0%"]
    expect(page.locator(".pushes tbody tr")).to_have_text(pushes)
    neighbours = ["Row 9No25.0%", "Row 10No15.0%", "All other rows60.0%"]
    expect(page.locator(".neighbours tbody tr")).to_have_text(neighbours)
    expect(page.locator(".neighbour-ring")).to_have_count(2)
    expect(page.locator(".group[aria-current=true]")).to_contain_text("Subgroup 1")


def test_rows_at_one_position_can_be_seen_and_selected(open_report):
    page = open_report(made_result())
    map_spot(page, 0, 0)
    stack = centre_of(page.locator(".stack-rings"))
    page.mouse.move(*stack)
    expect(page.locator(".tooltip")).to_contain_text("6 rows share this position")
    page.mouse.click(*stack)
    press(page, "Select all 6 rows")
    expect(page.locator(".rows tbody th")).to_have_text(list("123456"))


def test_pan_zoom_box_zoom_and_reset(open_report):
    page = open_report(made_result())
    drag(page, (0.3, 0.5), (0.7, 0.5))
    expect(page.locator(".map-label")).to_have_text(["1 · 10%"])
    press(page, "Reset the view")
    expect(page.locator(".map-label")).to_have_count(2)
    press(page, "Box zoom")
    drag(page, (0.7, 0.02), (0.99, 0.6))
    expect(page.locator(".map-label")).to_have_text(["2 · 80%"])
    assert drawn_points(page) == 60
    page.mouse.move(*map_spot(page, 0.02, 0.98))
    page.mouse.wheel(0, -4000)
    expect(page.locator(".map-label")).to_have_count(0)


def test_search_by_comparison_and_sort(open_report):
    page = open_report(made_result())
    page.get_by_label("Search rows").fill("age > 77 and fate = yes")
    expect(page.locator(".pager")).to_contain_text("of 11 rows")
    press(page, "Select on the map")
    expect(page.locator(".headline")).to_contain_text("11 rows")
    page.locator(".sorter", has_text="Row").click()
    expect(page.locator(".rows tbody th").first).to_have_text("119")


def test_keyboard_opens_and_closes_a_case(open_report):
    page = open_report(made_result())
    page.locator(".map-frame").press("Enter")
    expect(page.locator(".inspector")).to_have_attribute("data-showing", "case")
    page.keyboard.press("Escape")
    expect(page.locator(".inspector")).to_have_attribute("data-showing", "guide")


def test_exports_carry_the_legend_and_the_caution(open_report):
    page = open_report(replace(made_result(), optimistic=True))
    expect(page.locator(".map-frame .stamp")).to_contain_text("Optimistic")
    words = " ".join(ElementTree.fromstring(downloaded(page, "SVG")).itertext())
    assert all(text in words for text in ("Optimistic", "Map coloured by fate", "No outcome", "Map x"))
    assert drawn_points(page) == 120
    picture = downloaded(page, "PNG")
    assert picture.startswith(b"\x89PNG")
    assert picture != downloaded(open_report(made_result()), "PNG")


def test_phone_fits_and_answers_touch(open_report):
    page = open_report(made_result(), viewport={"width": 375, "height": 667}, has_touch=True, is_mobile=True)
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    map_spot(page, 0, 0)
    page.touchscreen.tap(*centre_of(page.locator(".stack-rings")))
    expect(page.locator(".inspector")).to_have_attribute("data-showing", "case")

    press(page, "Lasso")
    touch = page.context.new_cdp_session(page)
    for place, (x, y) in enumerate([map_spot(page, *share) for share in RIGHT_HALF]):
        kind = "touchMove" if place else "touchStart"
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [{"x": x, "y": y}]})
    touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.locator(".headline")).to_contain_text("60 rows")
