"""The names in which statements and parameters are written."""

from collections.abc import Callable, Mapping

import sympy as sp

from symcalib.model.symbols import gamma, s
from symcalib.terms import (
    between,
    cases,
    compare,
    infimum,
    rewrite,
    supremum,
)

_SMALL = "alpha beta gamma delta epsilon zeta eta theta iota kappa lamda mu nu xi pi rho sigma tau upsilon"
_OTHER = "phi chi psi omega ell Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega"
GREEK = dict(zip(f"{_SMALL} {_OTHER}".split(), "αβγδεζηθικλμνξπρστυφχψωℓΓΔΘΛΞΠΣΥΦΨΩ", strict=True))

rho = sp.Symbol("rho")
f = sp.Dummy("f")  # a hypothesis, which only a binder may introduce

phi, g = sp.Function("phi"), sp.Function("g")
C, S, T = sp.Function("C"), sp.Function("S"), sp.Function("T")
A_UPPER, A_LOWER = sp.Function("A̅"), sp.Function("A̲")
M_UPPER, M_LOWER, RISK = sp.Function("M̄"), sp.Function("M̲"), sp.Function("𝒞")

NOTATION = {
    C: "C(u, η) = ηφ(u) + (1 − η)φ(−u) is the inner risk of the value u.",
    S: "S(u) = φ(u) + φ(−u) is twice the even part of φ.",
    T: "T(l, r, η) is the adversarial inner risk of a hypothesis with M̲ = l and M̄ = r: it has a term η if "
    "l ≤ 0, and a term 1 − η if r ≥ 0.",
    A_UPPER: "A̅(t) is the greatest value of g(s) − g(s − γ) for s in [−t, t].",
    A_LOWER: "A̲(t) is the least value of g(s) − g(s + γ) for s in [−t, t].",
    RISK: "𝒞(f, η) is the surrogate inner risk of the hypothesis f at an input of norm t.",
}

_DEFINITIONS: dict[object, Callable[..., sp.Expr]] = {
    C: lambda u, eta: eta * phi(u) + (1 - eta) * phi(-u),
    S: lambda u: phi(u) + phi(-u),
    T: lambda lower, upper, eta: (
        cases((eta, compare(lower, "<=", 0)), (0, sp.true))
        + cases((1 - eta, compare(upper, ">=", 0)), (0, sp.true))
    ),
    A_UPPER: lambda norm: supremum(s, between(-norm, s, norm), g(s) - g(s - gamma)),
    A_LOWER: lambda norm: infimum(s, between(-norm, s, norm), g(s) - g(s + gamma)),
}


def expanded(term: sp.Basic) -> sp.Basic:
    """In φ and g alone."""
    return applied(term, _DEFINITIONS)


def applied(term: sp.Basic, functions: Mapping[object, Callable[..., sp.Expr]]) -> sp.Basic:
    return rewrite(term, lambda node: functions[node.func](*node.args) if node.func in functions else node)
