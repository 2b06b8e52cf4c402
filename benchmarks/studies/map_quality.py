"""Is the map right, and honest about how right? Each study prints figures of docs/performance.md."""

import numpy as np
import polars as pl
from scipy.spatial import KDTree
from scipy.special import logit
from scipy.stats import binomtest
from sklearn.datasets import load_breast_cancer
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import adjusted_rand_score, r2_score, roc_auc_score

import pellucid
from benchmarks.studies.sources import SHAPES, one_cause, source
from benchmarks.tables import REAL, real_table, recovery
from pellucid.data.examples import planted as planted_table

TABLES = ("Heart", "Titanic", "Telco", "adult", "red wine", "Khan", "example:breast-cancer", "example:digits")


def classify(X, y, seed):
    return pellucid.ForestMapClassifier(random_state=seed).fit(X, y)


def score(y, probabilities):
    if probabilities.shape[1] == 2:
        return roc_auc_score(y, probabilities[:, 1])
    return np.mean(probabilities.argmax(axis=1) == y)


def map_vote(position, y):
    nearest = KDTree(position).query(position, 16)[1]
    others = np.array([row[row != own][:15] for own, row in enumerate(nearest)])
    return roc_auc_score(y, y[others].mean(axis=1))


def planted(seed):
    figures = []
    for table in range(seed, seed + 10):
        X, y, groups = planted_table(table)
        model = classify(X, y, table)
        ceiling = roc_auc_score(y, groups % 2)
        figures.append((recovery(groups, model.subgroups_), score(y, model.oob_decision_function_), ceiling))
    ari, auc, ceiling = np.array(figures).T
    print(f"planted: ARI median {np.median(ari):.3f}, least {ari.min():.3f}")
    print(
        f"planted: AUC median {np.median(auc):.3f}, least {auc.min():.3f}; "
        f"the true groups {ceiling.min():.3f} to {ceiling.max():.3f}"
    )


def noise(seed):
    rng, signals, votes = np.random.default_rng(seed), [], []
    cancer = load_breast_cancer(return_X_y=True)
    for table in range(200):
        if table % 5 == 4:
            X, y = cancer[0], rng.permutation(cancer[1])
        else:
            X = rng.normal(size=[(2000, 10), (600, 200), (100, 2000), (60, 8)][table % 5])
            y = rng.permutation(np.arange(len(X)) < len(X) * rng.choice([0.5, 0.3, 0.15])).astype(int)
        model = classify(X, y, table)
        signals.append(model.signal_)
        votes.append(map_vote(model.embedding_, y))
    print(f"noise: {200 - sum(signals)} of 200 report no signal; map vote AUC {np.mean(votes):.3f}")


def cause(seed):
    rng = np.random.default_rng(seed)
    counts = [len(classify(*one_cause(rng), table).subgroup_details_) for table in range(200)]
    print(f"one cause: {counts.count(2)} of 200 have 2 subgroups; tables by count {np.bincount(counts)}")


def real(seed):
    gains = []
    for name in TABLES:
        path, target = real_table(name) if name in REAL else (name, None)
        whole, again = (pellucid.map_table(path, target, seed=seed + shift) for shift in (0, 1))
        summary = whole.to_dict()
        used = [column["name"] for column in summary["columns"] if column["used"]]
        table = pellucid.read_table(path).select(*used, summary["target"]).unique(maintain_order=True)
        X, y = table.select(used), np.unique(table[summary["target"]], return_inverse=True)[1]
        dummies = X.to_dummies(pl.selectors.string()).to_numpy().astype(float)
        ours, theirs = np.mean(
            [
                [
                    score(y, model.oob_decision_function_)
                    for model in (
                        classify(X, y, run),
                        RandomForestClassifier(300, oob_score=True, random_state=run).fit(dummies, y),
                    )
                ]
                for run in range(seed, seed + (3 if len(y) < 5000 else 1))
            ],
            axis=0,
        )
        gains.append(ours - theirs)
        groups = summary["subgroups"]
        f1 = np.average(
            [2 / (1 / g["precision"] + 1 / g["recall"]) for g in groups], weights=[g["size"] for g in groups]
        )
        agreement = adjusted_rand_score(whole.rows()["subgroup"], again.rows()["subgroup"])
        print(
            f"{name}: {ours:.3f} against {theirs:.3f}; {len(groups)} subgroups, "
            f"seeds agree at {agreement:.2f}, rule F1 {f1:.2f}"
        )
    print(f"real: mean gain over scikit-learn {np.mean(gains):+.4f}")


def coverage(seed):
    rng = np.random.default_rng(seed)
    for task, tables in (("auc", 360), ("accuracy", 120), ("r2", 120)):
        records = [judged(SHAPES[table % len(SHAPES)], task, rng) for table in range(tables)]
        for shape in (*SHAPES, "all"):
            chosen = [record for record in records if shape in ("all", record["shape"])]
            held, groups, widths, slopes = (
                np.concatenate([record[part] for record in chosen])
                for part in ("held", "groups", "widths", "slopes")
            )
            line = f"{task}, {shape}: score held {held.mean():.0%}; {len(groups)} subgroups held {groups.mean():.0%}"
            if len(widths):
                line += f" at up to {widths.max():.2f} times Wilson's width"
            if len(slopes):
                line += "; slope quartiles {:.2f} {:.2f} {:.2f}".format(*np.percentile(slopes, [25, 50, 75]))
            print(line)


def judged(shape, task, rng):
    """Fit on a small sample, and hold its intervals against many fresh rows."""
    draw = source(shape, rng, task)
    (X, y, _), (fresh, truth, _) = draw(int(np.exp(rng.uniform(np.log(150), np.log(2000))))), draw(5000)
    while task != "r2" and np.bincount(y, minlength=truth.max() + 1).min() < 3:
        X, y, _ = draw(len(y) + 20)
    model = (pellucid.ForestMapRegressor if task == "r2" else pellucid.ForestMapClassifier)(
        random_state=0
    ).fit(X, y)
    predicted = model.predict(fresh) if task == "r2" else model.predict_proba(fresh)
    actual = r2_score(truth, predicted) if task == "r2" else score(truth, predicted)
    record = {"shape": shape, "groups": [], "widths": [], "slopes": []}
    record["held"] = [model.score_["low"] <= actual <= model.score_["high"]]
    subgroups = model.predict_subgroup(fresh)
    for group in model.subgroup_details_:
        outcome, seen = group["outcome"], truth[subgroups == group["id"]]
        rate = np.mean(seen if task == "r2" else seen == int(outcome["class"]))
        record["groups"].append(outcome["low"] <= rate <= outcome["high"])
        if task != "r2":
            wilson = binomtest(round(outcome["value"] * group["size"]), group["size"]).proportion_ci(
                method="wilson"
            )
            record["widths"].append((outcome["high"] - outcome["low"]) / (wilson.high - wilson.low))
    if model.signal_ and task == "r2":
        record["slopes"].append(np.polyfit(predicted, truth, 1)[0])
    elif model.signal_ and task == "auc":
        odds = logit(predicted[:, 1:].clip(1e-6, 1 - 1e-6))
        record["slopes"].append(LogisticRegression(alpha=1e-6).fit(odds, truth).coef_[0, 0])
    return record
