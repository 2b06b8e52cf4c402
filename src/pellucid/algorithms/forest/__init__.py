"""A forest of randomised trees on one byte a cell.

In order: `binning` makes the bytes and `bags` deals the rows; `growing` makes a tree of `nodes`, with tests from
`splits`; `trees` joins them; `fitting` judges them out of bag, and picks among `leaf_sizes`; `calibration`
corrects the predictions, and `evidence` takes them apart.
"""
