"""Python's cycle collector, in the processes that are symcalib's own."""

import gc
import sys

ALLOCATIONS_PER_COLLECTION = 200_000
MOST_BLOCKS = 3_000_000  # of memory between two jobs; they take about 300 MB


def collect_seldom() -> None:
    """Nearly all objects here live to the end, so going over them again and again is wasted time."""
    gc.freeze()
    gc.set_threshold(ALLOCATIONS_PER_COLLECTION)


def tidy_up() -> None:
    """Between two jobs, so that neither z3's contexts nor the caches pile up. No answer depends on those."""
    gc.collect(1)
    if sys.getallocatedblocks() > MOST_BLOCKS:
        ours = [module for name, module in list(sys.modules.items()) if name.startswith("symcalib.")]
        for member in (member for module in ours for member in list(vars(module).values())):
            if callable(member) and hasattr(member, "cache_clear"):
                member.cache_clear()
        gc.collect()
