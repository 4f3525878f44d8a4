"""Seeded random problems on coarse grids, so that ties on the boundary of calibration are frequent."""

from dataclasses import replace
from fractions import Fraction
from itertools import accumulate

from .definitions import fails_at
from .families import AFFINE, IDENTITY, PARAMETERS, RELU, Setting
from .norms import find_failure
from .piecewise import Piecewise, Polyline
from .rationals import fraction
from .steps import Step

FAMILIES = tuple(family for family in PARAMETERS if family != "stepped")
ATTEMPTS = 25
SPELLED = {
    "sign(a)": Polyline([(0, -1, 0, 1)]),
    "a + sign(a)": Polyline([(0, -1, 0, 1)], 1, 1),
    "1 + sign(a)/2": Polyline([(0, "1/2", 1, "3/2")]),
    "sign(a) - a": Polyline([(0, -1, 0, 1)], -1, -1),
    "Abs(a) - sign(a)": Polyline([(0, 1, 0, -1)], -1, 1),
    "Max(a, sign(a))": Polyline([(-1, -1), (0, 0, 0, 1), (1, 1)], right_slope=1),
}


def random_link(rng, monotone):
    """A continuous polyline that is not constant: non-decreasing, or else rising and falling."""
    while True:
        knots = sorted(Fraction(n, 4) for n in rng.sample(range(-4, 5), rng.randint(1, 3)))
        choices = [0, Fraction(1, 2), 1, 1, 2] + ([] if monotone else [-1, -1, Fraction(-1, 2)])
        slopes = [rng.choice(choices) for _ in range(len(knots) + 1)]
        if max(slopes) > 0 and (monotone or min(slopes) < 0):
            break
    rises = [slopes[i] * (knots[i] - knots[i - 1]) for i in range(1, len(knots))]
    heights = list(accumulate(rises, initial=0))
    shift = Fraction(rng.randint(-1, 1), 4) - rng.choice(heights)
    return Polyline([(u, y + shift) for u, y in zip(knots, heights, strict=True)], slopes[0], slopes[-1])


def random_problem(rng, family, sup, monotone, jumps=False, pieces=None, fixed_norm=False):
    """(loss, setting), with a loss that is non-increasing or else is not, in `pieces` ≥ 3 pieces (3 to 6).

    A coin chooses the verdict, and problems are drawn until one has it, within a bounded number of
    attempts. No margin-based loss is calibrated on all functions.
    """
    calibrated = rng.random() < 0.5 and (sup or family != "all")
    for _ in range(ATTEMPTS):
        setting = random_setting(rng, family, sup)
        if fixed_norm:
            setting = replace(setting, norm=Fraction(rng.randint(int(8 * setting.gamma), 8), 8))
        loss = _random_loss(rng, setting, monotone, jumps, pieces or rng.randint(3, 6))
        if (find_failure(loss, setting) is None) == calibrated:
            break
    return loss, setting


def random_quadratic_problem(rng, family, sup, monotone, jumps=False, pieces=None):
    """(loss, setting) with a quadratic piece. About half pass at η = ½ and the norms k/4."""
    if sup and not monotone:
        raise ValueError("under a supremum, a loss with quadratic pieces must be non-increasing")
    passes = rng.random() < 0.5
    for _ in range(ATTEMPTS):
        setting = random_setting(rng, family, sup)
        loss = None
        # A monotone loss that is flat between its knots cannot be bent.
        while loss is None or loss.degree < 2:
            polyline = _random_loss(rng, setting, monotone, jumps, pieces or rng.randint(3, 6))
            loss = _bent(rng, polyline, monotone)
        fails = any(fails_at(loss, setting, Fraction(k, 4), "1/2") for k in (4, 3, 2, 1))
        if fails != passes:
            break
    return loss, setting


def random_setting(rng, family, sup):
    ranges = {
        "G": ["0", "1/4", "1/2", "1", "1", "3/2", "3/2", "2", "2"],
        "W": ["1/2", "1", "2"],
        "B": ["0", "1/4", "1/2", "1", "1", "2"],
        "Lambda": ["1/2", "1", "1", "3/2"],
        "k": ["1/4", "1/2", "1/2", "1", "1", "3/2", "2", "3"],
    }
    numbers = {name: rng.choice(ranges[name]) for name in PARAMETERS[family]}
    if family == "stepped":
        while not (step := _random_step(rng)).jumps:
            pass
        numbers |= {"step": step, "B": rng.choice([None, None, None, "1/4", "1/2", "1"])}
    link = random_link(rng, monotone=rng.random() < 0.5) if family == "glm" else None
    return Setting(family, rng.choice(["1/8", "1/4", "1/4", "1/2", "1/2", "3/4"]), sup, link=link, **numbers)


