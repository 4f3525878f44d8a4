"""Random written settings, from parts that are each usual in the literature."""

from dataclasses import replace
from fractions import Fraction

import brute_force as brute
from brute_force.families import AFFINE
from brute_force.written import ADVERSARIAL

from .written_cases import WrittenCase, names_in

FEATURES = ("eta", "norm", "mix", "trades", "extremes", "weights", "flips", "reject", "costs")
WRITTEN_KINDS = tuple(f"written-{name}" for name in (*FEATURES, "combined"))
SHARES = {"linear": 16, "all": 12, "relu": 7, AFFINE: 2, "glm": 2, "nn": 6}
ATTEMPTS = 6
# For each parameter, the values that are drawn and what is assumed of it.
OWN = {
    "rho": ("1/4 1/2 3/4 1 1 3/2", "rho > 0"),
    "p": ("-1/4 0 0 1/8 1/4 1/2", "p >= -1", "p <= 1"),
    "beta": ("1/16 1/8 1/4 1/4 3/8", "beta >= 0", "beta <= 1/2"),
    "alpha": ("1/8 1/4 1/2 5/8 3/4", "alpha >= 0", "alpha <= 1"),
    "R": ("1/8 1/4 1/2 3/4 7/8", "R >= 0", "R <= 1"),
    "lamda": ("1/4 1/2 1 2", "lamda >= 0"),
    "theta": ("1/4 1/2 3/4", "theta >= 0", "theta <= 1"),
    "k": ("1/3 1/2 1 2 3", "k > 0"),
    "c": ("1/4 1/3 1/2 2/3 3/4", "c > 0", "c < 1"),
    "d": ("1/5 1/4 1/3", "d > 0", "d < 1/2"),
    "m": ("3/2 2 3 4", "m > 1"),
    "r": ("1/8 1/4 1/2 1/2 3/4 1", "r >= 0"),
    "mu": ("1/8 1/4 1/2", "mu > 0"),
    "q1": ("1/10 1/8 1/4 1/3", "q1 >= 0", "q1 < 1/2"),
    "q2": ("1/10 1/8 1/4 1/3", "q2 >= 0", "q2 < 1/2"),
}
STANDARD = "Piecewise((1, t < 0), (by_label(0, 1), t <= 0), (0, True))"
SPELLINGS = (ADVERSARIAL, "sup(Piecewise((1, t <= 0), (0, True)))")
NOISE = [
    *[["Abs(eta - 1/2) >= beta"]] * 4,
    ["Abs(eta - 1/2) > beta"],
    ["Abs(2*eta - 1) >= beta", "eta > 0", "eta < 1"],
    ["eta >= 1/2 + beta"],
    ["eta > alpha"],
    ["eta <= alpha"],
    ["eta < 1/2 - beta", "eta > 0"],
    ["eta > 1/2", "eta <= 1/2 + beta"],
    ["(eta < alpha/2) | (eta >= 1/2 + beta)"],
    ["eta*(1 - eta) <= 0"],
    ["eta >= 1"],
    ["Abs(eta - 1/2) >= beta*t"],
    ["Abs(eta - 1/2) > beta*(1 - t)"],
    ["eta >= alpha + t/2"],
]
NORMS = [
    ["t >= R"],
    ["t >= R"],
    ["t > R"],
    ["t <= R"],
    ["t < R"],
    ["t >= gamma + R/2"],
    ["t > R/2", "t <= R"],
]


def written_case(rng, kind):
    """A coin chooses the verdict at the drawn numbers, and problems are drawn until one has it."""
    features = _features(rng, kind.removeprefix("written-"))
    shares = SHARES | ({} if features <= {"eta", "norm"} else {"nn": 0})
    shares |= {"all": 2} if features == {"norm"} else {}  # the norm does not matter there
    [family] = rng.choices(list(shares), shares.values())
    calibrated, attempts = rng.random() < 0.75, 0
    while True:
        case = _case(rng, features, family)
        if case.judge.places.is_empty:
            continue
        attempts += 1
        if attempts == ATTEMPTS or _seems_calibrated(case) == calibrated:
            break
    others = [name for name in case.numbers if name != "gamma"]
    others = [name for name in others if name in case.values or rng.random() < 0.7]
    free = rng.sample(others, min(len(others), rng.choice([0, 1, 1, 1, 1, 2, 2])))
    return replace(case, free=(*free, *(["gamma"] if rng.random() < (0.2 if len(free) > 1 else 0.4) else [])))


def _seems_calibrated(case):
    try:
        return case.find_failure() is None
    except brute.Unclear:
        return False


