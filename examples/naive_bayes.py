"""Naive Bayes: tell praise from complaint by counting words. The remarks are model-written and model-labelled."""

import pellucid

remarks = {
    "Fresh bread and friendly staff": "praise",
    "The soup was cold and the staff were rude": "complaint",
    "Tasty soup, quick service": "praise",
    "Stale bread and slow service": "complaint",
    "The cake was fresh and tasty": "praise",
    "Cold coffee, slow and rude": "complaint",
}
replay = pellucid.TextNaiveBayes().replay(list(remarks), list(remarks.values()))

print("Training is only counting.")
for step in replay:
    print(f"{step.sentence}\n    {step.formula}")

print("\nEach known word pushes the odds one way, and the pushes add up.")
print(replay.estimator.explain("Fresh coffee and tasty scones")[0])

print("Counts know nothing of word order, so a negation fools them.")
print(replay.estimator.explain("Not fresh and not tasty")[0])

# Try it: set alpha=0.01, then alpha=100. What happens to a word that only one class has used?
