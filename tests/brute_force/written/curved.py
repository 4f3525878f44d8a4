"""The least inner risk on pieces that are not linear, at one norm.

Every risk that is found is that of a point of a piece, so it is at least the infimum. On a quadratic piece
with straight sides it is the infimum. On the others only the edges are searched, and z3 is asked whether
anything lies lower when a verdict depends on it.
"""

from flint import ctx, fmpq, fmpq_mat, fmpq_poly

from brute_force.definitions import lower_left_hull
from brute_force.families import NEED, SUPPLY
from brute_force.rationals import ZERO

from .negativity import is_negative_somewhere
from .regions import RING

ROOT_BITS = 80


class Curved:
    """All the pieces of one kind."""

    def __init__(self, pieces, t):
        self._unproved, points, self._arcs, self._bowls = [], [], {}, []
        for piece in pieces:
            shortfalls = [c[NEED] - t * c[SUPPLY] for c in piece.polytope.corners]
            if min(shortfalls) > 0:
                continue
            if max(shortfalls) > 0:
                piece = piece._replace(polytope=piece.polytope.split(shortfalls)[0])
            points += [
                (piece.plus(*c[:3]), piece.minus(*c[:3]))
                for c in piece.polytope.corners
                if all(guard(*c[:3]) >= 0 for guard in piece.guards)
            ]
            if piece.guards or piece.degree > 1:
                points += self._add_edges(piece)
            if piece.guards or piece.degree > 2:
                self._unproved.append(piece)
            elif piece.degree == 2 and len(piece.polytope.corners) > 2:
                self._add_faces(piece)
        self.points = lower_left_hull(points)

    def least(self, eta):
        risks = [minus + eta * (plus - minus) for plus, minus in self.points]
        for plus, minus, guards in self._arcs.values():
            risk = minus + eta * (plus - minus)
            risks += [risk(u) for u in _inner_roots(risk.derivative()) if all(g(u) >= 0 for g in guards)]
        for plus, minus, (curvature_plus, slope_plus), (curvature_minus, slope_minus) in self._bowls:
            curvature = curvature_plus * eta + curvature_minus * (1 - eta)
            # Where it is singular, the boundary does as well.
            if curvature.det() != 0:
                shares = curvature.solve(slope_plus * -eta + slope_minus * (eta - 1)).entries()
                if min(shares) >= 0 and sum(shares) <= 1:
                    place = [*shares, ZERO][:3]
                    risks.append(eta * plus(*place) + (1 - eta) * minus(*place))
        return min(risks)

    def stays_above(self, eta, level):
        """Whether no risk is below a level that is at most `least`. Either answer is proved."""
        return not any(
            is_negative_somewhere(eta * piece.plus + (1 - eta) * piece.minus - level, piece)
            for piece in self._unproved
        )

    def _add_edges(self, piece):
        """Gives the losses where an edge meets a curved side."""
        points = []
        for edge in piece.polytope.edges():
            plus, minus, *guards = map(_univariate, _on(sorted(edge), piece.plus, piece.minus, *piece.guards))
            if (key := str((plus, minus, guards))) not in self._arcs:
                self._arcs[key] = plus, minus, guards
                meetings = [u for guard in guards for u in _inner_roots(guard)]
                points += [(plus(u), minus(u)) for u in meetings if all(g(u) >= 0 for g in guards)]
        return points

    def _add_faces(self, piece):
        curvatures = [_expansion(loss, 3)[0].tolist() for loss in (piece.plus, piece.minus)]
        if (rank := fmpq_mat(curvatures[0] + curvatures[1]).rank()) < 2:
            return
        for face in piece.polytope.faces():
            for simplex in face.simplices():
                if 2 <= (dimension := len(simplex) - 1) <= rank:
                    losses = _on(simplex, piece.plus, piece.minus)
                    self._bowls.append((*losses, *(_expansion(loss, dimension) for loss in losses)))


def _on(simplex, *polynomials):
    """In the shares of all corners but the first."""
    first, *others = simplex
    shares = list(zip(RING.gens(), others, strict=False))
    triple = [sum((x * (c[i] - first[i]) for x, c in shares), RING.constant(first[i])) for i in range(3)]
    return [polynomial.compose(*triple) for polynomial in polynomials]


def _univariate(polynomial):
    return fmpq_poly([polynomial[power, 0, 0] for power in range(polynomial.total_degree() + 1)])


def _expansion(quadratic, dimension):
    """Its second derivatives, and its first ones at 0."""
    slopes = [quadratic.derivative(i) for i in range(dimension)]
    curvature = [[slope.derivative(i)(0, 0, 0) for i in range(dimension)] for slope in slopes]
    return fmpq_mat(curvature), fmpq_mat([[slope(0, 0, 0)] for slope in slopes])


def _inner_roots(polynomial):
    """Those in (0, 1). For an irrational one, a rational just below it and one just above."""
    if polynomial.degree() < 1:
        return []
    roots = []
    for factor, _ in [(polynomial, 1)] if polynomial.degree() == 1 else polynomial.factor()[1]:
        if factor.degree() == 1:
            roots.append(fmpq(-factor[0]) / factor[1])
            continue
        with ctx.workprec(2 * ROOT_BITS):
            for root, _ in factor.complex_roots():
                if root.imag == 0 and 0 < root.real < 1:
                    below = (root.real * 2**ROOT_BITS).mid().floor().unique_fmpz()
                    roots += [fmpq(below + step, 2**ROOT_BITS) for step in (0, 1)]
    return [root for root in roots if 0 < root < 1]
