"""What each family reaches at one input.

A hypothesis is (lower, value, upper, need, supply): its least value on the ball, its value at the
input, its greatest value, and the condition need ≤ t·supply under which it exists at norm t.
A family is a union of convex polygons of hypotheses. Where a polygon lacks some of its edges, its
hypotheses have further entries, the clearances, and exist only where those are positive.
"""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

from .piecewise import Polyline
from .polygons import cut_at_ties, halves, without_repeats
from .rationals import ONE, ZERO, fraction, rational
from .steps import Span, Step

LOWER, VALUE, UPPER, NEED, SUPPLY, CLEARANCES = range(6)
AFFINE = "a*s + b"
PARAMETERS = {
    "linear": (),
    "relu": ("G",),
    "glm": ("G",),
    AFFINE: ("W", "B"),
    "nn": ("Lambda", "W"),
    "all": (),
    "stepped": ("k",),
}
IDENTITY = Polyline([(0, 0)], left_slope=1, right_slope=1)
RELU = Polyline([(0, 0)], right_slope=1)


@dataclass(frozen=True)
class Setting:
    """Everything but the loss. `norm=None` stands for the whole unit ball."""

    family: str
    gamma: Fraction
    sup: bool = False
    norm: Fraction | None = None
    link: Polyline | None = None
    G: Fraction | None = None
    W: Fraction | None = None
    B: Fraction | None = None
    Lambda: Fraction | None = None
    step: Step | None = None  # of "stepped", which has a further bias if B is given
    k: Fraction | None = None

    def __post_init__(self):
        for name in ("gamma", "norm", "G", "W", "B", "Lambda", "k"):
            if getattr(self, name) is not None:
                object.__setattr__(self, name, fraction(getattr(self, name)))
        if missing := [name for name in PARAMETERS[self.family] if getattr(self, name) is None]:
            raise ValueError(f"{self.family} needs {', '.join(missing)}")
        if self.family == "glm" and not (self.link and self.link.continuous and self.link.degree <= 1):
            raise ValueError("glm needs a continuous piecewise-linear link")

    def arguments(self):
        """The keyword arguments that state this setting to `symcalib.derive`."""
        values = {name: str(getattr(self, name)) for name in ("gamma", *PARAMETERS[self.family])}
        arguments = {"family": self.family, "sup": self.sup, "values": values}
        if self.family == "glm":
            arguments["link"] = self.link.text("s")
        if self.family == AFFINE:
            arguments["weight"] = ["0 <= a <= W", "-B <= b <= B"]
        if self.family == "stepped":
            arguments |= {"family": self.step.text(), "weight": [f"{self.step.low} <= a <= {self.step.high}"]}
            if self.B is not None:
                arguments["family"] += " + b"
                arguments["weight"].append("-B <= b <= B")
                values["B"] = str(self.B)
        if self.norm is not None:
            arguments["norm"] = str(self.norm)
        return arguments


def ball_bounds(link, s, gamma):
    """The least and greatest value of a continuous polyline on [s − γ, s + γ]."""
    low, high = rational(s) - rational(gamma), rational(s) + rational(gamma)
    heights = [link.at(low), link.at(high), *link.knot_heights(low, high)]
    return fraction(min(heights)), fraction(max(heights))


def hypotheses(loss, setting):
    """The family as polygons. For nn and all, enough of it to give every infimum in Definition 4."""
    gamma = rational(setting.gamma)
    match setting.family:
        case "linear":
            return _linked(IDENTITY, gamma, _up_to(0))
        case "relu":
            return _linked(RELU, gamma, _up_to(setting.G))
        case "glm":
            return _linked(setting.link, gamma, _up_to(setting.G))
        case "nn":
            # Slopes up to ΛW give every value at the input, and the narrowest ranges on the ball.
            return _affine(gamma, Span(ZERO, rational(setting.Lambda * setting.W)), ZERO)
        case "all":
            return _all_functions(loss, setting.sup)
        case "stepped":
            return _stepped(setting.step, gamma, rational(setting.k), rational(setting.B or 0))
    return _affine(gamma, Span(ZERO, rational(setting.W)), rational(setting.B))


def neurons(setting):
    """The networks ±c·max(0, s) with 0 ≤ c ≤ ΛW, whose triples are a cone over those of the steepest."""
    slope, gamma = rational(setting.Lambda * setting.W), rational(setting.gamma)
    return [
        [(ZERO,) * 5, *segment]
        for sign in (1, -1)
        for segment in _linked(Polyline([(0, 0)], right_slope=sign * slope), gamma, _up_to(0))
    ]


def within_norm(polygon, t):
    return halves(polygon, [corner[NEED] - t * corner[SUPPLY] for corner in polygon])[0]


def _up_to(bound):
    return Span(-rational(bound), rational(bound))


def _stepped(step, gamma, k, bias):
    polygons = []
    for low, high, closed in step.spans(k):
        if step.link:
            polygons += _linked(step.link, gamma, Span(low - bias, high + bias, closed))
        else:
            # s has both signs, so only the size of a slope matters.
            polygons += _affine(gamma, Span(*sorted((abs(low), abs(high))), closed), bias)
    return polygons


def _linked(link, gamma, biases):
    """link(s) + b with b in a span."""
    kinks = {knot + shift for knot in link.knots for shift in (-gamma, 0, gamma)}
    polygons = []
    for left, right in pairwise(sorted({-ONE, ZERO, ONE, *(s for s in kinks if -1 < s < 1)})):
        middle = (left + right) / 2
        inner = link.knot_heights(middle - gamma, middle + gamma)
        ends = [(s, link.at(s - gamma), link.at(s + gamma), *sorted(set(inner))) for s in (left, right)]
        for segment in cut_at_ties([ends], range(1, len(ends[0]))):
            first, last = [(min(heights), link.at(s), max(heights), abs(s)) for s, *heights in segment]
            corners = [(first, biases.low), (last, biases.low), (last, biases.high), (first, biases.high)]
            polygons.append(
                [
                    (lo + b, v + b, hi + b, need, ONE, *biases.clearances(b))
                    for (lo, v, hi, need), b in corners
                ]
            )
    return [without_repeats(polygon) for polygon in polygons]


def _affine(gamma, slopes, bias):
    """a·s + b takes the value v at norm t iff |v| − bias ≤ t·a."""
    corners = [(slopes.low, ZERO), (slopes.high, ZERO), *((a, a + bias) for a in (slopes.high, slopes.low))]
    return [
        without_repeats(
            [
                (sign * v - a * gamma, sign * v, sign * v + a * gamma, v - bias, a, *slopes.clearances(a))
                for a, v in corners
            ]
        )
        for sign in (1, -1)
    ]


def _all_functions(loss, sup):
    """The constants, and the straddling functions that take the fewest values."""
    if loss.degree > 1 or loss.pieces[0][1] > 0 or loss.pieces[-1][1] < 0:
        raise ValueError("on all functions the loss must be piecewise linear and bounded below")
    # Neither tail falls outwards, so nothing is gained past the knots.
    far = max(map(abs, loss.knots), default=ZERO) + 1
    constants = [(-far, -far, -far), (far, far, far)]
    if sup:
        straddling = [(ZERO, ZERO, ZERO), (ZERO, ZERO, far), (-far, -far, far), (-far, -far, ZERO)]
    else:
        straddling = [(-far, -far, far), (-far, far, far)]
    return [[(*triple, ZERO, ONE) for triple in polygon] for polygon in (constants, straddling)]
