"""Python's cycle collector, in the processes that are symcalib's own."""

import gc

ALLOCATIONS_PER_COLLECTION = 200_000


def collect_seldom() -> None:
    """Nearly all objects here live to the end, so going over them again and again is wasted time."""
    gc.freeze()
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)
