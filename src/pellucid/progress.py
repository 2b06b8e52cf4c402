"""How a long job tells its caller where it is."""

from collections.abc import Callable

Progress = Callable[[str, float], None]  # what is being done, and how much of the whole is done


def silently(stage: str, done: float) -> None:
    pass
