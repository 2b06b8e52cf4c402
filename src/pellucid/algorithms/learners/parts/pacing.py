"""How much work goes into each step of a run that has one small job after another."""

from collections.abc import Iterator

SINGLE_STEPS = 40


def paced(total: int) -> Iterator[int]:
    """Where each step stops: after every job at first, and then after half as many again as are done."""
    done = 0
    while done < total:
        done = min(total, done + (1 if done < SINGLE_STEPS else done // 2))
        yield done
