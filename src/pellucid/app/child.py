"""The server's end of a child process, which does one task at a time."""

import asyncio
import json
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from pellucid.errors import InputError

LONGEST_ANSWER = 1 << 30
DIED = (
    "The process doing this work ended without an answer, most likely for want of memory. "
    "Close other programs, or try a part of the table."
)


class Child:
    """Started on demand, and again after it has ended."""

    def __init__(self) -> None:
        self._process: asyncio.subprocess.Process | None = None

    async def ask(
        self,
        task: str,
        arguments: dict[str, Any],
        progress: Callable[[dict[str, Any]], None] = lambda _: None,
    ) -> Any:
        try:
            if self._process is None or self._process.returncode is not None:
                self._process = await asyncio.create_subprocess_exec(
                    *(sys.executable, "-P", "-m", "pellucid.app.child_process"),
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    limit=LONGEST_ANSWER,
                    creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
                )
            tasks, messages = self._process.stdin, self._process.stdout
            assert tasks and messages
            tasks.write(json.dumps([task, arguments]).encode() + b"\n")
            while (line := await messages.readline()).endswith(b"\n"):
                kind, content = json.loads(line)
                if kind != "progress":
                    break
                progress(content)
            else:
                raise InputError(DIED)
        except BaseException:  # or its late answer would be taken for the next task's
            await self.stop()
            raise
        if kind == "error":
            raise InputError(content)
        return content

    async def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            if process.returncode is None:
                with suppress(ProcessLookupError):
                    process.kill()
            await process.communicate()
