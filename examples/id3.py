"""ID3: grow a tree that says when to play tennis."""

import pellucid

table = pellucid.read_table("example:tennis")
replay = pellucid.ID3Classifier().replay(table[:, :-1], table[:, -1])

print("Each node asks the question that leaves the least entropy.")
for step in replay:
    print(f"{step.sentence}\n    {step.formula}")

print("\nA prediction is a path from the root.")
print(replay.estimator.explain(["Rainy", "Cool", "High", False])[0])

print("A value that the tree has never seen stops the walk early.")
print(replay.estimator.explain(["Snowy", "Cool", "High", False])[0])

# Try it: add a column that numbers the days. Why does it win at the root, and why is that useless?