def _features(rng, name):
    if name == "weights":  # which are seldom calibrated unless costs or a gap in η make up for them
        return {name, *rng.choice([[], ["eta"], ["eta"], ["costs"], ["costs"]])}
    if name != "combined":
        return {name, *(["eta"] if name != "norm" and rng.random() < 0.25 else [])}
    groups = [["eta"], ["norm"], ["mix", "trades", "extremes"], ["weights", "flips"], ["reject", "costs"]]
    return {rng.choice(group) for group in rng.sample(groups, rng.choice([2, 3, 3]))}


def _case(rng, features, family):
    values = {name: Fraction(rng.choice(pool.split())) for name, (pool, *_) in OWN.items()}
    # Calibration often needs an equation, which chance would seldom meet.
    if rng.random() < 0.8:
        values |= {"m": 1 / values["d"] - 1, "k": 1 / values["c"] - 1}
    if rng.random() < 0.5:
        values["q2"] = values["q1"]
    target, is_robust = _target(rng, features, family)
    loss = _loss(rng, features, family, is_robust)
    assume = rng.choice(NOISE) if "eta" in features else []
    assume = assume + (rng.choice(NORMS) if "norm" in features else [])
    used = names_in(loss, target or "", *assume)
    values = {name: x for name, x in values.items() if name in used}
    ranges = [text for name in values for text in OWN[name][1:]]
    return WrittenCase(loss, brute.random_setting(rng, family, False), target, (*ranges, *assume), values)


def _target(rng, features, family):
    """None stands for the default. Also gives whether the target sees the ball."""
    is_robust = family == "nn" or rng.random() < (0.5 if features & {"reject", "costs"} else 0.85)
    if "reject" in features:
        x = "inf(t)" if is_robust else "t"
        first, second = rng.choice([("<", "<="), ("<", "<="), ("<=", "<"), ("<=", "<="), ("<", "<")])
        low = rng.choice(["-r", "-r", "-r", "-r", "-1/4"])
        return f"Piecewise((1, {x} {first} {low}), (d, {x} {second} r), (0, True))", is_robust
    if is_robust:
        plain = [
            *SPELLINGS * 3,
            "Piecewise((1, inf(t) < 0), (0, True))",
            "Piecewise((1, inf(t) <= 1/8), (0, True))",
        ]
    else:
        plain = [STANDARD] * 4 + [f"Piecewise((1, t {order} 0), (0, True))" for order in ("<", "<=")]
    if "costs" in features:
        costs = rng.choice(["by_label(1 - c, c)", "by_label(1 - c, c)", "by_label(1/c - 1, 1)"])
        return f"{costs}*{rng.choice(plain)}", is_robust
    return None if family == "nn" or (is_robust and rng.random() < 0.75) else rng.choice(plain), is_robust


def _loss(rng, features, family, is_robust):
    # A corrected loss subtracts, so on all functions only a bounded one stays bounded below.
    bounded = family == "all" and "flips" in features
    phi = _rejecting(rng, bounded) if "reject" in features else _falling(rng, bounded)
    clean, flipped = phi.format("t"), phi.format("(-t)")
    robust = rng.choice([f"sup({clean})", phi.format("inf(t)")])
    if "mix" in features:
        other = rng.choice([robust, robust, f"sup({_falling(rng, bounded).format('t')})"])
        loss = rng.choice([f"theta*({clean}) + (1 - theta)*({other})", f"{clean} + lamda*({other})"])
    elif "trades" in features:
        loss = f"{clean} + {_agreement(rng, family)}"
    elif "extremes" in features:
        loss = _of_extremes(rng, phi, family)
    elif is_robust and rng.random() < (0.85 if family == "all" else 0.35):
        loss, flipped = robust, rng.choice([f"sup({flipped})", phi.format("(-inf(t))")])
    elif features <= {"eta", "norm"} and rng.random() < 0.3:
        loss = rng.choice([_bumpy(rng).format("t"), f"{clean} + lamda*t**2/4"])
    else:
        loss = clean
    if "flips" in features:
        averaged = f"by_label(1 - q1, 1 - q2)*({loss}) + by_label(q1, q2)*({flipped})"
        corrected = f"by_label(1 - q2, 1 - q1)*({loss}) - by_label(q1, q2)*({flipped})"
        return rng.choice([averaged, corrected, f"({corrected})/(1 - q1 - q2)"])
    if "weights" in features and rng.random() < 0.35:
        return f"by_label({loss}, k*({rng.choice([phi, _falling(rng)]).format(_scaled(rng, is_robust))}))"
    if "weights" in features or ("costs" in features and rng.random() < 0.8):
        return f"{rng.choice(['by_label(k, 1)', 'by_label(k, 1)', 'by_label(1 - c, c)'])}*({loss})"
    return loss