def _random_step(rng):
    """Mostly with a jump, closed on either side or on neither, and perhaps at an end of the range."""
    link = rng.choice([IDENTITY, IDENTITY, IDENTITY, RELU, None, None])
    low, high = rng.choice([(-1, 1), (-1, 1), (-1, 1), (0, 1), (-1, 0), (Fraction(-1, 2), 2)])
    if rng.random() < 0.4:
        spelling = rng.choice(list(SPELLED))
        return Step(SPELLED[spelling], low, high, link, spelling)
    levels = [-1, -1, Fraction(-1, 2), 0, Fraction(1, 2), 1, 1, 2]
    left, right = rng.choice([(-1, 1), rng.sample(levels, 2)])
    value = rng.choice([left, right, left, right, rng.choice(levels)])
    slopes = rng.choice([(0, 0), (0, 0), (1, 1), (0, 1), (-1, 0), (Fraction(1, 2), Fraction(1, 2))])
    height = Polyline([(rng.choice([0, 0, Fraction(1, 2)]), left, value, right)], *slopes)
    return Step(height, low, high, link)


def _random_loss(rng, setting, monotone, jumps, pieces):
    """A slope down from 0 to a foot, which is calibrated for a suitable foot, and then perturbed."""
    grid = 8 if setting.gamma.denominator > 4 or pieces > 6 else 4
    grid *= 1 + pieces // 12
    steepest = {"nn": (setting.Lambda or 1) * (setting.W or 1), AFFINE: setting.W}.get(setting.family, 1)
    # The verdict tends to change where the foot passes one of these.
    landmarks = [steepest * setting.gamma, *([setting.G, setting.G - setting.gamma] if setting.G else [1])]
    landmarks += [setting.k, setting.k * setting.gamma] if setting.k else []
    while True:
        foot = max(1, int(grid * rng.choice(landmarks)) + rng.choice([-1, 0, 0, 1, 1, 2]))
        others = [n for n in range(-grid, foot + grid // 2 + 1) if n not in (0, foot)]
        knots = sorted([0, foot, *rng.sample(others, pieces - 3)])
        drops = [rng.randint(1, 3) if 0 < n <= foot else 0 for n in knots]
        heights = [sum(drops[i + 1 :]) for i in range(len(knots))]
        shift, slopes = 0, [0, 0]
        for _ in range(rng.choice([0, 1, 1, 2, 3])):
            change = rng.random()
            if change < 0.6:
                heights[rng.randrange(len(knots))] += rng.choice([-2, -1, 1, 2])
            elif change < 0.8:
                shift = rng.choice([-2, -1, 1, 2])
            else:
                slopes[rng.randrange(2)] = Fraction(rng.choice([-2, -1, -1, 1]), 2)
        points = [
            [Fraction(n + shift, grid), *[Fraction(y, 2)] * 3] for n, y in zip(knots, heights, strict=True)
        ]
        for point in rng.sample(points, rng.randint(1, 2)) if jumps else []:
            point[rng.choice([1, 3])] += Fraction(rng.choice([-2, -1, 1, 2]), 4)
            point[2] = rng.choice([point[1], point[3], (point[1] + point[3]) / 2, point[2] + Fraction(1, 4)])
        if setting.family == "all":
            slopes = [-abs(slopes[0]), abs(slopes[1])]
        loss = Polyline(points, *slopes)
        if loss.non_increasing == monotone:
            return loss


def _bent(rng, polyline, monotone):
    """Adds c·(u − a)(u − b) on inner pieces [a, b]; |c| ≤ |slope|/(b − a) keeps a piece monotone."""
    knots = [fraction(knot) for knot in polyline.knots]
    pieces = [[fraction(piece[0]), fraction(piece[1]), 0] for piece in polyline.pieces]
    inner = range(1, len(knots))
    surely_bent = rng.choice([i for i in inner if pieces[i][1]] or inner)
    for i in inner:
        if i == surely_bent or rng.random() < 0.5:
            a, b = knots[i - 1], knots[i]
            constant, slope, _ = pieces[i]
            strength = Fraction(rng.choice([-2, -1, 1, 2] + ([] if monotone else [-4, 4])), 2)
            c = strength * (slope or (0 if monotone else 1)) / (b - a)
            pieces[i] = [constant + c * a * b, slope - c * (a + b), c]
    return Piecewise(knots, pieces, polyline.values)
