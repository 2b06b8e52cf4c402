"""Find-S and Candidate Elimination: when does someone enjoy their sport? The four days are Mitchell's."""

import polars as pl

import pellucid

days = pl.DataFrame(
    [
        ["Sunny", "Warm", "Normal", "Strong", "Warm", "Same"],
        ["Sunny", "Warm", "High", "Strong", "Warm", "Same"],
        ["Rainy", "Cold", "High", "Strong", "Warm", "Change"],
        ["Sunny", "Warm", "High", "Strong", "Cool", "Change"],
    ],
    ["Sky", "AirTemp", "Humidity", "Wind", "Water", "Forecast"],
    orient="row",
)
enjoyed = pl.Series("EnjoySport", ["Yes", "Yes", "No", "Yes"])

print("Find-S widens one hypothesis just enough for each positive day.")
for step in pellucid.FindS().replay(days, enjoyed):
    print(f"{step.sentence}\n    {step.formula}")

print("\nOther hypotheses fit as well. Candidate Elimination keeps them all, between S and G.")
replay = pellucid.CandidateElimination().replay(days, enjoyed)
for step in replay:
    print(f"{step.sentence}\n    {step.formula}")

print("\nWhere they disagree about a new day, the data has not settled the answer.")
print(replay.estimator.explain(["Sunny", "Cold", "Normal", "Strong", "Warm", "Same"])[0])

# Try it: add a day that contradicts the first, and watch the version space collapse.
