"""One child process that answers the page's questions in turn, so that no setting can stall the server."""

import asyncio
import multiprocessing
import os
import signal
import time
from collections.abc import Awaitable, Callable
from typing import Any

from starlette.exceptions import HTTPException

from pellucid.errors import InputError

LONGEST = 90  # seconds; a learner's first run includes compiling its kernels
GRACE = 2  # abandoned work may run this long, as a fresh process is slow to start
_NO_MEMORY = "This run needs more memory than there is. Choose a smaller table, or lighter settings."


class Worker:
    def __init__(self, longest: float = LONGEST) -> None:
        self.longest = longest
        self._turn = asyncio.Lock()
        self._process: Any = None
        self._pipe: Any = None

    async def run(self, abandoned: Callable[[], Awaitable[bool]], job: str, *arguments: Any) -> str:
        """Calls the function of that name in `answering`, which the server itself need not import."""
        async with self._turn:
            if await abandoned():
                raise HTTPException(408, "The request was withdrawn.")
            try:
                answer = await self._answer(abandoned, (job, arguments))
            except (EOFError, ConnectionError):
                self.stop()
                raise InputError(
                    "This run ended early. Choose a smaller table, or lighter settings."
                ) from None
            except BaseException:
                self.stop()
                raise
        if isinstance(answer, InputError):
            raise answer
        return answer

    def stop(self) -> None:
        if self._process:
            self._process.kill()
            self._process.join()
            self._process = self._pipe = None

    async def _answer(self, abandoned: Callable[[], Awaitable[bool]], job: Any) -> Any:
        if not (self._process and self._process.is_alive()):
            context = multiprocessing.get_context("spawn")
            self._pipe, far_end = context.Pipe()
            self._process = context.Process(target=_serve, args=(far_end,), daemon=True)
            self._process.start()
            far_end.close()
        started = time.monotonic()
        await asyncio.to_thread(self._pipe.send, job)
        while not await asyncio.to_thread(self._pipe.poll, 0.1):
            waited = time.monotonic() - started
            if waited > self.longest:
                raise InputError(
                    f"This run was stopped after {self.longest:g} seconds. Choose a smaller table or lighter "
                    "settings, or run pellucid learn in a terminal, which has no limit."
                )
            if waited > GRACE and await abandoned():
                raise HTTPException(408, "The request was withdrawn.")
        return await asyncio.to_thread(self._pipe.recv)


def _serve(pipe: Any) -> None:
    from pellucid.app.learning import answering

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which then ends this process
    if os.name == "posix":
        os.nice(10)
    while True:
        try:
            job, arguments = pipe.recv()
        except EOFError:
            return
        try:
            pipe.send(getattr(answering, job)(*arguments))
        except InputError as error:
            pipe.send(InputError(str(error)))
        except MemoryError:
            pipe.send(InputError(_NO_MEMORY))
