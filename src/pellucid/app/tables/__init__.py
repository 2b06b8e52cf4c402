"""Tables: uploads, analyses that run in a child process, and new cases. docs/app/tables.md has the API."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from starlette.applications import Starlette

from pellucid.app.tables.handlers import routes
from pellucid.app.tables.jobs import Jobs
from pellucid.store.analyses import Analyses

__all__ = ["lifespan", "routes"]


@asynccontextmanager
async def lifespan(app: Starlette) -> AsyncIterator[None]:
    store = Analyses(app.state.workspace)
    store.recover()
    app.state.table_jobs = jobs = Jobs(store)
    try:
        yield
    finally:
        await jobs.close()
