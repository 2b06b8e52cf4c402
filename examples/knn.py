"""k-nearest neighbours: let the nearest rows vote, choose k honestly, and draw the regions."""

import pellucid

table = pellucid.read_table("example:iris")
X, y = table[:, :2], table[:, -1]  # the sepals alone, where two of the species overlap

print("Fitting only keeps the rows. The work comes when a flower is asked about.")
replay = pellucid.KNeighborsClassifier(5, queries=[[6.05, 2.92]]).replay(X, y)
for step in replay:
    print(f"{step.sentence}\n    {step.formula}")

print("\nWith distance weights, a near neighbour counts for more.")
print(pellucid.KNeighborsClassifier(5, weights="distance").fit(X, y).explain(X[70:71] + 0.03)[0])

print("A small k follows the noise, and a large one blurs the classes. The test rows have no say.")
choice = pellucid.choose_k(X, y)
print(choice)

regions = pellucid.decision_regions(choice.estimator, X, y, resolution=1000)
regions.save("knn-regions.html")
print("Open knn-regions.html to see what the best k says everywhere.")

# Try it: give column_weights=[10, 1], as if the lengths were in millimetres. What becomes of the regions?
