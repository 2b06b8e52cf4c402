"""Numbers and lists, written as a person would."""

import math

from pellucid.data.notes import counted as counted


def percent(share: float) -> str:
    """Never rounds a small share to 0%, or a large one to 100%."""
    if not math.isfinite(share):
        return "–"
    if 0 < share < 0.0005:
        return "<0.1%"
    if 0.9995 <= share < 1:
        return ">99.9%"
    near_an_end = 0 < share < 0.0295 or 0.99 < share < 1
    return f"{share:.1%}" if near_an_end else f"{share:.0%}"


def number(value: float, digits: int = 3) -> str:
    """About `digits` significant figures, but every digit before the point."""
    if not math.isfinite(value):
        return "–"
    if 10 ** (digits - 1) <= abs(value) < 1e15:
        return f"{value:,.0f}" if abs(value) >= 10_000 else f"{value:.0f}"
    return f"{value + 0.0:.{digits}g}"


def digits_to_part(low: float, high: float) -> int:
    """The significant figures needed for the ends of a range to read differently."""
    if not (math.isfinite(high - low) and high > low):
        return 3
    return min(max(3, math.ceil(math.log10(max(abs(low), abs(high)) / (high - low))) + 1), 10)
