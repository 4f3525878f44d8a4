"""Formulas in radicals for the roots of a polynomial whose coefficients vary."""

import sympy as sp


def root_formulas(coefficients: list[sp.Expr]) -> list[sp.Expr]:
    """Guesses, among which the caller picks by value. The coefficients come lowest degree first."""
    if len(coefficients) == 3:
        constant, linear, square = coefficients
        middle = sp.factor(-linear / (2 * square))
        return [middle + spread for spread in _roots_of(middle**2 - constant / square, 2)]
    z = sp.Dummy()
    polynomial, degree = sp.Add(*(c * z**n for n, c in enumerate(coefficients))), len(coefficients) - 1
    # Sylvester: the Hessian of a(z − p)ⁿ + b(z − q)ⁿ is a power of (z − p)(z − q), and q may be infinite.
    hessian = degree * polynomial * polynomial.diff(z, 2) - (degree - 1) * polynomial.diff(z) ** 2
    factors = [sp.Poly(factor, z) for factor, _ in sp.factor_list(hessian)[1] if factor.has(z)]
    if len(factors) not in (1, 2) or any(factor.degree() > 1 for factor in factors):
        return []
    p, *others = (-factor.TC() / factor.LC() for factor in factors)
    if not others:
        return [p + w for w in _roots_of(-polynomial.subs(z, p) / coefficients[-1], degree)]
    q = others[0]
    ratios = _roots_of(-polynomial.subs(z, p) / polynomial.subs(z, q) * (-1) ** degree, degree)
    return [(p - q * w) / (1 - w) for w in ratios]


def _roots_of(power: sp.Expr, degree: int) -> list[sp.Expr]:
    """The real numbers that have this power, with whole powers taken out of the radical."""
    top, bottom = sp.fraction(sp.factor(power))
    outside, inside = sp.S.One, []
    for part, direction in ((top, 1), (bottom, -1)):
        number, factors = sp.factor_list(part)
        whole, rest = sp.root(abs(number), degree).as_coeff_Mul()
        outside *= (whole * sp.Mul(*(base ** (n // degree) for base, n in factors))) ** direction
        left = sp.sign(number) * rest**degree * sp.Mul(*(base ** (n % degree) for base, n in factors))
        inside.append(sp.expand(left))
    above, below = inside
    if below.could_extract_minus_sign() and not below.as_coeff_Add()[0] > 0:
        above, below = -above, -below
    return [
        sign * outside * sp.root(side * above / below, degree)
        for side in ((1, -1) if degree % 2 else (1,))
        for sign in (1, -1)
        if not (side * above / below).is_negative
    ]
