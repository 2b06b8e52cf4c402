"""Map a table, look into one subgroup and explain one row. It writes into the current folder."""

import numpy as np

import pellucid

result = pellucid.map_table("example:breast-cancer")  # in a notebook, `result` shows the live map
print(result)
for group in result.to_dict()["subgroups"]:
    print(f"Subgroup {group['id']}, {group['size']} rows: {group['rule']}")

# A lasso or a click on the live map sets the same property, and calls the same listener.
result.on_selection(lambda rows: print(f"\n{len(rows)} rows are selected"))
result.selection = result.rows()["subgroup"] == 1
print(result.selected_rows().head(3))

# The row that the forest is least sure of.
certainty = result.model.oob_decision_function_.max(axis=1)
print(result.explain(int(np.argmin(certainty))))

result.save("map.html")
result.save("map.png")
print("Wrote map.html and map.png")
