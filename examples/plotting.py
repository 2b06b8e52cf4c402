"""Plots, grids and controls. It writes its pictures into the current folder."""

import numpy as np

import pellucid
from pellucid import plot

iris = pellucid.read_table("example:iris")
measures, species = iris[:, :4], iris[:, 4]
petals = measures[:, 2:]


def waves(n: int = 2, color: str = "blue", cosine: bool = True) -> pellucid.Figure:
    x = np.linspace(0, 2 * np.pi, 400)
    figure = plot.line(x, np.sin(n * x), color=color, label=f"sin({n}x)", xlabel="x")
    return figure + plot.line(x, np.cos(n * x), dashed=True, label=f"cos({n}x)") if cosine else figure


# In a notebook: pellucid.interact(waves, n=(1, 10), color={"Cool": "blue", "Warm": "orange"}, cosine=True)
waves().save("waves.svg")

# Layers share their classes' colours, so a flower's star matches its species.
flower = np.array([3.0, 1.6])
nearest = np.argsort(np.linalg.norm(petals.to_numpy() - flower, axis=1))[:5]
vote = species[nearest].mode().sort()[0]
neighbours = (
    plot.scatter(petals, classes=species, equal=True)
    + plot.scatter(petals[nearest], marker="ring", color="grey")
    + plot.scatter(*flower, classes=vote, marker="star")
)

pellucid.grid(
    [
        [neighbours, plot.fitted(petals[:, 0], petals[:, 1], 2, label="Quadratic"), plot.bars(species)],
        [plot.heatmap(measures.corr()), plot.image(np.corrcoef(measures.to_numpy())), None],
    ],
    titles=[["Five neighbours", "A fitted curve", "Counts"], ["Correlations", "Flower against flower"]],
    title="Iris",
).save("iris.png")

icons = {"setosa": "🌸", "versicolor": "🌷", "virginica": "🌻"}
pellucid.grid(
    [
        plot.box(petals[:, 0], species),
        plot.density(petals[:, 0], species),
        plot.scatter(petals, classes=species, emoji=icons),
    ]
).save("petals.html")

# The true classes beside two clusterings, which never saw them.
points = petals.to_numpy()
kmeans = pellucid.KMeans(3).fit(points)
pellucid.grid(
    [
        plot.scatter(petals, classes=species),
        plot.scatter(petals, classes=kmeans.labels_)
        + plot.scatter(kmeans.cluster_centers_, classes=[0, 1, 2], marker="centre"),
        plot.scatter(petals, classes=pellucid.GaussianMixture(3).fit(points).predict(points)),
    ],
    titles=["Species", "k-means", "EM"],
).save("clusters.pdf")

plot.colors(["#1a76bc", "#dd6410", "#009e73"], shares=[3, 2, 1]).save("strip.png")
print("Wrote waves.svg, iris.png, petals.html, clusters.pdf and strip.png")
