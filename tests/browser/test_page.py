import datetime as dt
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from browser.actions import downloaded, downloaded_rows, press
from playwright.sync_api import expect
from views.made_results import MARKUP, made_result, no_subgroups

from pellucid.analysis.mapping.result import ForestTrial


def test_threshold_moves_the_matrix_and_its_measures(open_report):
    page = open_report(made_result())
    expect(page.locator(".threshold")).to_contain_text("Predict Yes at a risk of 50% or more")
    expect(page.locator(".matrix b")).to_have_text(["47", "6", "12", "54"])
    expect(page.locator(".measures b")).to_have_text(["89%", "82%", "80%", "90%"])
    page.get_by_label("Threshold").fill("90")
    expect(page.locator(".matrix b")).to_have_text(["0", "53", "0", "66"])
    expect(page.locator(".measures b")).to_have_text(["0%", "100%", "–", "55%"])


def test_users_text_stays_text(open_report):
    result = made_result(classes=("No", MARKUP), extra={MARKUP: [MARKUP, "a\x01"] * 60}, name=MARKUP)
    page = open_report(replace(result, warnings=(MARKUP,), methods=MARKUP))
    page.get_by_label("Colour by").select_option(index=7)
    press(page, "Open Row 1")
    expect(page.locator(".source")).to_have_text(MARKUP)
    expect(page.locator(".rows tbody tr").first).to_contain_text(MARKUP)
    assert "</script>" in "".join(ElementTree.fromstring(downloaded(page, "SVG")).itertext())
    assert page.locator("img").count() == 0
    assert page.evaluate("window.injected") is None


def test_thirty_classes_each_get_their_own_mark(open_report):
    page = open_report(made_result(300, tuple(f"class {i:02}" for i in range(30))))
    marks = page.locator(".map-legend path").evaluate_all("paths => paths.map(path => path.outerHTML)")
    assert len(set(marks)) == 31  # and one for the row with no outcome
    expect(page.locator(".matrix tbody tr")).to_have_count(30)


@pytest.mark.parametrize("classes", [(), ("No", "Yes"), tuple("abc")])
def test_every_colouring_has_a_legend(open_report, classes):
    extra = {
        "seen": [dt.date(2020, 1, 1) + dt.timedelta(day) for day in range(119)] + [None],
        "odd": [np.inf, None, *map(float, range(118))],
        "same": [1.0] * 120,
        "code": [f"c{i}" for i in range(120)],
    }
    page = open_report(made_result(classes=classes, extra=extra))
    for name in page.locator("option").all_inner_texts():
        page.get_by_label("Colour by").select_option(label=name)
        expect(page.locator(".legend-title")).to_have_text(name)
    page.locator(".group").first.click()
    press(page, "Open Row 1")
    expect(page.locator(".rows tbody tr").first).to_contain_text("2020-01-01")
    assert "NaN" not in page.locator("main").inner_text()


def test_no_signal_shows_no_subgroups(open_report):
    page = open_report(replace(made_result(), signal=False, hierarchy=no_subgroups()))
    expect(page.locator("[data-tone=lead] p").first).to_contain_text("No signal")
    press(page, "Open Row 1")
    expect(page.locator(".facts").first).to_contain_text("Subgroupnone")
    expect(page.locator(".group, .map-label")).to_have_count(0)


@pytest.mark.parametrize("row_data", [True, False])
def test_two_forests_stand_side_by_side(open_report, row_data):
    result = made_result()
    trial = ForestTrial("Extra trees", 200, result.score, 1.5, result.position, result.hierarchy.labels())
    page = open_report(replace(result, trials=(trial, replace(trial, name="Random forest"))), row_data)
    section = page.locator("section", has_text="Two forests compared")
    expect(section.locator("tbody tr").first).to_have_text("Extra trees2000.85 (0.78 to 0.91)1.502")
    expect(section.locator(".map-label")).to_have_text(list("1212"))
    assert section.locator("path[transform]").count() in ((240,) if row_data else range(4, 40))


def test_characteristics_export_without_row_data(open_report):
    page = open_report(made_result(), row_data=False)
    expect(page.locator(".notice")).to_contain_text("no row-level data")
    expect(page.locator(".explorer")).to_have_count(0)
    section = page.locator("section", has_text="Characteristics by subgroup")
    rows = {row["Characteristic"]: row for row in downloaded_rows(page, "Export table as CSV", section)}
    assert rows["fate: Yes"]["Subgroup 1"] == "6 (10%)"
    assert rows["age"]["Subgroup 1"] == "34.5 (32 to 37)"


def test_theme_follows_the_system_and_prints_light(open_report):
    page = open_report(made_result(), color_scheme="dark")
    corner = "canvas => canvas.getContext('2d').getImageData(0, 0, 1, 1).data[0]"
    assert page.locator("canvas").evaluate(corner) < 50
    page.evaluate("dispatchEvent(new Event('beforeprint'))")
    assert page.locator("canvas").evaluate(corner) == 255
    page.evaluate("dispatchEvent(new Event('afterprint'))")
    expect(page.locator(".pellucid")).to_have_attribute("data-theme", "dark")
    press(page, "Switch between light and dark")
    expect(page.locator(".pellucid")).to_have_attribute("data-theme", "light")
