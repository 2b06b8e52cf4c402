"""A first look at a table: python examples/exploration.py [TABLE [TARGET]]

With no table it looks at the built-in iris. The public table of Titanic passengers is titanic.csv in
https://github.com/datasciencedojo/datasets (train.csv of https://www.kaggle.com/c/titanic); its target is Survived.
"""

import sys

import polars as pl

import pellucid

source, target = [*sys.argv[1:], None, None][:2]
overview = pellucid.explore(source or "example:iris", target)
table, summary = overview.rows(), overview.to_dict()

print(f"{table.height} rows and {table.width} columns; {summary['duplicate_rows']} repeated")
print(table.head())
for column in summary["columns"]:
    print("{name}: {kind}, {missing} missing, {distinct} distinct".format(**column))

numbers = [column["name"] for column in summary["columns"] if column["kind"] == "number"]
if numbers:
    print(table[numbers].describe(interpolation="linear"))
    print("Correlations, in rows with no gaps:", table[numbers].drop_nulls().corr(), sep="\n")

# Count a category's values, and filter by the commonest.
for name in [column["name"] for column in summary["columns"] if column["kind"] == "category"][:1]:
    counts = (
        table[name].drop_nulls().value_counts(name="rows with it").sort("rows with it", name, descending=True)
    )
    print(counts, table.filter(pl.col(name) == counts[0, name]).head(), sep="\n")

print(*summary["findings"], sep="\n")
print('For the plots, call overview.save("overview.html").')
