"""The option that sends a command's work to a Dask cluster."""

from collections.abc import Iterator
from contextlib import contextmanager
lazy import logging

import click

lazy from pellucid.api.cluster import cluster

cluster_option = click.option(
    "--cluster", metavar="ADDRESS", help="Share the work among this Dask scheduler's workers. Rows go there."
)


@contextmanager
def on_cluster(address: str | None) -> Iterator[None]:
    if address is None:
        yield
        return
    # Dask logs tracebacks for failures that it recovers from, or that get a message of their own here.
    logging.disable(logging.CRITICAL)
    try:
        with cluster(address):
            yield
    finally:
        logging.disable(logging.NOTSET)
