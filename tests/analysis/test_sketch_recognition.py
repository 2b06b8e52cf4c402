"""Features of drawings, the recogniser, and its score."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.model_selection import PredefinedSplit, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

import pellucid
from pellucid.analysis.sketch.classifiers import CLASSIFIERS
from pellucid.analysis.sketch.evaluation import evaluate, split
from pellucid.analysis.sketch.features import FEATURES, far_outside, measure, rotated_box
from pellucid.analysis.sketch.recogniser import train
from pellucid.analysis.sketch.validation import accuracy_by_k, suspects
from pellucid.data.sketches.drawings import EXAMPLE, PROMPTS, Drawing, load_drawings

ELL = np.array([[10.0, 10], [10, 50]]), np.array([[10.0, 50], [25, 50], [40, 50]])
STAR = (200 + 150 * np.column_stack([f(np.arange(6) * 0.8 * np.pi) for f in (np.sin, np.cos)]),)


@pytest.fixture(scope="module")
def halves():
    return split(load_drawings(EXAMPLE)[0][:400])


@pytest.fixture(scope="module")
def course(real_data):
    return split(load_drawings(real_data / "drawings" / "course.zip")[0])


def test_simple_features_by_hand():
    matrix, columns = measure([ELL], "height,strokes,points,width")
    assert columns == ("height", "strokes", "points", "width")
    assert matrix.tolist() == [[40, 2, 5, 30]]


@pytest.mark.parametrize("seed", range(5))
def test_no_turned_box_is_smaller_than_the_rotated_box(seed):
    points = np.random.default_rng(seed).normal(size=(30, 2)) @ [[50, 20], [0, 10]]
    turned = (points @ [1, 1j]) * np.exp(1j * np.linspace(0, np.pi / 2, 5000))[:, None]
    least = (np.ptp(turned.real, axis=1) * np.ptp(turned.imag, axis=1)).min()
    assert least * 0.999 < measure([[points]], "box")[0].prod() <= least * (1 + 1e-9)
    corners = rotated_box([points])
    for side in corners[1] - corners[0], corners[3] - corners[0]:
        along = (points - corners[0]) @ side / (side @ side)
        assert (along.min(), along.max()) == pytest.approx((0, 1), abs=1e-9)


@pytest.mark.parametrize("name", ["directions", "pixels"])
def test_shape_features_ignore_place_size_and_pen_speed(name):
    (star,) = STAR
    slow = np.column_stack([np.interp(np.linspace(0, 5, 51), np.arange(6), axis) for axis in star.T])
    plain, moved, dense, other = measure([STAR, [star * 0.25 + 64], [slow], ELL], name)[0]
    assert (
        max(np.linalg.norm(plain - moved), np.linalg.norm(plain - dense)) < np.linalg.norm(plain - other) / 20
    )


@pytest.mark.parametrize(
    "strokes",
    [
        [[[5, 5]]],
        [[[5, 5], [5, 5]], []],
        [[[0, 0], [0, 9]]],
        [[[0, 0]], [[9, 9]]],
        [[[0, 0], [1e5, 1e5]] * 9000],
    ],
)
def test_dots_lines_and_endless_ink_have_every_feature(strokes):
    assert np.isfinite(measure([strokes], list(FEATURES))[0]).all()


@pytest.mark.parametrize("strokes", [[[[1, 2, 3]]], [[[np.nan, 1]]], [[1, 2]], ["ab"], [3]])
def test_malformed_strokes_are_refused(strokes):
    with pytest.raises(pellucid.InputError, match="list of strokes"):
        measure([strokes])


def test_a_feature_of_your_own_serves_training_and_guesses(halves, monkeypatch):
    monkeypatch.setitem(FEATURES, "double", FEATURES["width"]._replace(measure=len))
    pellucid.sketch_feature("double")(lambda strokes: 2 * len(strokes))
    own, built_in = (train(halves[0], [name, "width"]).guess(ELL) for name in ("double", "strokes"))
    assert own.shares == built_in.shares
    pellucid.sketch_feature("double")(lambda strokes: np.nan)
    with pytest.raises(pellucid.InputError, match="feature double"):
        measure([ELL], "double")
    with pytest.raises(pellucid.InputError, match="built-in"):
        pellucid.sketch_feature("width")(len)


def test_named_features_match_scikit_learn(halves):
    X, new = (measure([drawing.strokes for drawing in half], "box,width")[0] for half in halves)
    twin = make_pipeline(MinMaxScaler(), KNeighborsClassifier(7)).fit(X, [one.label for one in halves[0]])
    recogniser = train(halves[0], "box,width", k=7)
    shares = recogniser.shares(recogniser.scaling.apply(new))[:, np.argsort(recogniser.labels)]
    assert shares == pytest.approx(twin.predict_proba(new), abs=1e-8)


def test_a_weight_multiplies_a_features_differences(halves):
    X, new = (measure([drawing.strokes for drawing in half], "box,width")[0] for half in halves)
    scaler, labels = MinMaxScaler().fit(X), [one.label for one in halves[0]]
    twin = KNeighborsClassifier(1).fit(scaler.transform(X) * [3, 3, 1], labels)
    guessed = train(halves[0], "box,width", k=1, weights=[3, 1]).predict(halves[1])
    assert guessed == twin.predict(scaler.transform(new) * [3, 3, 1]).tolist()
    assert guessed != train(halves[0], "box,width", k=1).predict(halves[1])


def test_the_curve_is_cross_validation_by_contributor(halves):
    recogniser = train(halves[0], "box", ties="smallest")
    folds, curve = PredefinedSplit(np.arange(200) // 8 % 5), accuracy_by_k(recogniser)
    places = np.arange(200) % 8
    scores = [
        cross_val_score(KNeighborsClassifier(k), recogniser.points, places, cv=folds) for k in (1, 4, 50)
    ]
    assert [curve.accuracy[k - 1] for k in (1, 4, 50)] == pytest.approx(np.mean(scores, axis=1))
    assert curve.accuracy[curve.best_k - 1] == max(curve.accuracy)
    assert accuracy_by_k(train(halves[0][:8])).best_k is None


def test_the_curve_finds_nothing_in_shuffled_labels(halves):
    labels = np.random.default_rng(0).permutation([drawing.label for drawing in halves[0]])
    shuffled = [replace(one, label=str(label)) for one, label in zip(halves[0], labels, strict=True)]
    assert max(accuracy_by_k(train(shuffled)).accuracy) < 0.22


def test_suspects_are_mislabelled_or_off_the_pad_but_not_merely_unique(halves):
    drawings = [*halves[0], Drawing("star", STAR, "me", "Me")]
    drawings[8] = replace(drawings[8], label="clock")
    drawings[50] = replace(drawings[50], strokes=tuple(stroke * 4 for stroke in drawings[50].strokes))
    assert suspects(train(drawings)) == {8: "looks like car", 50: "far outside the pad"}


@pytest.mark.parametrize("features", [None, "width,height"])
def test_the_neighbours_weights_add_up_to_the_shares(halves, features):
    recogniser = train(halves[0], features)
    for guess in (recogniser.guess(strokes) for strokes in (ELL, STAR, halves[1][0].strokes)):
        voters = np.array([recogniser.drawings[place].label for place in guess.nearest])
        added = {label: np.dot(guess.weights, voters == label) for label in guess.shares}
        assert added == pytest.approx(guess.shares, abs=1e-6)


@pytest.mark.parametrize("features", [None, "width,height"])
def test_a_bare_line_is_sure_only_of_a_label_that_is_drawn_so(halves, features):
    random = np.random.default_rng(0)
    lines = [(np.linspace(*random.uniform(0, 400, (2, 2)), 30).round(),) for _ in range(30)]
    recogniser = train([*halves[0], Drawing("fish", lines[0], "joker", "")], features)
    assert {recogniser.guess(line).doubt for line in lines} == {"It is only a line."}
    assert recogniser.with_drawing(Drawing("pencil", lines[1], "me", "")).guess(lines[1]).sure
    level = [(np.array([[50, 200], [300 + n, 200 + n % 5]], float),) for n in range(13)]
    minus = [Drawing("minus", line, str(number), "") for number, line in enumerate(level[1:])]
    assert train([*halves[0], *minus], features).guess(level[0])[:2] == ("minus", None)


@pytest.mark.parametrize("classifier", CLASSIFIERS)
def test_every_classifier_guesses_as_it_scores_and_can_be_taught(halves, classifier):
    result = evaluate(*halves, classifier=classifier)
    recogniser, test = result.recogniser, halves[1][:16]
    assert result.accuracy > 0.8
    assert result.baseline == 1 / 8
    assert [recogniser.guess(one.strokes).label for one in test] == recogniser.predict(test)
    assert recogniser.predict(test) == list(result.predictions[:16])
    assert recogniser.guess([]) is recogniser.guess([[]]) is None
    taught = recogniser.with_drawing(Drawing("star", STAR, "me", "Me"))
    guess = taught.guess(STAR)
    assert (guess.label, guess.sure, guess.nearest[0]) == ("star", True, len(halves[0]))
    assert sum(guess.shares.values()) == pytest.approx(1)
    assert taught.guess([STAR[0] + np.random.default_rng(0).normal(0, 3, (6, 2))]).label == "star"
    assert taught.predict(test) == recogniser.predict(test)
    assert "star" not in recogniser.labels


@pytest.mark.parametrize("classifier", CLASSIFIERS)
@pytest.mark.parametrize("count", [1, 2, 16])
def test_a_few_drawings_are_enough(halves, classifier, count):
    few = halves[0][:count]
    assert train(few, classifier=classifier).guess(ELL).label in {drawing.label for drawing in few}


def test_one_correction_outweighs_fifty_equal_votes(halves):
    recogniser = train(halves[0], "width,height", k=50)
    assert recogniser.with_drawing(Drawing("star", STAR, "me", "Me")).guess(STAR).label == "star"


def test_scribbles_are_not_sure_and_drawings_are(halves):
    recogniser, random = train(halves[0]), np.random.default_rng(0)
    jumps, walks = random.uniform(0, 400, (20, 40, 2)), random.normal(0, 15, (20, 200, 2)).cumsum(axis=1)
    assert sum(recogniser.guess([scribble]).sure for scribble in (*jumps, *walks)) <= 2
    assert np.mean([recogniser.guess(drawing.strokes).sure for drawing in halves[1]]) > 0.85


def test_mirror_images_can_have_different_labels():
    random, arrow = np.random.default_rng(0), np.array([[0, 0], [99, 0], [70, 25], [99, 0], [70, -25]])
    drawings = [
        Drawing(label, (arrow * [sign, 1] + random.normal(0, 3, (5, 2)),), str(person), "")
        for person in range(12)
        for label, sign in (("left", -1), ("right", 1))
    ]
    assert evaluate(*split(drawings)).accuracy == 1


def test_shuffled_labels_score_no_better_than_guessing(halves):
    labels = np.random.default_rng(0).permutation([drawing.label for drawing in halves[1]])
    test = [replace(drawing, label=str(label)) for drawing, label in zip(halves[1], labels, strict=True)]
    assert evaluate(halves[0], test).accuracy < 0.22


def test_a_split_keeps_people_whole_and_halves_files_of_one_label():
    people = [Drawing(label, ELL, person, "") for person in "abc" for label in "xy"]
    assert [[one.contributor for one in half] for half in split(people)] == [list("aabb"), list("cc")]
    players = [Drawing(label, ELL, str(number), "") for number, label in enumerate("xxyy")]
    assert [[one.label for one in half] for half in split(players)] == [["x", "y"], ["x", "y"]]


def test_only_ink_far_outside_the_pad_is_flagged():
    assert [far_outside([np.array([[9, 9], [x, 9]])]) for x in (420, 900, -200)] == [False, True, True]


def by_whole_numbers(training, test, k):
    """k-NN on min-max scaled width and height, with no rounding."""
    X, new = (
        np.array([np.ptp(np.concatenate(one.strokes), axis=0) for one in half], int)
        for half in (training, test)
    )
    labels, stretch = np.array([one.label for one in training]), np.ptp(X, axis=0)[::-1]
    places = np.array([PROMPTS.index(label) for label in labels])
    for size in new:
        squares = (((X - size) * stretch) ** 2).sum(axis=1)
        order = np.lexsort((places, X[:, 1], X[:, 0], squares))
        voters = labels[order[squares[order] <= squares[order[k - 1]]]].tolist()
        yield max(voters, key=voters.count)


@pytest.mark.parametrize("k", [10, 50])
def test_real_drawings_are_guessed_as_exact_arithmetic_guesses_them(course, k):
    assert list(evaluate(*course, "width,height", k=k).predictions) == list(by_whole_numbers(*course, k))


def test_the_default_recognises_real_drawings(course):
    assert evaluate(*course).accuracy >= 0.93
