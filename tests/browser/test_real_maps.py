"""Reports of real analyses, from the file to the page."""

import numpy as np
import pytest
from browser.actions import downloaded_rows, press
from playwright.sync_api import expect

from pellucid.analysis.mapping.job import map_with_model
from pellucid.analysis.mapping.settings import MapOptions
from pellucid.data.reading import load_table


def check_page_agrees_with(result, page):
    labels = result.hierarchy.labels()
    expect(page.locator(".map-label")).to_have_count(len(set(labels) - {-1}))
    rows = downloaded_rows(page, "CSV")
    assert [int(row["subgroup"]) for row in rows] == labels.tolist()
    position = [(float(row["map_x"]), float(row["map_y"])) for row in rows]
    np.testing.assert_allclose(position, result.position, atol=1e-4)

    press(page, "Open Row 3")
    expect(page.locator(".pushes")).to_be_visible()

    def figures(table):
        texts = page.locator(f"{table} td.numeric").all_inner_texts()
        return [float(text.replace("−", "-").rstrip("%")) for text in texts]

    *parts, prediction = figures(".pushes")
    assert sum(parts) == pytest.approx(prediction, abs=0.45)  # nine figures, each rounded to 0.1
    assert sum(figures(".neighbours")) == pytest.approx(100, abs=0.55)


@pytest.mark.parametrize("example", ["breast-cancer", "iris"])
def test_built_in_example(open_report, example):
    result = map_with_model(load_table(f"example:{example}"), MapOptions()).result
    check_page_agrees_with(result, open_report(result))


@pytest.mark.parametrize(("file", "target"), [("Heart.csv", "AHD"), ("winequality-red.csv", "alcohol")])
def test_real_table(open_report, real_data, file, target):
    result = map_with_model(load_table(real_data / "tables" / file), MapOptions(target=target)).result
    check_page_agrees_with(result, open_report(result))


def test_passengers_names_stay_out_of_the_file(open_report, real_data):
    result = map_with_model(
        load_table(real_data / "tables" / "titanic.csv"), MapOptions(target="Survived")
    ).result
    assert "Braund" in result.table.cells["Name"][0]
    assert "Braund" not in open_report(result).content()
