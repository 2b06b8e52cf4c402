"""Ways to hold our answer against a peer's, or against a fixed bar."""

from typing import Any

import numpy as np

from benchmarks.case import Check


def no_lower(what: str, slack: float = 0) -> Check:
    return lambda ours, theirs: (ours >= theirs - slack, f"{what} {ours:.4f} against {theirs:.4f}")


def no_higher(what: str, share: float = 0) -> Check:
    return lambda ours, theirs: (ours <= theirs * (1 + share), f"{what} {ours:.5g} against {theirs:.5g}")


def at_least(what: str, bar: float) -> Check:
    return lambda ours, _: (ours >= bar, f"{what} {ours:.3g} (≥ {bar:g})")


def at_most(what: str, bar: float) -> Check:
    return lambda ours, _: (ours <= bar, f"{what} {ours:.3g} (≤ {bar:g})")


def same(what: str, tolerance: float = 0, share: float = 1) -> Check:
    """At least `share` of the entries agree."""

    def check(ours: Any, theirs: Any) -> tuple[bool, str]:
        if np.shape(ours) != np.shape(theirs):
            return False, f"{what} differ in shape"
        agree = np.mean(
            np.abs(np.subtract(ours, theirs)) <= tolerance if tolerance else np.equal(ours, theirs)
        )
        return agree >= share, f"same {what}" if agree == 1 else f"{agree:.3%} of {what} agree"

    return check


def each(**checks: Check) -> Check:
    """For answers that are dictionaries: a check for each key."""

    def check(ours: Any, theirs: Any) -> tuple[bool, str]:
        held, texts = zip(
            *(part(ours[key], (theirs or {}).get(key)) for key, part in checks.items()), strict=True
        )
        return all(held), "; ".join(texts)

    return check
