"""The random check: Definition 2 evaluated at exact points, with no code from the rules or their algebra.

It can refute and never proves. It refutes from exact numbers, from rigorous enclosures, and from a gap that
stays 0 at high precision. Every other point is counted as inconclusive.
"""

from symcalib.crosscheck.bounds import check_bounds
from symcalib.crosscheck.condition import Offer, check_condition
from symcalib.crosscheck.gaps import gap
from symcalib.crosscheck.witness import check_witness

__all__ = ["Offer", "check_bounds", "check_condition", "check_witness", "gap"]
