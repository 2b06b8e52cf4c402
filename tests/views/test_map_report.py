import json
import re
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from views.made_results import MARKUP, made_result, no_subgroups

from pellucid.render.html import render_page
from pellucid.render.terminal import print_scene
from pellucid.views.fields import number_field
from pellucid.views.mapping.pictures import binned_map, densest_patches
from pellucid.views.mapping.report import map_scene, map_summary
from pellucid.views.scene import Explorer, Grid, Threshold


def panels(scene, kind):
    return [panel for section in scene.sections for panel in section.panels if isinstance(panel, kind)]


def finding(result):
    return " ".join(map_scene(result).sections[0].panels[0].paragraphs)


def embedded(page):
    return json.loads(re.search(r'id="answers">(.*?)</script>', page)[1])


def test_finding_states_the_event_the_score_beside_chance_and_the_extremes():
    text = finding(made_result())
    assert "The event is fate = Yes, seen in 53 of 119 rows with an outcome (45%)" in text
    assert "AUC 0.85, 95% interval 0.78 to 0.91). Guessing gets 50%" in text
    assert "10% in subgroup 1 (“age ≤ 50”) to 80% in subgroup 2 (“age > 50”)" in text
    assert "not causes" in text
    assert "gradient" not in text


def test_no_signal_is_said_first():
    text = finding(replace(made_result(), signal=False, hierarchy=no_subgroups()))
    assert text.startswith("No signal")
    assert "no subgroups" in text


def test_a_continuum_is_called_a_gradient():
    result = made_result()
    result = replace(result, hierarchy=replace(result.hierarchy, gradient_columns=("age",)))
    assert "cuts along a gradient in age" in finding(result)


def test_left_out_columns_are_embedded_only_when_named():
    result = made_result()
    assert "secret-17" not in render_page(map_scene(result))
    assert "secret-17" in render_page(map_scene(replace(result, id_columns=("patient",))))


def test_the_reason_for_leaving_a_column_out_does_not_quote_its_cells():
    result, reason = made_result(), '"04/05/1951" in line 2 could be day or month first'
    columns = (replace(result.columns[0], reason=reason), *result.columns[1:])
    page = render_page(map_scene(replace(result, columns=columns, notes=(reason,), methods=reason)))
    assert "04/05/1951" not in page
    assert "the cell in line 2" in page


@pytest.mark.parametrize("classes", [(), ("No", "Yes"), tuple("abc")])
def test_without_row_data_nothing_belongs_to_one_row(classes):
    result = made_result(2000, classes)
    table = replace(result.table, notes=('Skipped "secret-title".',))
    result = replace(result, table=table, id_columns=("patient",), notes=table.notes, cases=None)
    scene = map_scene(result, row_data=False)
    page = render_page(scene)
    assert list(embedded(page)) == ["scene"]
    assert "secret-" not in page
    assert "far above the rest" not in page
    assert "no row-level data" in scene.notice
    assert max(map(len, re.findall(r'"base64":"([^"]*)"', page))) < 2000
    described = panels(scene, Grid)[-1]
    assert described.header[-1] == "No subgroup"
    assert {row[-1] for row in described.rows[1:]} == {"–"}


def test_a_binned_map_draws_no_small_bin():
    result = made_result()
    picture = binned_map(np.vstack([result.position, [5, 5]]), np.append(result.hierarchy.labels(), -1))
    assert picture.counts.min() >= 5
    assert [label.text for label in picture.labels] == ["1", "2"]


def test_a_label_goes_on_the_larger_of_two_patches():
    position = np.random.default_rng(0).normal(0, 0.2, (100, 2)) + np.outer(np.arange(100) < 40, [20, 20])
    assert densest_patches(position, np.ones(100, int))[1] == pytest.approx((0, 0), abs=0.5)


def test_a_large_table_is_sampled_but_its_figures_are_not():
    rng = np.random.default_rng(0)
    result = made_result(130_000, extra={f"x{i}": rng.random(130_000) for i in range(30)})
    scene = map_scene(replace(result, id_columns=("patient",)))
    assert len(render_page(scene).encode()) < 25_000_000
    (explorer,), (threshold,) = panels(scene, Explorer), panels(scene, Threshold)
    assert "100,000 of the 130,000 rows" in explorer.caption
    assert "most important of 33 columns" in explorer.caption
    assert threshold.events + threshold.non_events == 129_999
    assert next(field.name for field in scene.data["points"].fields if field.role == "input") == "age"


@given(st.lists(st.floats() | st.integers(-(10**10), 10**10).map(lambda n: n / 100), min_size=1))
def test_packing_never_changes_a_number(numbers):
    field = number_field("x", "input", np.array(numbers))
    unpacked = np.where(field.values == field.missing, np.nan, field.values / field.divisor)
    np.testing.assert_array_equal(unpacked, numbers)


def test_terminal_shows_users_text_literally(capsys):
    print_scene(map_summary(replace(made_result(name="a\x1b[2Jb.csv"), warnings=(MARKUP,))))
    out = capsys.readouterr().out
    assert "\x1b" not in out
    assert all(text in out for text in (r"a\x1b[2Jb.csv", MARKUP, "80% (68% to 88%)", "age > 50", "A note."))


def test_writing_a_report_imports_no_slow_library():
    code = "import sys, pellucid.views.mapping.report, pellucid.render.html; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout
    assert not {"sklearn", "scipy.stats", "pandas", "matplotlib"} & set(modules.split())
