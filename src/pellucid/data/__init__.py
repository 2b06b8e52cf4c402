"""Files to typed tables, and back.

`reading.load_table` shows the route: `sources` gives the bytes and `decoding` the text; `grids` or one of
`formats` finds the cells (`Contents`); `kinds` types them (`Table`). `schema` then turns a table into a
model's numbers, and `writing` puts its rows in a file. `batches` takes the same route a piece at a time.
"""
