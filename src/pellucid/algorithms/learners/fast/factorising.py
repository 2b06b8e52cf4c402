"""A table reduced to a triangle, and the terms in it that are no combination of earlier ones."""

from typing import NamedTuple

import numpy as np
lazy from scipy.linalg.lapack import dgeqrt, dtrtri

from pellucid.algorithms.machinery.workers import blocks
from pellucid.errors import InputError

BLOCK_CELLS = 80_000


class Basis(NamedTuple):
    kept: np.ndarray  # the terms that are no combination of earlier ones
    directions: np.ndarray  # one orthonormal row for each of them


def require_finite(sums: np.ndarray) -> None:
    if not np.isfinite(sums).all():
        raise InputError("Some values are too large to square. Rescale their columns.")


def triangle(table: np.ndarray) -> np.ndarray:
    """The R of QR: a few rows whose columns have the same lengths and angles as the table's."""
    if len(table) > table.shape[1]:
        with np.errstate(over="ignore", invalid="ignore"):
            products = table.T @ table
        require_finite(products)
        lengths = np.sqrt(products.diagonal())
        # Cholesky is several times quicker but squares the condition number.
        if lengths.all() and np.linalg.eigvalsh(products / lengths / lengths[:, None])[0] > 1e-4:
            return np.linalg.cholesky(products).T
        # A block fits the cache, and the blocks' triangles together stand for the table.
        parts = [_reflected(table[block]) for block in cached_blocks(table, 8 * table.shape[1])]
        return _reflected(np.vstack(parts)) if len(parts) > 1 else parts[0]
    return table


def cached_blocks(table: np.ndarray, fewest_rows: int = 256) -> list[slice]:
    return blocks(len(table), max(fewest_rows, BLOCK_CELLS // max(table.shape[1], 1)))


def _reflected(table: np.ndarray) -> np.ndarray:
    """Householder's R, by the recursive routine, which is the quicker on few columns."""
    return np.triu(dgeqrt(min(16, *table.shape), table)[0][: table.shape[1]])


def inverted(upper: np.ndarray) -> np.ndarray:
    """The inverse of a square's upper triangle."""
    return dtrtri(np.triu(upper).T, lower=True, overwrite_c=True)[0].T if len(upper) else upper


def independent(terms: np.ndarray, removed: np.ndarray, most: int) -> Basis:
    """Gram-Schmidt, keeping at `most` so many terms.

    `removed` is the length that centring took from each term, whose rounding remains.
    """
    lengths = np.sqrt(np.einsum("ij,ij->j", terms, terms))
    noise = 1e-11 * lengths + 1e-14 * removed
    require_finite(noise)
    count = terms.shape[1]
    triangular = len(terms) >= count and not np.tril(terms, -1).any()
    likely = np.flatnonzero((abs(terms.diagonal()) if triangular else lengths) > noise)
    if triangular and len(likely) == count <= most:
        return Basis(likely, np.eye(count, len(terms)))
    if basis := _confirmed(terms, likely, noise, most):
        return basis
    kept: list[int] = []
    directions = np.zeros((min(most + 1, count), len(terms)))
    for place, term in enumerate(terms.T):
        earlier = directions[: len(kept)]
        for _ in range(2):  # the second pass removes the first one's rounding
            term = term - (earlier @ term) @ earlier
        if (length := np.sqrt(term @ term)) > noise[place]:
            directions[len(kept)] = term / length
            kept.append(place)
            if len(kept) >= most:
                break
    return Basis(np.array(kept, np.int64), directions[: len(kept)])


def _confirmed(terms: np.ndarray, likely: np.ndarray, noise: np.ndarray, most: int) -> Basis | None:
    """A few factorisations in place of a loop, if they find just the terms that the loop would keep."""
    for _ in range(3):
        candidates, likely = likely, likely[:most]
        directions, parts = np.linalg.qr(terms[:, likely])
        redundant = np.flatnonzero(abs(parts.diagonal()) <= noise[likely])
        if not len(redundant):
            break
        likely = np.delete(candidates, redundant)
    if len(redundant) or not len(likely):
        return None
    passed = np.delete(np.arange(likely[-1] + 1 if len(likely) == most else terms.shape[1]), likely)
    if not len(passed):
        return Basis(likely, directions.T)
    explained = directions @ (directions.T @ terms[:, passed] * (likely[:, None] < passed))
    if (np.linalg.norm(terms[:, passed] - explained, axis=0) > noise[passed]).any():
        return None
    return Basis(likely, directions.T)
