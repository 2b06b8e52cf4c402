"""Answers the page's questions in turn, in a child process, so that no setting can stall the server."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from typing import Any

from starlette.exceptions import HTTPException

from pellucid.app.child import Child
from pellucid.errors import InputError

LONGEST = 90  # seconds; a learner's first run includes compiling its kernels
GRACE = 2  # abandoned work may run this long, as a fresh process is slow to start
WITHDRAWN = 408, "The request was withdrawn."


class Worker:
    def __init__(self, longest: float = LONGEST) -> None:
        self.longest, self.child = longest, Child()
        self._turn = asyncio.Lock()

    async def run(self, abandoned: Callable[[], Awaitable[bool]], **arguments: Any) -> str:
        """The JSON text that `answering.answer` gives for those arguments."""
        async with self._turn:
            if await abandoned():
                raise HTTPException(*WITHDRAWN)
            started, work = time.monotonic(), asyncio.create_task(self.child.ask("learn", arguments))
            try:
                while not (await asyncio.wait([work], timeout=0.1))[0]:
                    waited = time.monotonic() - started
                    if waited > self.longest:
                        raise InputError(
                            f"This run was stopped after {self.longest:g} seconds. Choose a smaller table or "
                            "lighter settings, or run pellucid learn in a terminal, which has no limit."
                        )
                    if waited > GRACE and await abandoned():
                        raise HTTPException(*WITHDRAWN)
                return work.result()["json"]
            finally:
                work.cancel()  # which ends the process, if it is still at work
                await asyncio.gather(work, return_exceptions=True)
