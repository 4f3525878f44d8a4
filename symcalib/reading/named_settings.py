"""Settings that have a name. As in the catalogue, an entry is a formula and the ranges of its parameters."""

ASSUMPTIONS: dict[str, tuple[str, ...]] = {
    "massart": ("|eta - 1/2| >= beta", "beta >= 0", "beta <= 1/2"),
    "no-noise": ("eta = 0 or eta = 1",),
}

_OF_REJECTING = ("c > 0", "c < 1/2", "r >= 0")
_OF_COSTS = ("c > 0", "c < 1")
TARGETS: dict[str, tuple[str, ...]] = {
    "adversarial": ("1 if inf(t) <= 0, 0 otherwise",),
    "standard": ("1 if t < 0, by_label(0, 1) if t <= 0, 0 otherwise",),
    "reject": ("1 if t < -r, c if t <= r, 0 otherwise", *_OF_REJECTING),
    "adversarial-reject": ("1 if inf(t) < -r, c if inf(t) <= r, 0 otherwise", *_OF_REJECTING),
    "cost-sensitive": ("by_label(1 - c if t < 0 else 0, c if t <= 0 else 0)", *_OF_COSTS),
    "adversarial-cost-sensitive": ("by_label(1 - c, c)*(1 if inf(t) <= 0 else 0)", *_OF_COSTS),
}

# trades(φ) adds this multiple of φ at this margin, the least of f(x)·f(x′) on the ball.
TRADES_WEIGHT = ("lamda", "lamda >= 0")
TRADES_MARGIN = "min(t*inf(t), t*sup(t))"
