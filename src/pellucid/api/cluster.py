"""`cluster`: sharing work among the workers of a Dask cluster."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

lazy from distributed import Client

from pellucid.algorithms.machinery.workers import using
from pellucid.errors import InputError
from pellucid.extras import require_extra
lazy from pellucid.analysis.dask_cluster import DaskCluster, connect


@contextmanager
def cluster(scheduler: Any) -> Iterator[None]:
    """In this block, a map's trees, the folds of `compare` and the parts of a folder go to a Dask cluster.

    `scheduler` is its address, or a `distributed.Client`, which is left open. Rows travel to that cluster.
    """
    require_extra("cluster", "Work on a Dask cluster")
    with ExitStack() as stack:
        if isinstance(scheduler, str) and scheduler.strip():
            scheduler = connect(scheduler.strip())
            stack.callback(scheduler.close)
        if not isinstance(scheduler, Client):  # given nothing, Dask would find or start a cluster itself
            raise InputError(
                "Name the cluster by its scheduler's address, such as tcp://HOST:8786, or a Client."
            )
        workers = DaskCluster(scheduler)
        stack.callback(workers.release)
        with using(workers):
            yield
