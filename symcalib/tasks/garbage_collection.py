"""Python's cycle collector and the C library's heap, in the processes that are symcalib's own."""

import gc
import sys

ALLOCATIONS_PER_COLLECTION = 200_000
MOST_BLOCKS = 3_000_000  # of memory that jobs may leave behind; they take about 300 MB
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = -1, -3


def collect_seldom() -> None:
    """Nearly all objects here live to the end, so going over them again and again is wasted time."""
    gc.freeze()
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)


def keep_freed_memory() -> None:
    """Each context of z3 clears 17 MB, which takes five times as long if glibc has given them back."""
    import ctypes

    if sys.platform == "linux" and (mallopt := getattr(ctypes.CDLL(None), "mallopt", None)):
        mallopt(_M_MMAP_THRESHOLD, 30 * 2**20)
        mallopt(_M_TRIM_THRESHOLD, 100 * 2**20)


def release_solvers() -> None:
    """One that is done with keeps its contexts of z3, of 17 MB each, until its cycles are collected."""
    gc.collect(1)


def tidy_up(blocks_at_first: int) -> None:
    """Between two jobs, so that the caches do not pile up either. No answer depends on them."""
    if sys.getallocatedblocks() - blocks_at_first > MOST_BLOCKS:
        ours = [module for name, module in list(sys.modules.items()) if name.startswith("symcalib.")]
        for member in (member for module in ours for member in list(vars(module).values())):
            if callable(member) and hasattr(member, "cache_clear"):
                member.cache_clear()
        gc.unfreeze()
    gc.collect()
    gc.freeze()  # what is left is cached, and the next collection need not go over it
