"""Piecewise linear losses on the linear family, against brute force over angles."""

import math
from fractions import Fraction as F
from random import Random

import numpy as np
import pytest
import sympy as sp
from flint import fmpq
from mpmath import mp

import symcalib
from symcalib.audit.surds import Surd

# Each with its kinks, which the points below meet together and at the very top of their margins.
LOSSES = {
    "hinge": (lambda m: max(0, 1 - m), [1]),
    "min(1, max(0, 1 - 5*t/3))": (lambda m: min(1, max(0, 1 - 5 * m / 3)), [0, F(3, 5)]),
    "zero-one": (lambda m: int(m <= 0), [0]),
    "abs(t - 1/5)": (lambda m: abs(m - F(1, 5)), [F(1, 5)]),
    "Piecewise((1, t < 1), (0, True))": (lambda m: int(m < 1), [1]),
    "Piecewise((1, t <= 3/5), (t, True))": (lambda m: 1 if m <= F(3, 5) else m, [F(3, 5)]),
    "Piecewise((0, t <= -1), (2, t < 0), (0, t <= 0), (1, True))": (
        lambda m: 0 if m <= -1 or m == 0 else 2 if m < 0 else 1,
        [-1, 0],
    ),
}
TENTHS = [
    (10, 0),
    (0, 10),
    (-10, 0),
    (0, 0),
    (6, 8),
    (8, -6),
    (-6, 8),
    (5, 0),
    (0, -5),
    (3, 4),
    (5, 5),
    (2, 6),
]
CLOSE = 1e-9


def by_definition(loss, sup, gamma, points, angle):
    """The adversarial and the surrogate risk. Rounding puts a margin on the kink that it is meant to meet."""
    (phi, kinks), tiny = LOSSES[loss], F(1, 10**45)
    w1, w2 = (F(int(each * 10**55), 10**55) for each in mp.cos_sin(angle))
    errors = costs = 0
    for x1, x2, y, mass in points:
        m = round(y * (x1 * w1 + x2 * w2), 40)
        ball = [m - gamma, m + gamma, *(k + e for k in kinks for e in (-tiny, 0, tiny))] if sup else [m]
        errors += mass * (m <= gamma)
        costs += mass * max(phi(z) for z in ball if abs(z - m) <= gamma)
    total = sum(point[3] for point in points)
    return F(errors, total), mp.mpf(1) * costs / total


def telling_angles(loss, sup, gamma, points):
    """Each place where a cost may break, both its sides, and the lowest point of each sinusoid between."""
    _, kinks = LOSSES[loss]
    levels = {gamma, *(k + side * gamma * sup for k in kinks for side in (1, -1)), *kinks}
    breaks = {i * mp.pi / 2 for i in range(4)}
    for x1, x2, y, _ in points:
        for level in (level for level in levels if level**2 <= x1**2 + x2**2 > 0):
            centre = mp.atan2(mp.mpf(1) * y * x2, mp.mpf(1) * y * x1)
            opening = mp.atan2(mp.sqrt(mp.mpf(1) * (x1**2 + x2**2 - level**2)), mp.mpf(1) * level)
            breaks |= {(centre + side * opening) % (2 * mp.pi) for side in (1, -1)}
    starts = sorted(breaks)
    for start, stop in zip(starts, [*starts[1:], 2 * mp.pi], strict=True):
        yield from (start - 1e-12, start, start + 1e-12)
        if (step := (stop - start) / 4) > 1e-20:
            middle = start + 2 * step
            a, b, c = (by_definition(loss, sup, gamma, points, middle + i * step)[1] for i in (-1, 0, 1))
            yield middle + mp.atan2((a - c) / mp.sin(step), (a + c - 2 * b) / (1 - mp.cos(step)))


def agrees_with_brute_force(loss, sup, seed):
    random = Random(f"{loss} {sup} {seed}")
    gamma, w = F(random.choice([2, 5, 6, 8]), 10), random.choice([(1, 0), (0, -2), (3, 4), (-1, 1)])
    points = [
        (F(x1, 10), F(x2, 10), random.choice([1, 1, -1]), random.randint(1, 2))
        for x1, x2 in random.choices(TENTHS, k=random.randint(1, 4))
    ]
    found = symcalib.risks(loss, points, w=w, sup=sup, values={"gamma": gamma}, timeout=None)
    problem = loss, sup, gamma, points
    risks = [by_definition(*problem, angle) for angle in telling_angles(*problem)]
    least = min(error for error, _ in risks)
    good, bad = (min((c for e, c in risks if (e == least) is x), default=mp.inf) for x in (True, False))
    assert found.consistent is (bad > good + CLOSE)
    for ours, theirs in (
        (found.minimal, (least, min(good, bad))),
        (found.hypothesis, by_definition(*problem, mp.atan2(w[1], w[0]))),
    ):
        assert all(each.lower == each.upper for each in ours.values())
        assert ours["adversarial"].lower == theirs[0]
        assert float(ours["surrogate"].lower) == pytest.approx(float(theirs[1]), abs=CLOSE)
    if not found.consistent:
        w1, w2 = (sp.sympify(each) for each in found.to_dict()["witness"])
        angle = mp.atan2(w2.n(60), w1.n(60))
        near = [by_definition(*problem, angle + step) for step in (-1e-12, 0, 1e-12)]
        assert sp.expand(w1**2 + w2**2) == 1 and any(e > least and c < bad + CLOSE for e, c in near)