def _scaled(rng, is_robust):
    return f"({rng.choice(['1/2', '2', '1/k'])}*{rng.choice(['t', 'inf(t)']) if is_robust else 't'})"


def _falling(rng, bounded=False):
    """Non-increasing and not negative, with {0} for the margin."""
    u = rng.choice(["{0}/rho", "{0}/rho", "({0} - p)/rho", "({0} - p)", "{0}", "2*{0}"])
    share, knot = rng.choice(["1/4", "1/2", "2"]), rng.choice(["1/4", "1/2", "3/4"])
    ramp, order = f"Min(1, Max(0, 1 - {u}))", rng.choice(["<", "<="])
    levelled = [
        *[ramp] * 5,
        f"Min({rng.choice(['3/2', '2'])}, Max(0, 1 - {u}))",
        f"{ramp} + {share}*Min(1, Max(0, {knot} - {{0}}))",
        f"Piecewise((1, {u} {order} 0), (Max(0, {knot} - {u}), True))",
        f"Piecewise((1, {u} {order} {knot}), (0, True))",
        f"{ramp}**2",
    ]
    convex = [*[f"Max(0, 1 - {u})"] * 4, f"Max(0, 1 - {u}, 1 + {share} - 3*{u})", f"Max(0, 1 - {u})**2"]
    return rng.choice(levelled + ([] if bounded else convex))


def _bumpy(rng):
    slope, knot = rng.choice(["1/4", "1/2", "1", "2"]), rng.choice(["1/4", "1/2", "1"])
    return rng.choice(
        [
            "Abs(1 - {0}/rho)",
            "(1 - {0}/rho)**2",
            "Min(1, Abs(1 - {0}/rho))",
            f"Max(1 - {{0}}/rho, {slope}*({{0}} - {knot}))",
            f"Min(1, Max(0, 1 - {{0}}/rho)) + {slope}*Max(0, {knot} - Abs({{0}} - p))",
            f"Piecewise((1, {{0}} <= 0), (Abs({{0}} - rho), {{0}} < {knot}), ({slope}, True))",
        ]
    )


def _rejecting(rng, bounded):
    ramps = "d*Min(1, Max(0, 1 - ({0} - r)/mu)) + (1 - d)*Min(1, Max(0, 1 - ({0} + r)/mu))"
    steps = f"Piecewise((1, {{0}} {rng.choice(['<', '<='])} -r), (d, {{0}} <= r), (0, True))"
    hinges = ["Max(0, 1 - {0}, 1 - m*{0})", "Max(0, 1 - {0}/rho, 1 - m*{0}/rho)", "Max(0, 1 - {0})**2"]
    return rng.choice([ramps, ramps, ramps, steps, *([] if bounded else [hinges[0], *hinges])])


def _agreement(rng, family):
    """The second term of TRADES."""
    product = "Min(t*inf(t), t*sup(t))"
    # On all functions the other products have their infimum at infinity.
    others = [] if family == "all" else ["t*inf(t)", "inf(t)*sup(t)"]
    x = rng.choice([product] * 4 + others)
    return rng.choice(
        [
            *[f"lamda*Max(0, 1 - {x})"] * 3,
            f"lamda*Max(0, 1 - {x})**2",
            f"lamda*Max(0, {rng.choice(['1/4', '1/2'])} - {x})",
            f"lamda*Min(1, Max(0, 1 - {rng.choice([1, 2, 4])}*{x}))",
            f"lamda*Max(0, -{x})",
            f"Max(0, 1 - {x}/rho)",
        ]
    )


def _of_extremes(rng, phi, family):
    low, middle, high = (f"({phi.format(x)})" for x in ("inf(t)", "t", "sup(t)"))
    losses = [
        f"theta*{low} + (1 - theta)*{high}",
        f"{middle} + lamda*(sup(t) - inf(t))",
        f"{middle} + lamda*(t - inf(t))",
        f"{middle} + lamda*Max(0, {rng.choice(['0', '1/4', 'rho'])} - inf(t))",
        f"{low} + lamda*Max(0, sup(t) - {rng.choice(['1/2', '1', '2'])})",
        f"Max({middle}, lamda*{low})",
        phi.format("(theta*inf(t) + (1 - theta)*sup(t))" if family != "all" else "((inf(t) + t)/2)"),
        f"{low} + lamda*inf({middle})",
    ]
    if family != "all":
        bumpy = _bumpy(rng).format("t")
        losses += [f"sup({bumpy})"] * 3 + [f"inf({bumpy})", f"{middle} + lamda*sup({bumpy})"]
        losses += [f"{low} + lamda*inf({bumpy})", f"{middle} + lamda*Max(0, 1/2 - inf(Abs(t)))"]
    return rng.choice(losses)
