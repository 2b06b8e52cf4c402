"""The page of `explore`."""

import datetime as dt

import numpy as np
import polars as pl
import pytest

import pellucid

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def frame():
    rng = np.random.default_rng(0)
    age = rng.integers(20, 90, 300).astype(float)
    return pl.DataFrame(
        {
            "age": pl.Series(age).scatter(range(30), None),
            "dose": [np.inf, 1e15, *(age[2:] + rng.normal(0, 9, 298))],
            "site": rng.choice(["north", "south", MARKUP], 300),
            "seen": [dt.date(2020, 1, 1) + dt.timedelta(days) for days in range(300)],
            "ill": np.where(age + rng.normal(0, 15, 300) > 60, "yes", "no"),
        }
    )


@pytest.fixture
def page(open_report, frame):
    return open_report(pellucid.explore(frame, "ill"))


def choose(page, label, option):
    page.get_by_role("combobox", name=label, exact=True).select_option(label=option)


def plotted_rows(page):
    titles = page.locator(".chart-area rect title").all_text_contents()
    return sum(int(title.split()[-2]) for title in titles)


def test_plots_counts_and_rows_follow_the_filters(page, frame):
    choose(page, "Column", "age")
    assert plotted_rows(page) == 270
    choose(page, "Add a filter", "age")
    page.get_by_label("Value of age").fill("60")
    choose(page, "Add a filter", "site")
    choose(page, "Value of site", f"north ({(frame['site'] == 'north').sum()})")
    kept = frame.filter(pl.col("age") >= 60, pl.col("site") == "north")
    assert page.inner_text(".tally").startswith(f"{kept.height} of 300 rows")
    assert plotted_rows(page) == kept.height
    assert f"{kept['age'].mean():.4g}" in page.inner_text(".readings")
    with page.expect_download() as download:
        page.locator(".matching").get_by_text("CSV").click()
    assert pl.read_csv(download.value.path())["age"].to_list() == kept["age"].to_list()
    page.get_by_label("Remove the filter on site").click()
    choose(page, "Test on age", "is missing")
    assert page.inner_text(".tally").startswith("30 of 300 rows")


def test_a_date_filter_includes_its_day(page):
    choose(page, "Add a filter", "seen")
    choose(page, "Test on seen", "≤")
    page.get_by_label("Value of seen").fill("2020-01-10")
    assert page.inner_text(".tally").startswith("10 of 300 rows")


def test_every_plot_draws_every_column_that_suits_it(page):
    for column in ("age", "dose", "seen"):
        for split in ("Nothing", "site", "age"):
            choose(page, "Column", column)
            choose(page, "Split by", split)
            for kind in ("Histogram", "Density", "Box", "Count", "Scatter"):
                page.get_by_role("button", name=kind, exact=True).dispatch_event("click")
                plot = page.locator(f".chart-area svg[aria-label='{kind} plot of {column}']")
                assert "NaN" not in plot.inner_html()


def test_a_box_shows_the_quartiles(page, frame):
    choose(page, "Column", "age")
    choose(page, "Split by", "Nothing")
    page.get_by_role("button", name="Box", exact=True).click()
    low, median, high = np.nanquantile(frame["age"].to_numpy(), [0.25, 0.5, 0.75])
    assert f"median {median:g}, quartiles {low:g} and {high:g}" in page.text_content(".chart-area rect title")


def test_a_cell_of_the_matrix_opens_its_pair(page):
    page.locator(".heatmap td[title^='age and dose']").first.click()
    assert page.locator(".chart-area svg[aria-label='Scatter plot of dose']").is_visible()


@pytest.mark.parametrize("row_data", [True, False])
def test_it_fits_a_phone_and_text_stays_text(open_report, frame, row_data):
    page = open_report(pellucid.explore(frame, "dose"), row_data, viewport={"width": 375, "height": 700})
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert MARKUP in page.text_content(".cards")
    assert page.locator("img").count() == 0
    assert page.locator(".workbench").count() == row_data


def test_a_wide_table_is_paged_and_searched(open_report):
    page = open_report(pellucid.explore(pl.DataFrame(np.random.default_rng(0).normal(size=(30, 300)))))
    assert page.locator(".card").count() == 24
    page.get_by_label("Find a column").fill("column_299")
    page.locator(".card").get_by_role("button").click()
    assert page.locator(".chart-area svg[aria-label='Histogram plot of column_299']").is_visible()
