"""Figures saved as PNG, SVG and PDF."""

import runpy
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from matplotlib.font_manager import findfont
from PIL import Image, ImageFont

import pellucid
from pellucid import InputError, plot
from pellucid.api.figures.figure import Panels
from pellucid.render.still import emoji
from pellucid.views.figures import Branch, Network, Plot, Regions, Tree
from pellucid.views.scene import Axis


def saved_words(figure, tmp_path, **options):
    figure.save(tmp_path / "words.svg", **options)
    texts = ElementTree.parse(tmp_path / "words.svg").iterfind(".//{*}text")
    return " ".join("".join(text.itertext()) for text in texts)


def saved_pixels(figure, tmp_path, **options):
    figure.save(tmp_path / "pixels.png", **options)
    with Image.open(tmp_path / "pixels.png") as image:
        return np.asarray(image.convert("RGB")).astype(int)


@pytest.mark.parametrize(("ending", "start"), [("png", b"\x89PNG"), ("SVG", b"<?xml"), ("pdf", b"%PDF")])
def test_the_ending_chooses_the_format_and_saving_is_repeatable(ending, start, tmp_path, monkeypatch):
    figure = pellucid.grid([plot.fitted([1, 2, 3], [1, 3, 2]), plot.image(np.eye(3))])
    first, second = tmp_path / f"a.{ending}", tmp_path / f"b.{ending}"
    figure.save(first)
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    with matplotlib.rc_context({"font.size": 30, "savefig.bbox": "tight"}):
        figure.save(second)
    assert first.read_bytes().startswith(start)
    assert first.read_bytes() == second.read_bytes()


def test_users_text_stays_text(tmp_path):
    name = r"$5 to $\frac <b>&"
    figure = plot.scatter([1], [1], classes=name, labels=[name], title=name, xlabel=name, ylabel="bell\x07")
    assert saved_words(figure, tmp_path).count(name) == 4


def test_a_failed_save_leaves_the_old_file(tmp_path):
    (old := tmp_path / "old.png").write_bytes(b"old")
    with pytest.raises(InputError, match="scale"):
        plot.line([1, 2]).save(old, scale=1000)
    with pytest.raises(InputError, match=r"\.png"):
        plot.line([1, 2]).save(tmp_path / "new.jpg")
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_a_photo_is_shown_and_never_replaced(tmp_path):
    Image.new("RGB", (40, 30), (200, 10, 90)).save(photo := tmp_path / "photo.png")
    assert saved_pixels(plot.image(photo), tmp_path)[400, 600].tolist() == [200, 10, 90]
    for figure in plot.image(photo), pellucid.grid([plot.line([1]), plot.image(photo)]):
        with pytest.raises(InputError, match="would replace the input"):
            figure.save(photo)


def test_sizes_and_equal_units(tmp_path):
    square = plot.line([0, 1, 1, 0, 0], [0, 0, 1, 1, 0], color="orange", equal=True, figsize=(700, 300))
    pixels = saved_pixels(square, tmp_path, scale=1)
    assert pixels.shape[:2] == (300 + 32, 700 + 32)
    rows, columns = np.nonzero((pixels == (0xDD, 0x64, 0x10)).all(axis=2))
    assert np.ptp(rows) == pytest.approx(np.ptp(columns), abs=2)


def test_regions_are_unsmoothed_with_their_first_row_at_the_bottom(tmp_path):
    regions = Regions(np.array([[0], [1]], np.int8), (0, 1), (0, 1))
    pixels = saved_pixels(Panels(Plot(Axis(""), Axis(""), (regions,))), tmp_path)
    warmth = (pixels[..., 0] - pixels[..., 2])[40:-130, 500]
    assert len(set(warmth[np.abs(warmth) > 30].tolist())) == 2
    assert np.flatnonzero(warmth > 30).max() < np.flatnonzero(warmth < -30).min()


@pytest.mark.parametrize("leaves", [2, 200])
def test_trees_and_networks(leaves, tmp_path):
    tree = Tree(
        (Branch(None, "", "Outlook"), *(Branch(0, f"edge{i}", "Yes", style=1) for i in range(leaves)))
    )
    network = Network((np.array([0.25]), np.zeros(leaves)), (np.ones((1, leaves)),), ("dose",), ("risk",))
    words = saved_words(Panels(tree, network), tmp_path)
    assert all(word in words for word in ("Outlook", "edge1", "dose", "0.25"))
    assert ("first 150 of 201 nodes" in words) == ("first 10 units" in words) == (leaves == 200)


def test_a_replay_saves_its_last_frame(tmp_path):
    replay = pellucid.KMeans(3).replay(pellucid.read_table("example:iris")[:, :2])
    assert replay[-1].sentence in saved_words(replay, tmp_path)
    assert replay[0].sentence in saved_words(replay[0], tmp_path)


def test_the_map_keeps_its_rules_and_its_caution(tmp_path):
    result = pellucid.map_table("example:iris", in_sample=True)
    words = saved_words(result, tmp_path)
    assert all(text in words for text in ("Optimistic", "setosa", result.to_dict()["subgroups"][0]["rule"]))
    assert "in squares" in saved_words(result, tmp_path, row_data=False)
    assert "Predicted: setosa" in saved_words(result.explain(0), tmp_path)
    assert "Similar rows" in saved_words(result.model.explain(result._frame[:1, :4])[0], tmp_path)


def test_every_panel_of_the_reports_is_drawn(tmp_path):
    scene = pellucid.map_table("example:breast-cancer")._scene(False)
    whole = Panels(*(panel for section in scene.sections for panel in section.panels))
    assert "at a threshold of" in saved_words(whole, tmp_path)
    assert "setosa" in saved_words(pellucid.explore("example:iris"), tmp_path)


@pytest.mark.parametrize(("lesson", "files"), [("plotting.py", 5), ("map.py", 2)])
def test_the_lessons_write_their_pictures(lesson, files, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(Path(__file__).parents[2] / "examples" / lesson), run_name="__main__")
    assert len(list(tmp_path.iterdir())) == files


def test_a_saved_box_plot_names_its_boxes(tmp_path):
    words = saved_words(plot.box([1, 2, 3, 9], ["cats", "cats", "cats", "dogs"]), tmp_path)
    assert "cats, n = 3 dogs, n = 1" in words


@pytest.fixture
def use_font(monkeypatch):
    def use(font):
        monkeypatch.setattr(emoji, "emoji_font", lambda: font)
        emoji.sprite.cache_clear()

    yield use
    emoji.sprite.cache_clear()


def test_emoji_are_saved_where_their_symbols_would_be(tmp_path, use_font):
    def blue(**options):
        figure = plot.scatter([3], [7], xlim=(0, 10), ylim=(0, 10), size=3, **options)
        pixels = saved_pixels(figure, tmp_path)
        return np.argwhere(pixels[..., 2] - pixels[..., 0] > 40)

    symbol = blue()
    use_font(ImageFont.truetype(findfont("DejaVu Sans"), 96))  # its one-colour glyphs stand in for emoji
    assert len(blue(emoji="█")) == 0
    tinted = blue(emoji="█", tinted=True)
    assert len(tinted) > 1.5 * len(symbol)
    assert tinted.mean(axis=0) == pytest.approx(symbol.mean(axis=0), abs=2)
    use_font(None)
    assert np.array_equal(blue(emoji="█"), symbol)
