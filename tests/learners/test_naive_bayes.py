import numpy as np
import polars as pl
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV, train_test_split
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from pellucid import InputError, TextNaiveBayes


def test_worked(worked, expected):
    want, table = expected["naive_bayes"], pl.read_csv(worked / "sentences.csv")
    replay = TextNaiveBayes().replay(table["text"][:16], table["label"][:16])
    model = replay.estimator
    assert len(replay) == 16 and len(model.vocabulary_) == want["vocabulary"]
    assert model.feature_count_.sum(axis=1).tolist() == list(want["tokens"].values())
    for word, shares in want["p_word_given_class"].items():
        assert np.exp(model.feature_log_prob_[:, model.vocabulary_[word]]) == pytest.approx(shares)
    assert model.predict(table[16:, :1]).tolist() == want["predicted"]
    assert model.predict_proba(table["text"][16:])[:, 1] == pytest.approx(want["p_pos"])
    assert table["text"][0] in replay[0].sentence


@pytest.mark.parametrize("seed", range(6))
def test_equals_scikit_learn_and_explanations_add_up(seed):
    random = np.random.default_rng(seed)
    texts = ["".join(random.choice(list("abAéЖ字_1  \n.'\0🙂"), random.integers(60))) for _ in range(300)]
    y, settings = random.integers(0, 3, 200), {"alpha": 0.3 + seed, "fit_prior": seed % 2 == 0}
    theirs = make_pipeline(CountVectorizer(), MultinomialNB(**settings)).fit(texts[:200], y)
    replay = TextNaiveBayes(**settings).replay(texts[:200], y)
    ours, last = replay.estimator, replay[-1]
    assert ours.vocabulary_ == theirs[0].vocabulary_
    assert (theirs[1].feature_count_.T[[ours.vocabulary_[word] for word in last.words]] == last.counts).all()
    assert ours.predict_log_proba(texts) == pytest.approx(theirs.predict_log_proba(texts))
    for why, scores in zip(ours.explain(texts), ours.predict_joint_log_proba(texts), strict=True):
        assert why.log_prior + why.log_likelihoods.sum(axis=0) == pytest.approx(scores)
    assert "Word counts" in str(replay)
    ours.model_.check(1)


def test_combining_marks_stay_in_their_words():
    text = "मुझे किताब पसंद है"
    assert set(TextNaiveBayes().fit([text], ["a"]).vocabulary_) == set(text.split())


def test_two_encodings_of_an_accent_are_one_word():
    model = TextNaiveBayes().fit(["cafe\u0301 caf\u00e9"], ["a"])
    assert (model.vocabulary_, model.feature_count_.tolist()) == ({"caf\u00e9": 0}, [[2]])


def test_long_unknown_and_empty_texts():
    model = TextNaiveBayes().fit(["sun sun rain", "rain rain sun"], ["dry", "wet"])
    wet = model.predict_proba(["sun rain " * 1000 + "rain", "snow hail", "", None])[:, 1]
    assert wet == pytest.approx([0.6, 0.5, 0.5, 0.5])
    assert "ignored: snow" in str(model.explain("snow and rain")[0]) and "prior" in str(model.explain("")[0])


@pytest.mark.parametrize(
    ("texts", "alpha", "message"),
    [
        ([["good", "a"], ["bad", "b"]], 1, "one column"),
        (["!", "a"], 1, "no word"),
        (["good", 3], 1, "Row 2"),
        (["good", "bad"], 0, "alpha"),
    ],
)
def test_bad_input(texts, alpha, message):
    with pytest.raises(InputError, match=message):
        TextNaiveBayes(alpha).fit(texts, ["a", "b"])


def test_in_a_search():
    search = GridSearchCV(TextNaiveBayes(), {"alpha": [0.5, 1]}, cv=2)
    assert search.fit(["good day", "bad day"] * 4, [1, 0] * 4).best_score_ == 1


def test_held_out_sms_messages(real_data):
    lines = (real_data / "tables/SMSSpamCollection").read_text("utf-8").strip().split("\n")
    labels, texts = zip(*(line.split("\t", 1) for line in dict.fromkeys(lines)), strict=True)
    scores = []
    for seed in range(10):
        train, test, y, truth = train_test_split(texts, labels, random_state=seed)
        scores.append(TextNaiveBayes().fit(train, y).score(test, truth))
    assert np.mean(scores) >= 0.98
