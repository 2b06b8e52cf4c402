"""Running analyses one at a time, and the short questions that should not wait behind them."""

import asyncio
import sqlite3
from dataclasses import replace
from typing import Any

from pellucid.app.child import Child
from pellucid.app.tables.files import MODEL
from pellucid.errors import InputError
from pellucid.store.analyses import Analyses, Analysis

IDLE_SECONDS = 120


class Jobs:
    def __init__(self, store: Analyses) -> None:
        self.store = store
        self.progress: dict[str, dict[str, Any]] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._unrecorded: dict[str, str] = {}  # failures that a full disk had no room for
        self._job_turn, self._question_turn = asyncio.Lock(), asyncio.Lock()
        self._runner, self._answerer = Child(), Child()
        self._resting: asyncio.Task[None] | None = None

    def submit(self, analysis: Analysis) -> None:
        task = self._tasks[analysis.id] = asyncio.create_task(self._run_in_turn(analysis))
        task.add_done_callback(lambda _: self._tasks.pop(analysis.id))

    def current(self, analysis: Analysis) -> Analysis:
        error = self._unrecorded.get(analysis.id)
        return replace(analysis, state="failed", error=error) if error else analysis

    async def cancel(self, key: str) -> None:
        if task := self._tasks.get(key):
            await asyncio.to_thread(self.store.end, key, "cancelled")
            task.cancel()
            await asyncio.wait([task])
            await asyncio.to_thread(self.store.discard_unless_done, key)

    async def ask(self, task: str, **arguments: Any) -> Any:
        async with self._question_turn:
            if self._resting:
                self._resting.cancel()
            try:
                return await self._answerer.ask(task, arguments)
            finally:
                self._resting = asyncio.create_task(self._rest())

    async def close(self) -> None:
        tasks = [*self._tasks.values(), *filter(None, [self._resting])]
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        await self._answerer.stop()

    async def _rest(self) -> None:
        """An idle child gives its memory back."""
        await asyncio.sleep(IDLE_SECONDS)
        await self._answerer.stop()

    async def _run_in_turn(self, analysis: Analysis) -> None:
        async with self._job_turn:
            try:
                if await asyncio.to_thread(self.store.start, analysis.id):
                    await self._run(analysis)
            except InputError as error:
                await self._fail(analysis.id, str(error))
            except (OSError, sqlite3.Error) as error:
                await self._fail(analysis.id, f"The analysis could not be saved ({error}).")
            finally:
                self.progress.pop(analysis.id, None)

    async def _run(self, analysis: Analysis) -> None:
        arguments = {
            "source": self.store.source(analysis.table),
            "reading": analysis.reading,
            "options": analysis.options,
            "folder": str(self.store.folder(analysis.id)),
        }
        if analysis.model:
            arguments["model"] = str(self.store.folder(analysis.model) / MODEL)
        progress = self.progress[analysis.id] = {"stage": "Starting", "done": 0}
        try:
            summary = await self._runner.ask(analysis.job, arguments, progress.update)
        finally:
            await self._runner.stop()
        await asyncio.to_thread(self.store.finish, analysis.id, summary)

    async def _fail(self, key: str, error: str) -> None:
        try:
            await asyncio.to_thread(self.store.discard_unless_done, key)
            await asyncio.to_thread(self.store.end, key, "failed", error)
        except sqlite3.Error:
            self._unrecorded[key] = error
