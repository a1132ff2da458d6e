"""Blocks of NumPy work on all cores."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from threading import current_thread
from typing import TypeVar

from threadpoolctl import ThreadpoolController

Block = TypeVar("Block")
Result = TypeVar("Result")
CORES = os.cpu_count() or 1


def in_parallel(work: Callable[[Block], Result], blocks: Sequence[Block]) -> list[Result]:
    """`work` on each block, in order."""
    if len(blocks) < 2 or inside_worker():
        return [work(block) for block in blocks]
    # The matrix library's own threads would only compete with ours.
    with _libraries().limit(limits=1, user_api="blas"), ThreadPoolExecutor(CORES, __name__) as pool:
        return list(pool.map(work, blocks))


def inside_worker() -> bool:
    """Whether the cores are taken already."""
    return current_thread().name.startswith(__name__)


def slices(length: int, most: int) -> list[slice]:
    return [slice(start, start + most) for start in range(0, length, max(most, 1))]


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController()
