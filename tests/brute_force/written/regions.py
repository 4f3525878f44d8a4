"""Cuts a polytope wherever a computation asks for a sign that is not the same throughout."""

from flint import fmpq_mpoly_ctx

from brute_force.formulas import Unclear

RING = fmpq_mpoly_ctx.get(("x", "y", "z"))  # the first three entries of a corner


class Region:
    """The relative interior of a polytope, where the polynomials in `guards` are not negative.

    Asking for a sign may shrink it. What is cut off goes to `waiting`, to be computed afresh.
    """

    def __init__(self, polytope, guards=(), waiting=None, keeps_walls=True):
        self.polytope, self.guards = polytope, guards
        self._waiting, self._keeps_walls = waiting, keeps_walls

    def sign(self, polynomial, either_at_zero=False):
        """With `either_at_zero`, as in a maximum, a zero may get either sign, and a cut may be curved."""
        corners = self.polytope.corners
        if polynomial.is_constant() or len(corners) == 1:
            return _sign(polynomial(*corners[0][:3]))
        if polynomial.total_degree() == 1:
            return self._straight_sign(polynomial)
        constant, factors = polynomial.factor()
        sign = _sign(constant)
        for factor, power in factors:
            if either_at_zero and power % 2 == 0:
                continue
            if factor.total_degree() > 1 and not either_at_zero:
                raise Unclear("a condition has a curved boundary")
            sign *= (self._curved_sign if factor.total_degree() > 1 else self._straight_sign)(factor) ** power
        return sign

    def _straight_sign(self, polynomial):
        heights = [polynomial(*corner[:3]) for corner in self.polytope.corners]
        low, high = min(heights), max(heights)
        if not low < 0 < high:
            return _sign(low + high)
        below, on, self.polytope = self.polytope.split(heights)
        self._waiting += [(part, self.guards) for part in ([below, on] if self._keeps_walls else [below])]
        return 1

    def _curved_sign(self, polynomial):
        if -polynomial in self.guards:
            return -1
        if polynomial not in self.guards:
            self._waiting.append((self.polytope, (*self.guards, -polynomial)))
            self.guards = (*self.guards, polynomial)
        return 1


def regions(polytope, compute, guards=(), keeps_walls=True):
    """Pairs (region, what `compute` gives on it). A continuous function can do without the walls between."""
    waiting = [(polytope, guards)]
    while waiting:
        region = Region(*waiting.pop(), waiting, keeps_walls)
        yield region, compute(region)


def _sign(number):
    return (number > 0) - (number < 0)
