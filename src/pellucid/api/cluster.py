"""`cluster`: sharing work among the workers of a Dask cluster."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec
from typing import Any

from pellucid.algorithms.workers import using
from pellucid.errors import InputError


@contextmanager
def cluster(scheduler: Any) -> Iterator[None]:
    """In this block, a map's trees, the folds of `compare` and the parts of a folder go to a Dask cluster.

    `scheduler` is its address, or a `distributed.Client`, which is left open. Rows travel to that cluster.
    """
    if find_spec("distributed") is None:
        raise InputError('A cluster needs Dask, from the cluster extra. Run: pip install "pellucid[cluster]"')
    from distributed import Client

    from pellucid.analysis.cluster import DaskCluster, connect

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
