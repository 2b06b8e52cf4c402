"""The names of the colours and symbols that a style stands for, in the order of `web/src/marks.js`."""

COLOURS = ("blue", "orange", "green", "pink", "yellow", "sky", "purple", "brown", "olive", "red")
SYMBOLS = (
    "circle",
    "triangle",
    "square",
    "diamond",
    "plus",
    "triangle-down",
    "cross",
    "spark",
    "triangle-right",
)


def style_of(colour: int, symbol: int) -> int:
    """The counts of colours and symbols share no factor, so every pair has a style. Grey has one symbol."""
    if colour < 0:
        return -1
    styles = range(colour % len(COLOURS), len(COLOURS) * len(SYMBOLS), len(COLOURS))
    return next(style for style in styles if style % len(SYMBOLS) == symbol)
