"""What plots, grids and controls hold."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from sklearn.linear_model import LinearRegression

import pellucid
from pellucid import InputError, plot
from pellucid.render.still import marks as still_marks
from pellucid.views.styles import COLOURS, SYMBOLS


def only(figure):
    (panel,) = figure.panels()
    return panel


def test_stills_use_the_pages_colours():
    source = (Path(__file__).parents[2] / "web/src/marks.js").read_text("utf-8")
    light = source[source.index("light: {") : source.index("dark: {")]
    m = still_marks
    assert re.findall("#[0-9a-f]{6}", light)[:15] == [m.SURFACE, m.INK, m.MUTED, m.LINE, m.GREY, *m.HUES]
    assert (len(COLOURS), len(SYMBOLS)) == (len(m.HUES), len(m.SYMBOLS))


def test_every_colour_goes_with_every_marker():
    for hue, color in enumerate(COLOURS):
        for symbol, marker in enumerate(SYMBOLS):
            style = only(plot.scatter([1], [1], color=color, marker=marker)).marks[0].styles
            assert (style % 10, style % 9) == (hue, symbol)


def test_overlaid_lines_take_free_colours_and_leave_their_parts_alone():
    first = plot.line([1, 2], label="a", title="Mine")
    both = only(
        first + plot.line([2, 1], label="b", color="blue", title="Other") + plot.line([0, 0], label="c")
    )
    assert both.legend == (("a", 1), ("b", 0), ("c", 2))
    assert both.title == "Mine"
    assert only(first).legend == (("a", 0),)


def test_layers_agree_on_their_classes():
    points = plot.scatter([1, 2, 3, 4, np.nan], [1, 2, 3, 4, 5], classes=[10, 2, None, 10, 2])
    panel = only(plot.scatter(0, 0, classes=10.0, marker="star") + points)
    assert dict(panel.legend) == {"2": 0, "10": 1}
    assert [mark.styles.tolist() for mark in panel.marks] == [[1], [1, 0, -1, 1]]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_columns_name_their_axes(frame):
    table = frame({"age": [1, 2, 4], "dose": [3.0, 4.0, 1.0]})
    for figure in plot.scatter(table), plot.line(table["age"], table["dose"]):
        assert (only(figure).x.label, only(figure).y.label) == ("age", "dose")
    assert only(plot.heatmap(table.corr())).rows == ("age", "dose")


@pytest.mark.parametrize("model", [1, LinearRegression(), lambda x: 2 * x + 1])
def test_a_fitted_line(model):
    curve = only(plot.fitted([0, 1, 2, 3], [1, 3, np.nan, 7], model)).marks[1]
    np.testing.assert_allclose(curve.y, 2 * curve.x + 1)
    assert not hasattr(model, "coef_")


def test_bars_images_and_strips():
    counted = only(plot.bars(["b", "a", "b", None])).bars
    assert [(bar.label, bar.value) for bar in counted] == [("a", 1), ("b", 2), ("(missing)", 1)]
    assert only(plot.image([[-1.0, 0], [1, 3]])).pixels[..., 0].tolist() == [[0, 64], [128, 255]]
    assert only(plot.image([[[0.0, 0.2, 1]]])).pixels.tolist() == [[[0, 51, 255, 255]]]
    strip = only(plot.colors([[255, 0, 0], [0, 0, 255]], shares=[3, 1])).pixels
    assert (strip[0, :, 0] == 255).mean() == 0.75


def test_a_grid_keeps_its_empty_cells():
    a = plot.heatmap([[1, 2500]])
    figure = pellucid.grid([[a], [None, a]], titles=[["One"], ["", "Two"]], gap=(5, 9))
    board = only(figure)
    assert (board.columns, board.gaps) == (2, (5, 9))
    assert [(cell.title, len(cell.panels)) for cell in board.cells] == [
        ("One", 1),
        ("", 0),
        ("", 0),
        ("Two", 1),
    ]
    assert "2,500" in str(figure)
    assert len(only(pellucid.grid([a] * 3, rows=2, columns=3)).cells) == 6


@pytest.mark.parametrize(
    ("call", "remedy"),
    [
        (lambda: plot.line([1, 2], [1]), "one x for each y"),
        (lambda: plot.line(["a"], [1]), "must hold numbers"),
        (lambda: plot.line([1], color="mauve"), "Choose from blue"),
        (lambda: plot.line([1], figsize=(6, 4)), "in pixels"),
        (lambda: plot.scatter([1], [1], marker="?"), "Choose from circle"),
        (lambda: plot.scatter(np.ones((3, 3))), "Choose two"),
        (lambda: plot.fitted([1, 1], [1, 2]), "different values"),
        (lambda: plot.image([1, 2]), "height, width"),
        (lambda: plot.bars({"a": 1}) + plot.line([1]), "pellucid.grid"),
        (lambda: pellucid.grid([plot.line([1])] * 2, rows=1, columns=1), "Enlarge"),
        (lambda: pellucid.interact(lambda n: None, n=(1, 2, 3, 4)), "is no control"),
    ],
)
def test_mistakes_name_their_remedy(call, remedy):
    with pytest.raises(InputError, match=remedy):
        call()


def test_controls_call_the_function_again():
    def draw(data, name, n=3, share=0.5, color="blue", dashed=False):
        return plot.line(data * share * (12 // n), color=color, dashed=dashed, title=name)

    menu = {"Cool": "blue", "Warm": "orange"}
    shown = pellucid.interact(
        draw,
        data=np.ones(2),
        name=pellucid.fixed("T"),
        n=(0, 6),
        share=(0, 1, 0.25),
        color=menu,
        dashed=False,
    )
    kinds = [type(control).__name__ for control in shown.controls.values()]
    assert kinds == ["IntSlider", "FloatSlider", "Dropdown", "Checkbox"]
    assert only(shown.figure).marks[0].y.tolist() == [2, 2]
    shown.controls["n"].value = 0
    assert shown.figure is None
    assert "ZeroDivisionError" in shown.children[-1].outputs[0]["text"]
    shown.controls["n"].value, shown.controls["color"].label, shown.controls["dashed"].value = 6, "Warm", True
    stroke = only(shown.figure).marks[0]
    assert (stroke.y.tolist(), stroke.style, stroke.dashed, shown.children[-1].outputs) == (
        [1, 1],
        1,
        True,
        (),
    )


def test_without_the_extra_figures_show_in_a_frame(monkeypatch):
    monkeypatch.setattr("pellucid.extras.find_spec", lambda name: None)
    figure = plot.line([1, 2])
    assert figure._repr_mimebundle_() == {}
    assert figure._repr_html_().startswith("<iframe")
    with pytest.raises(pellucid.InputError, match="notebook extra"):
        pellucid.interact(lambda: figure)


def test_a_selection_is_shared_with_the_widget():
    result, heard = pellucid.map_table("example:iris"), []
    result.on_selection(lambda rows: heard.append(rows.tolist()))
    result.selection = [7, 3, 7]
    assert result.widget().selection == [3, 7]
    result.widget().selection = [149]
    assert result.selected_rows().equals(pellucid.read_table("example:iris")[149])
    for wrong in [150], [-1], [0.5], [True, False]:
        with pytest.raises(InputError, match="from 0 to 149"):
            result.selection = wrong
    result.selection = np.arange(150) < 2
    result.selection = None
    assert heard == [[3, 7], [149], [0, 1], []]
    assert result.selected_rows().height == 0


def test_a_box_has_the_quartiles_whiskers_and_outliers_of_each_class():
    values = [1, 2, 3, 4, 5, 6, 7, 8, 30, None, 5, None]
    panel = only(plot.box(pl.Series("kilos", values), pl.Series("kind", ["a"] * 10 + [None, "b"])))
    box, whiskers, median, outliers = panel.marks[:4]
    assert (set(box.x), set(median.x), outliers.x.tolist()) == ({3, 7}, {5}, [30])
    assert (np.nanmin(whiskers.x), np.nanmax(whiskers.x)) == (1, 8)
    assert panel.lanes == ("a, n = 9", "b, n = 0", "(missing), n = 1")
    assert (panel.x.label, panel.y.label, panel.marks[-2].style) == ("kilos", "kind", -1)
    assert only(plot.box(pd.DataFrame({"p": [1, 2], "q": [3, None]}))).lanes == ("p, n = 2", "q, n = 1")


def test_a_density_is_a_mean_of_bells_and_shares_its_class_colour():
    values = np.random.default_rng(0).normal(size=50)
    panel = only(
        plot.density([*values, 4, 4], ["b"] * 50 + ["c"] * 2) + plot.scatter([0, 1, 2], classes=list("abc"))
    )
    curve, _, flat, _ = panel.marks
    width = values.std(ddof=1) * 50**-0.2
    bells = np.exp(-0.5 * ((curve.x[1:-1, None] - values) / width) ** 2) / (width * np.sqrt(2 * np.pi))
    assert curve.y[1:-1] == pytest.approx(bells.mean(axis=1))
    assert (curve.x[0], curve.x[-1], flat.x.tolist()) == (values.min(), values.max(), [4])
    assert curve.style == dict(panel.legend)["b"] == 1


def test_emoji_follow_their_classes():
    def shown(**options):
        panel = only(
            plot.line([0, 1], color="blue") + plot.scatter([1, 2, 3], classes=[2.0, 1.0, 3.0], **options)
        )
        return {name: panel.emoji[style] for name, style in panel.legend}, panel.tinted

    assert shown(emoji={2: "🐟", 1: "🚗"}) == ({"1": "🚗", "2": "🐟", "3": ""}, False)
    assert shown(emoji=["🚗", "🐟", "🌳"], tinted=True) == ({"1": "🚗", "2": "🐟", "3": "🌳"}, True)
    assert only(plot.scatter([1], [1], emoji="🐟")).emoji == ("🐟",)


@pytest.mark.parametrize(
    ("draw", "message"),
    [
        (lambda: plot.box([None, None]), "nothing to draw"),
        (lambda: plot.box([[1, 2], [3, 4]], ["a", "b"]), "choose one of them"),
        (lambda: plot.density(range(50), range(50)), "50 groups"),
        (lambda: plot.density([1, 2], ["a", "b"], color="red"), "Leave out color"),
        (lambda: plot.scatter([1, 2], classes=["a", "b"], emoji={"A": "🐟"}), "none of the classes"),
        (lambda: plot.scatter([1, 2], classes=["a", "b"], emoji=["🐟"]), "needs 2"),
        (lambda: plot.scatter([1, 2], emoji="🐟", marker="star"), "Emoji cannot"),
    ],
)
def test_boxes_densities_and_emoji_refuse_what_they_cannot_draw(draw, message):
    with pytest.raises(InputError, match=message):
        draw()
