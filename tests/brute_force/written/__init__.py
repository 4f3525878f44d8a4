"""Definition 2 at fixed numbers, for a loss, a target and assumptions that are written as text."""

from .criterion import ADVERSARIAL, Judge
from .expressions import is_true
from .witnesses import witness_fault

__all__ = ["ADVERSARIAL", "Judge", "is_true", "witness_fault"]
