"""The properties that `show` derives, from the values of a continuous formula."""

from itertools import pairwise

from flint import ctx, fmpq

from .formulas import Unclear

_OUTWARDS = [
    fmpq(0),
    *(fmpq(1, 2**n) for n in (40, 20, 10, 6)),
    *(fmpq(n, 16) for n in range(1, 64)),
    *(fmpq(2**n) for n in (*range(2, 12), 20, 40, 80, 160, 320)),
]
_LINE = sorted({sign * u for u in _OUTWARDS for sign in (1, -1)})
# So far out, even t^(1/200) has grown and its reciprocal has settled. Exponentials cancel only nearer in.
_FAR_PAIRS = [(10**500, 10**1000), (1000, 2000)]


def has_property(loss, name):
    """Only `bounded` is decided. Of the others, True means no more than that no sample refutes it."""
    if name == "bounded":
        return trend(loss, 1) == trend(loss, -1) == 0
    with ctx.workprec(1024):
        if name == "convex":
            points = [(u, loss.ball(u)) for u in _LINE]
            falling = [(y - z) / (v - u) for (u, y), (v, z) in pairwise(points)]
        elif name == "non_increasing":
            falling = [loss.ball(u) for u in _LINE]
        elif name == "quasi_concave_even":
            falling = [loss.ball(u) + loss.ball(-u) for u in _OUTWARDS]
        else:
            return all(loss.ball(u).is_finite() for u in _LINE)
        return not any(first < second for first, second in pairwise(falling))


def trend(loss, side):
    """1 or −1 if the loss tends to ∞ or −∞ as t tends to side·∞, and 0 if it settles."""
    with ctx.workprec(16384):
        for near, far in _FAR_PAIRS:
            change = loss.ball(side * far) - loss.ball(side * near)
            if abs(change) > 2:
                return 1 if change > 0 else -1
            if abs(change) < 0.05:
                return 0
    raise Unclear("the loss neither settles nor clearly grows")
