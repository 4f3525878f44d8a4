"""Pickles from which terms come back as they were, and at once.

SymPy evaluates a term again when it is unpickled. That takes seconds for long cases, and reorders them.
"""

import io
import pickle
from typing import Any

import sympy as sp

from symcalib.terms import verbatim

_MORE_THAN_ITS_ARGS = (sp.CRootOf, sp.Poly, sp.core.function.AppliedUndef)


class _Pickler(pickle.Pickler):
    def reducer_override(self, obj: Any) -> Any:
        if isinstance(obj, sp.Basic) and obj.args and not isinstance(obj, _MORE_THAN_ITS_ARGS):
            return verbatim, (type(obj), obj.args)
        return NotImplemented


def pickled(value: object) -> bytes:
    buffer = io.BytesIO()
    _Pickler(buffer).dump(value)
    return buffer.getvalue()
