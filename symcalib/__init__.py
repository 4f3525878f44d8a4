"""Exact calibration conditions for adversarially robust classification.

The names in `__all__` are the public interface; the modules behind them may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from symcalib.api.applies import applies
    from symcalib.api.bounds import bounds
    from symcalib.api.certify import certify
    from symcalib.api.check import check
    from symcalib.api.derive import Result, derive
    from symcalib.api.graph import graph
    from symcalib.api.losses import losses
    from symcalib.api.paper import paper
    from symcalib.api.plot import plot
    from symcalib.api.quantities import Quantity, delta, psi
    from symcalib.api.risks import risks
    from symcalib.api.show import show
    from symcalib.api.table import table
    from symcalib.model.errors import InputError
    from symcalib.model.written import by_label, inf, sup
    from symcalib.reading.written_family import Family
    from symcalib.terms.zeros import OnlyZero

__version__ = "0.1.0"

__all__ = [
    "Family",
    "InputError",
    "OnlyZero",
    "Quantity",
    "Result",
    "applies",
    "bounds",
    "by_label",
    "certify",
    "check",
    "delta",
    "derive",
    "graph",
    "inf",
    "losses",
    "paper",
    "plot",
    "psi",
    "risks",
    "show",
    "sup",
    "table",
]

# Loaded on first use, so that `symcalib --help` does not wait for SymPy.
_MODULES = {
    "Family": "reading.written_family",
    "InputError": "model.errors",
    "OnlyZero": "terms.zeros",
    "Quantity": "api.quantities",
    "Result": "api.derive",
    "applies": "api.applies",
    "bounds": "api.bounds",
    "by_label": "model.written",
    "certify": "api.certify",
    "check": "api.check",
    "delta": "api.quantities",
    "derive": "api.derive",
    "graph": "api.graph",
    "inf": "model.written",
    "losses": "api.losses",
    "paper": "api.paper",
    "plot": "api.plot",
    "psi": "api.quantities",
    "risks": "api.risks",
    "show": "api.show",
    "sup": "model.written",
    "table": "api.table",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'symcalib' has no attribute {name!r}")
    return getattr(import_module(f"symcalib.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return list(__all__)
