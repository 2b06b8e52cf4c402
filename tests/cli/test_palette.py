"""`pellucid palette` and `pellucid.palette`."""

import io
import json
import struct
import zlib

import numpy as np
import pytest
from click.testing import CliRunner
from PIL import Image, ImageOps
from sklearn.cluster import KMeans

import pellucid
from pellucid.cli import main

NOISE = np.random.default_rng(0).integers(0, 256, (40, 60, 3), np.uint8)


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments, code=0):
    result = CliRunner().invoke(main, ["palette", *map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result.stderr if code else result.stdout


def saved(pixels, name="in.png", **options):
    Image.fromarray(pixels).save(name, **options)
    return name


def opened(name, mode="RGB"):
    with Image.open(name) as image:
        return np.asarray(ImageOps.exif_transpose(image).convert(mode))


def test_hidden_colours_take_no_slot_and_alpha_is_kept():
    pixels = np.array([[[255, 0, 0, 255], [0, 0, 255, 255], [0, 255, 0, 0], [0, 255, 0, 0]]], np.uint8)
    result = json.loads(run(saved(pixels), "-k", 2, "--json", "-o", "out.png"))
    assert {each["hex"] for each in result["palette"]} == {"#ff0000", "#0000ff"}
    assert opened("out.png", "RGBA")[0, :, 3].tolist() == [255, 255, 0, 0]
    assert not opened("out.png", "RGBA")[..., 1].any()
    assert "transparency" in run("in.png", "-o", "out.jpg", code=2)


def test_a_pixel_counts_by_its_opacity():
    assert pellucid.palette([[[0, 0, 0, 255], [120, 0, 0, 51]]], 1).colours.tolist() == [[20, 0, 0]]
    with pytest.raises(pellucid.InputError, match="transparent"):
        pellucid.palette(np.zeros((2, 2, 4), np.uint8))


@pytest.mark.parametrize("name", ["in.png", "in.tif", "in.pgm"])
def test_sixteen_bit_grey_is_scaled(name):
    run(saved(np.array([[0, 16448, 32896, 65535]], np.uint16), name), "-k", 4, "-o", "out.png")
    assert opened("out.png", "L").tolist() == [[0, 64, 128, 255]]


@pytest.mark.parametrize("output", ["out.jpg", "out.png"])
def test_the_picture_comes_out_upright_and_without_its_metadata(output):
    exif = Image.Exif()
    exif[0x0112], exif[0x010F] = 6, "a camera"
    run(saved(NOISE[:2, :4], "in.jpg", exif=exif), "-k", 2, "-o", output)
    with Image.open(output) as image:
        assert (image.size, dict(image.getexif())) == ((2, 4), {})


def test_distances_do_not_wrap_round(expected):
    colour = expected["colour"]
    result = pellucid.palette(np.array([[colour["a"], colour["b"]]], np.uint8), 1)
    assert 4 * result.to_dict()["mean_squared_error"] == colour["squared_distance"]


@pytest.mark.parametrize("k", [1, 7, 256])
@pytest.mark.parametrize("output", ["out.png", "out.gif", "out.webp", "out.TIF", "out.bmp"])
def test_the_figures_are_those_of_the_written_picture(k, output):
    result = json.loads(run(saved(NOISE[:20]), "-k", k, "--json", "-o", output))
    before, after = NOISE[:20].reshape(-1, 3), opened(output).reshape(-1, 3)
    assert result["distinct_colours"] == len(np.unique(before, axis=0))
    squares = ((before[:, None] - np.array([each["rgb"] for each in result["palette"]])) ** 2).sum(axis=2)
    np.testing.assert_array_equal(((before.astype(int) - after) ** 2).sum(axis=1), squares.min(axis=1))
    assert result["mean_squared_error"] == pytest.approx(squares.min(axis=1).mean())
    shares = [(after == each["rgb"]).all(axis=1).mean() for each in result["palette"]]
    assert [each["share"] for each in result["palette"]] == pytest.approx(sorted(shares, reverse=True))


def test_a_picture_with_few_colours_is_unchanged():
    result = pellucid.palette(NOISE[:1, :3], 8)
    np.testing.assert_array_equal(result.repainted(), NOISE[:1, :3])
    assert "fewer distinct colours" in str(result)
    assert len(np.unique(result.strip()[0], axis=0)) == 3


def test_every_kind_of_input_gives_the_same_palette():
    inputs = NOISE, NOISE / 255, NOISE.astype(np.uint16) * 257, Image.fromarray(NOISE), saved(NOISE)
    assert len({tuple(pellucid.palette(each, 5).hex) for each in inputs}) == 1


@pytest.mark.parametrize("pixels", [NOISE, NOISE[:1, :1]])
def test_the_page_is_written_by_default(pixels, tmp_path):
    assert "Distinct colours" in run(saved(pixels))
    assert (tmp_path / "in-palette.html").read_text("utf-8").lower().startswith("<!doctype")


@pytest.mark.parametrize("side", [8001, 10_000, 100_000])
def test_the_pixel_limit_is_checked_before_decoding(side, tmp_path):
    content = io.BytesIO()
    Image.new("L", (1, 1)).save(content, "PNG")
    data = content.getvalue()
    header = b"IHDR" + struct.pack(">II", side, side) + data[24:29]  # it claims pixels that it does not hold
    (tmp_path / "big.png").write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    assert "limit of 64,000,000 pixels" in run("big.png", code=2)


def test_bad_input_is_refused_and_nothing_is_written(tmp_path):
    whole = (tmp_path / saved(NOISE)).read_bytes()
    (tmp_path / "cut.png").write_bytes(whole[:200])
    (tmp_path / "text.png").write_text("a,b\n")
    assert "cut.png is damaged" in run("cut.png", code=2)
    assert "not a picture" in run("text.png", code=2)
    assert "Cannot read" in run("absent.png", code=2)
    assert "replace the input" in run("in.png", "-o", "in.png", code=2)
    assert ".html" in run("in.png", "-o", "out.html", "-o", "out.doc", code=2)
    with pytest.raises(pellucid.InputError, match="replace the input"):
        pellucid.palette("in.png").save("in.png")
    assert (tmp_path / "in.png").read_bytes() == whole
    assert len(list(tmp_path.iterdir())) == 3


@pytest.mark.parametrize(
    ("pixels", "k"), [(NOISE * 1.0, 2), (NOISE[0, 0], 2), (NOISE[..., :2], 2), (NOISE, 0), (NOISE, 257)]
)
def test_bad_arrays_and_counts_are_refused(pixels, k):
    with pytest.raises(pellucid.InputError):
        pellucid.palette(pixels, k)


@pytest.mark.parametrize("name", ["coffee.png", "chelsea.png", "astronaut.png"])
def test_photos_are_repainted_as_well_as_by_scikit_learn(name, real_data):
    X = opened(real_data / "images" / name).reshape(-1, 3) * 1.0
    twins = [KMeans(8, random_state=seed).fit(X) for seed in range(3)]
    errors = [((X - twin.cluster_centers_.round()[twin.labels_]) ** 2).sum() / len(X) for twin in twins]
    assert pellucid.palette(real_data / "images" / name).to_dict()["mean_squared_error"] <= np.mean(errors)


def test_real_pictures_of_other_kinds(real_data):
    folder = real_data / "images"
    assert pellucid.palette(folder / "Portrait_5.jpg").repainted().shape == (1800, 1200, 3)
    landscape = pellucid.palette(folder / "Landscape_6.jpg", 16)
    assert np.abs(landscape.repainted() - opened(folder / "Landscape_6.jpg").astype(np.int16)).mean() < 10
    assert len(landscape.to_html()) < 3_500_000
    horse = pellucid.palette(folder / "horse.png", 2).repainted()
    np.testing.assert_array_equal(horse[..., 3], opened(folder / "horse.png", "RGBA")[..., 3])
    assert "nearly black" in str(pellucid.palette(folder / "chessboard_GRAY_U16.tif", 2))
