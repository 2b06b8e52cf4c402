import io
import json
import zipfile
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from analysis.tables import patients
from polars.testing import assert_frame_equal

import pellucid
from pellucid import ForestMapClassifier, ForestMapRegressor, InputError

FIXTURES = Path(__file__).parent.parent / "fixtures" / "models"
CLASSES = FIXTURES / "v1-classes.pellucid"


@pytest.mark.parametrize("name", ["v1-classes", "v1-number"])
def test_a_released_file_gives_its_recorded_answers(name):
    answers = pellucid.predict_table(FIXTURES / f"{name}.pellucid", FIXTURES / "new.csv").rows()
    assert_frame_equal(answers, pl.read_csv(FIXTURES / f"{name}.csv"), rel_tol=0, abs_tol=1e-9)


@pytest.mark.parametrize("labels", [bool, np.int8, np.float32, str, object, None])
def test_a_loaded_estimator_is_the_saved_one(labels, tmp_path):
    table = patients(120, outcome="number")
    X, y, new = table.drop("y"), table["y"].to_numpy(), patients(30, seed=1).drop("y")
    model = ForestMapRegressor(24, max_features=1, random_state=3)
    if labels:
        y = np.where(y > 3, "a", "b").astype(object) if labels is object else (y > 3).astype(labels)
        model = ForestMapClassifier(24, class_weight={y[0]: 2.0}, max_features=1.0)
    if labels is bool:
        X, new = (part.select("age", "marker").to_numpy() for part in (X, new))
    model.fit(X, y).save(tmp_path / "m")
    loaded = pellucid.load(tmp_path / "m")
    assert loaded.get_params() == model.get_params()
    assert type(loaded.max_features) is type(model.max_features)
    assert vars(loaded).keys() == vars(model).keys()
    for method in ("predict", "transform", "predict_subgroup", "apply"):
        np.testing.assert_array_equal(getattr(loaded, method)(new), getattr(model, method)(new), strict=True)
    assert loaded.explain(new[:1])[0].pushes == model.explain(new[:1])[0].pushes


def members():
    with zipfile.ZipFile(CLASSES) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def packed(path, parts, how=zipfile.ZIP_STORED):
    with zipfile.ZipFile(path, "w", how) as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return path


def test_each_kind_of_bad_file_is_named(tmp_path):
    path, parts = tmp_path / "m", members()

    def edited(old, new):
        return packed(path, parts | {"model.json": parts["model.json"].replace(old, new)}).read_bytes()

    for content, message in [
        (b"a,b\n1,2\n", "not a pellucid model"),
        (packed(path, {"other": b""}).read_bytes(), "not a pellucid model"),
        (CLASSES.read_bytes()[:-500], "damaged"),
        (edited(b'"version":1', b'"version":2'), "newer pellucid"),
        (edited(b'"record":"map"', b'"record":"os.system"'), "newer pellucid"),
        (packed(path, {"model.json": bytes(60_000_000)}, zipfile.ZIP_DEFLATED).read_bytes(), "unpack to"),
    ]:
        path.write_bytes(content)
        with pytest.raises(InputError, match=message):
            pellucid.load(path)


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


@pytest.mark.filterwarnings("ignore::RuntimeWarning", "ignore::UserWarning")
def test_an_altered_file_is_refused_or_works(tmp_path):
    rng, new, original, refused = np.random.default_rng(0), patients(8, seed=1), members(), 0
    odd = [None, -1, 0, 10**6, 10**30, 0.5, "x", "uint8", [], {}, True, {"float": "nan"}]
    for trial in range(240):
        parts = dict(original)
        if trial % 3 == 0:
            document = json.loads(parts["model.json"])
            found = list(places(document))
            node, key = found[rng.integers(len(found))]
            node[key] = odd[rng.integers(len(odd))]
            parts["model.json"] = json.dumps(document)
        else:
            name = f"{rng.integers(len(parts) - 1)}.npy"
            array, saved = np.load(io.BytesIO(parts[name])), io.BytesIO()
            if trial % 3 == 1 and array.size:
                array.flat[rng.integers(array.size, size=3)] = rng.choice([0, 1, 255])
            else:
                array = [array[..., 1:], array.T, array.astype("f4"), array[..., ::-1]][rng.integers(4)]
            np.save(saved, array)
            parts[name] = saved.getvalue()
        try:
            model = pellucid.load(packed(tmp_path / "m", parts))
            assert len(model.predict(new)) == len(model.explain(new)) == 8
        except InputError:
            refused += 1
    assert refused > 100
