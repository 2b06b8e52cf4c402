"""k-means from random rows: it finds generated blobs, and fails on generated moons. It writes two pages here."""

from sklearn.metrics import adjusted_rand_score

import pellucid

for name, k in (("blobs", 3), ("moons", 2)):
    table = pellucid.read_table(f"example:{name}")
    points = table.select("x", "y")
    replay = pellucid.KMeans(k, init="random", tol=0).replay(points)  # tol=0: until the centres stop

    print(f"\n{name.title()}")
    for step in replay:  # every step keeps its centres, and gives its labels
        print(
            f"{step.number}. {step.sentence} Inertia {step.inertia:.1f}; first rows {step.labels(points)[:5]}"
        )
    agreement = adjusted_rand_score(table["group"], replay.estimator.labels_)
    print(f"Agreement with the true groups (1 is perfect, 0 is chance): {agreement:.2f}")
    replay.save(f"kmeans-{name}.html")  # in a notebook, `replay` shows itself with a slider

print("\nThe border between two centres is a straight line, and no straight line parts the moons.\n")
print(replay.estimator.explain(points[:1])[0])