@pytest.mark.parametrize("sup", [False, True])
@pytest.mark.parametrize("loss", LOSSES)
def test_ties_jumps_and_tangents_agree_with_brute_force(loss, sup):
    with mp.workdps(60):
        for seed in range(5):
            agrees_with_brute_force(loss, sup, seed)


@pytest.mark.parametrize("sup", [False, True])
def test_a_noisy_array_agrees_with_a_grid(sup):
    random = np.random.default_rng(1)
    x = random.uniform(-0.7, 0.7, (600, 2))
    y = np.sign(x @ [2, 1]) * random.choice([1, -1], 600, p=[0.8, 0.2])
    values = {"gamma": 0.1, "rho": 0.3}
    found = symcalib.risks("rho-margin", np.column_stack([x, y]), sup=sup, values=values, timeout=None)
    z = x * y[:, None]
    opening = np.arccos(np.minimum(1, 0.1 / np.hypot(*z.T)))
    edges = [np.arctan2(z[:, 1], z[:, 0]) + a * opening + b for a in (1, -1) for b in (1e-10, -1e-10)]
    angles = np.concatenate([*edges, np.linspace(0, 2 * np.pi, 6000)])
    margins = z @ [np.cos(angles), np.sin(angles)]
    errors, costs = (margins <= 0.1).sum(axis=0), np.clip(1 - (margins - 0.1 * sup) / 0.3, 0, 1).mean(axis=0)
    assert found.minimal["adversarial"].lower == sp.Rational(errors.min(), 600)
    assert -1e-12 <= costs.min() - float(found.minimal["surrogate"].lower) < 1e-5
    assert found.consistent == (errors[costs.argmin()] == errors.min())
    text = str(found)
    assert "Points: 600" in text and len(text) < 1200 and f"Surrogate: {str(costs.min())[:6]}" in text


@pytest.mark.parametrize(("shift", "least"), [(-1, 0), (0, F(1, 2)), (1, F(1, 2))])
def test_a_gap_far_below_the_working_precision_is_seen(shift, least):
    # Both margins exceed γ for some w just if γ < 3/5, and then near w = (1, 0), the hinge's minimiser.
    values = {"gamma": F(3, 5) + F(shift, 10**90)}
    found = symcalib.risks("hinge", ["0.6, 0.5, 1", "0.6, -0.5, 1"], values=values, timeout=None)
    assert found.minimal["adversarial"].lower == least and found.consistent is (shift < 0)


@pytest.mark.parametrize(("shift", "consistent"), [(1, True), (0, False), (-1, False)])
def test_a_lead_far_below_the_working_precision_decides(shift, consistent):
    # At (1, 0) the first point is right, at cost 1 − 1/2 of its mass. At (−1, 0) the lighter one costs 0.
    points = [(F(1, 2), 0, 1, 2 + F(shift, 10**90)), (-1, 0, 1, 1)]
    found = symcalib.risks("min(1, 1 - t)", points, values={"gamma": 0.1}, timeout=None)
    assert found.consistent is consistent


@pytest.mark.parametrize("side", [1, -1])
def test_of_two_minima_that_nearly_tie_the_lower_is_given(side):
    longer = F(1, 2) + F(1, 10**90)
    points = [(side * longer, 0, 1), (-side * F(1, 2), 0, 1)]
    found = symcalib.risks("min(1, 1 - t)", points, values={"gamma": 0.1}, timeout=None)
    assert found.minimal["surrogate"].lower == 1 - longer / 2


def test_a_witness_on_a_level_arc_lies_inside_it():
    found = symcalib.risks("zero-one", [(0, 1, 1)], values={"gamma": 0.001}, timeout=None)
    w1, w2 = map(F, found.to_dict()["witness"])
    assert w1**2 + w2**2 == 1 and 0 < w2 <= F(1, 1000)


def test_a_risk_too_long_to_write_is_enclosed():
    slopes = [F(1, 1000 + i) for i in range(400)]
    points = [((1 - u**2) / (1 + u**2), 2 * u / (1 + u**2), 1) for u in slopes]
    found = symcalib.risks("hinge", points, w=(0, 1), values={"gamma": 0.1}, timeout=None)
    risk = found.hypothesis["surrogate"]
    assert risk.lower < 1 - sum(x2 for _, x2, _ in points) / 400 < risk.upper <= risk.lower + F(1, 10**5)
    assert found.consistent and found.to_dict()["reason"] is None


def test_the_floor_of_a_surd_is_exact():
    random = Random(0)
    for _ in range(300):
        p, q, root = (F(random.randint(-9, 9), random.randint(1, 4)) for _ in range(3))
        for d, value in ((root**2, p + q * abs(root)), (F(2), p + q * F(math.sqrt(2)))):
            surd = Surd(*(fmpq(x.numerator, x.denominator) for x in (p, q, d)))
            assert surd.floor(3) == math.floor(8 * value)


@pytest.mark.parametrize(
    ("arguments", "limit"),
    [
        ({"family": "affine", "values": {"gamma": 0.1, "W": 1, "B": 1}}, "affine family suits at most"),
        ({"loss": "squared"}, "thousands need a piecewise linear"),
    ],
)
def test_too_many_points_end_at_the_time_limit_and_name_their_own(arguments, limit):
    points = np.column_stack([np.random.default_rng(0).uniform(-0.7, 0.7, (1000, 2)), [1, -1] * 500])
    found = symcalib.risks(
        **{"loss": "hinge", "values": {"gamma": 0.1}} | arguments, points=points, timeout=1
    )
    assert found.consistent is None and found.reason.startswith("out of time")
    # On a busy machine the time may be out before the loss has been checked.
    assert limit in found.reason or "minimising" not in found.reason
