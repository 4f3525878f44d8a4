"""Points without a closed form: the term, its notations, and the answers that need one."""

import math
import pickle
import random
from functools import cache
from itertools import product

import mpmath
import pytest
import sympy as sp
from flint import fmpq
from pdflatex import complaints, manuscript, needs_tex
from sympy import Rational, exp, oo

import symcalib
from symcalib import OnlyZero
from symcalib.crosscheck import check_bounds
from symcalib.crosscheck.evaluation import evaluate
from symcalib.crosscheck.intervals import Interval
from symcalib.kernel.lemma import Ledger, Misapplied
from symcalib.kernel.lemmas.extremes import Window, variation
from symcalib.kernel.lemmas.links import Summit, values_of_a_link
from symcalib.reading.expressions import read_term
from symcalib.reading.problems import read_problem
from symcalib.report.notation import as_latex, as_source, as_text
from symcalib.report.plots.numbers import evaluated
from symcalib.solver.solver import Solver
from symcalib.solver.transcendental.analyst import Analyst
from symcalib.tactics import stages
from symcalib.tactics.engine import Derivation
from symcalib.tactics.rule import answer
from symcalib.tasks import bounds
from symcalib.terms import all_of, between, compare, infimum
from symcalib.terms.branches import defined

u, v, a, b, c, k, s, B, gamma = sp.symbols("u v a b c k s B gamma")
LAMBERT = OnlyZero(exp(u) + k * u, u, -oo, 0)  # −W(1/k), for k > 0
OMEGA = OnlyZero(exp(u) + u, u, -1, 0)
LINKS = {
    "silu(s)": lambda x: x / (1 + math.exp(-x)),
    "-gelu(s)": lambda x: -x * (1 + math.erf(x / math.sqrt(2))) / 2,
    "s*tanh(softplus(s))": lambda x: x * math.tanh(math.log1p(math.exp(x))),
    "s*exp(-s**2) + s/10": lambda x: x * math.exp(-(x**2)) + x / 10,
}
# Its even part falls, rises and falls again before the bias ends.
BUMPY = {
    "loss": "exp(-t) - k*t**2 - 50*Max(0, t - 3)",
    "family": "affine",
    "assume": ["k > 1/2", "k < 1"],
    "values": {"W": 6, "gamma": "1/2", "B": "13/4"},
}


def grid(f, low, high, steps=2000):
    return [f(low + (high - low) * i / steps) for i in range(steps + 1)]


@cache
def bounds_of(link):
    problem, _ = read_problem(0, link)
    return list(bounds.ball_bounds(problem, seed=0))[-1].known


def test_it_evaluates_once_its_parameters_are_numbers():
    assert abs(LAMBERT.subs(k, 3).evalf(50) + sp.LambertW(Rational(1, 3)).evalf(50)) < 1e-48
    assert [(-Rational(1, 2) < LAMBERT).subs(k, x) for x in (1, 2.5)] == [sp.false, sp.true]
    inner = OnlyZero(v**3 - LAMBERT, v, LAMBERT - 1, oo)
    assert float(inner.subs(k, 1)) == pytest.approx(-(float(mpmath.lambertw(1)) ** (1 / 3)))
    assert LAMBERT.subs(u, 5) == OnlyZero(exp(v) + k * v, v, -oo, 0) == pickle.loads(pickle.dumps(LAMBERT))


@pytest.mark.parametrize("point", [LAMBERT.subs(k, -1), OnlyZero(u**3 - u, u, -2, 3), OnlyZero(u, u, 1, -1)])
def test_it_has_no_value_without_exactly_one_zero(point):
    assert point.evalf() == point
    assert not evaluate(point, {}).bounded
    assert not Solver().proves(defined(point), sp.true)
    assert not Solver().proves(compare(point, "<", 10), sp.true)


def test_the_solver_finds_for_which_parameters_it_exists():
    assert Solver().condition(defined(LAMBERT), sp.true) == (k > 0)


def test_the_random_check_encloses_it():
    found = evaluate(LAMBERT, {k: Interval(fmpq(1, 2))})
    assert float(found.low) == pytest.approx(-float(mpmath.lambertw(2)), abs=1e-13) and found.narrow


def test_a_plot_finds_it_at_many_parameters():
    found = evaluated(LAMBERT, {k: [0.01, 1, 50, -1]})
    assert found[:3] == pytest.approx([-float(mpmath.lambertw(1 / x)) for x in (0.01, 1, 50)])
    assert math.isnan(found[3])


def test_a_reader_gets_a_letter_and_its_equation():
    assert as_text(compare(a, ">", OMEGA)) == (
        "a > u₀, where u₀ ≈ −0.567143 is the only zero of u ↦ exp(u) + u in (−1, 0)"
    )
    assert as_text(sp.Symbol("u_0") * LAMBERT).startswith("u₀u₁, where u₁ is the only zero of")
    assert r"\text{ is the only zero of }" in as_latex(LAMBERT)


def test_sympy_and_a_claim_read_the_json_text():
    assert sp.sympify(as_source(OMEGA)) == pytest.approx(-float(mpmath.lambertw(1)))
    assert sp.sympify(as_source(LAMBERT)).subs(k, 2).args == (exp(u) + 2 * u, u, -oo, 0)
    assert sp.sympify(as_source(LAMBERT), {"OnlyZero": OnlyZero}) == LAMBERT
    for point in (OMEGA, LAMBERT, OnlyZero(v - LAMBERT * u, v, OMEGA, oo)):
        assert read_term(as_source(2 * point), "lower", is_claimed=True) == 2 * point


@pytest.mark.parametrize(("function", "inverse"), [(sp.atan, math.tan), (sp.erf, mpmath.erfinv)])
def test_an_inverse_is_written_as_plain_sympy_knows_it(function, inverse):
    point = OnlyZero(k + 2 * function(u), u, -oo, oo)
    assert float(sp.sympify(as_source(point)).subs(k, 1)) == pytest.approx(float(inverse(-0.5)))
    assert float(read_term(as_source(point), "lower", is_claimed=True).subs(k, 1)) == pytest.approx(
        float(inverse(-0.5))
    )
    assert "only zero" not in as_text(point) + as_latex(point)
    assert "only zero" in as_text(OnlyZero(k + u + function(u), u, -oo, oo))


@pytest.mark.parametrize(
    "text",
    [
        "tan(u, 1)",
        "OnlyZero(u, u, 0)",
        "OnlyZero(u, 2*u, -1, 1)",
        "OnlyZero(u, u, -1, u)",
        "OnlyZero(Max(u, 2*u), u, -1, 1)",
        "nsolve(u, u, (-1, 1))",
        "nsolve(u, u, (-1, 1), solver='__import__')",
    ],
)
def test_a_point_that_is_badly_written_is_refused(text):
    with pytest.raises(symcalib.InputError):
        read_term(text, "lower", is_claimed=True)


@pytest.mark.parametrize("loss", [f"Max(0, {as_source(OMEGA)} - t)", OMEGA * sp.Symbol("t")])
def test_a_problem_may_not_name_a_point(loss):
    with pytest.raises(symcalib.InputError):
        read_problem(loss)


@pytest.mark.parametrize("link", LINKS)
def test_the_bounds_of_a_link_are_its_extremes_on_a_grid(link):
    found = bounds_of(link)
    assert found.symbolic.passed and found.random.passed and not found.random.inconclusive
    lower, upper = (sp.sympify(as_source(x), {"gamma": gamma}) for x in (found.lower, found.upper))
    for place, radius in ((-1, 0.9), (-1, 0.1), (-0.6, 0.3), (0.1, 0.7), (0.9, 0.4)):
        seen, point = grid(LINKS[link], place - radius, place + radius), {s: place, gamma: radius}
        for form in (found.lower, lower):
            assert float(form.subs(point)) == pytest.approx(min(seen), abs=1e-5)
        for form in (found.upper, upper):
            assert float(form.subs(point)) == pytest.approx(max(seen), abs=1e-5)


def test_a_misplaced_turn_fails_both_checks():
    found = bounds_of("silu(s)")
    (right,), problem = found.lower.atoms(OnlyZero), found.problem
    wrong = OnlyZero(exp(u) + u + Rational(9, 10), u, -2, -1)
    lower = found.lower.xreplace({right: wrong})
    assert check_bounds(problem.family, gamma, found.assumptions, lower, found.upper, 0).failure
    window = Window(u / (1 + exp(-u)), u, s - gamma, s + gamma, sp.true)
    for point in (wrong, OnlyZero(exp(u) + u + 1, u, 0, 1)):
        with pytest.raises(Misapplied):
            variation.apply(window, Ledger(lambda request: answer(request, Solver())), [point], [-1, 1], True)


def test_the_kernel_asks_that_a_point_in_an_answer_exists():
    def offered(request):
        return compare(LAMBERT, "<", 0) if request.asked == "condition" else answer(request, Solver())

    assert Ledger(offered).ask("", "condition", sp.true, k > 0) == compare(LAMBERT, "<", 0)
    with pytest.raises(Misapplied):
        Ledger(offered).ask("", "condition", sp.true, k > -1)


@pytest.mark.parametrize("f", [a * u**2 - exp(u), a * u**2 - u**5 - u], ids=["exp", "quintic"])
def test_a_local_minimum_is_compared_with_the_end_of_a_range(f):
    dips = compare(infimum(u, between(0, u, B), f), "<", f.subs(u, B))
    condition, rng = Analyst().condition(dips, all_of(a > 0, B > 0), [a, B]), random.Random(0)
    outcomes = []
    for _ in range(30):
        point = {a: Rational(rng.randint(10, 40), 10), B: Rational(rng.randint(1, 60), 20)}
        seen = grid(sp.lambdify(u, f.subs(point), "math"), 0, float(point[B]), 400)
        outcomes.append(min(seen) < seen[-1])
        assert bool(condition.subs(point)) == outcomes[-1], point
    assert condition.has(OnlyZero) and len(set(outcomes)) == 2


def test_no_point_is_named_where_a_trend_will_do():
    near, far = (infimum(u, between(0, u, end), exp(u) + u**2 - a * u) for end in (B, 2 * B))
    assert Analyst().condition(compare(near, ">", far), B > 0, [a, B]) == (a > exp(B) + 2 * B)


@cache
def bumpy():
    return symcalib.derive(**BUMPY, timeout=None)


def test_a_condition_with_a_named_point_agrees_with_a_search():
    def least(scale, end):
        return min(grid(lambda x: 2 * math.cosh(x) - 2 * scale * x**2 - 50 * max(0, x - 3), 0, end))

    # At x = 0 the straddlers have |f| ≤ Wγ = 3, and the others |f| ≤ B.
    expected = {n / 100: least(n / 100, 3) > least(n / 100, 3.25) for n in range(51, 100, 4)}
    assert {x: bool(bumpy().condition.subs(k, x)) for x in expected} == expected
    assert len(set(expected.values())) == 2 and bumpy().condition.has(OnlyZero)


def test_check_reads_the_output_back(tmp_path):
    silu, condition = bounds_of("silu(s)"), bumpy().to_dict()["condition"]
    lower, upper = as_source(silu.lower), as_source(silu.upper)
    stated = f"""[[claim]]
        loss = "{BUMPY["loss"]}"
        family = "affine"
        assume = {BUMPY["assume"]}
        set = {{ W = 6, gamma = "1/2", B = "13/4" }}"""
    tables = [f'{stated}\ncondition = "{condition}"']
    tables += [
        f'[[bounds]]\nfamily = "silu(s)"\nlower = "{x}"\nupper = "{upper}"'
        for x in (lower.replace("(-2, -1)", "(-5, 3)"), lower.replace("1 + exp(u)", "9/10 + exp(u)"))
    ]
    (tmp_path / "claims.toml").write_text("\n".join(tables))
    found = symcalib.check(tmp_path / "claims.toml", timeout=None)
    assert [claim.holds for claim in (*found.claims, *found.bounds)] == [True, True, False]


@needs_tex
def test_the_latex_compiles(tmp_path):
    assert "is the only zero of" in " ".join(bumpy().latex().split())
    assert not complaints(manuscript({"bumpy": bumpy().latex()}), tmp_path)


def test_a_small_bias_on_a_monotone_link_agrees_with_a_search():
    g, condition = math.atan, symcalib.derive("rho-margin", "glm", link="-atan(s)", timeout=None).condition
    for radius, bias in product((0.2, 0.9), (0, 0.05, 0.3, 0.5, 2)):
        # It fails iff a straddler reaches |f(x)| = ρ. At s its bias is at most −g(s − γ).
        shifts = [(g(x), min(bias, -g(x - radius))) for x in grid(float, -1, 1)]
        furthest = max(value + shift for value, shift in shifts if shift >= -bias)
        point = {gamma: radius, sp.Symbol("G"): bias}
        verdicts = [condition.subs(point | {sp.Symbol("rho"): furthest + step}) for step in (-0.003, 0.003)]
        assert verdicts == [sp.false, sp.true], point


def test_a_straddler_that_is_not_the_best_is_refused():
    derivation = Derivation.about(read_problem(0, "glm", link="atan(s)", values={"G": "1/2"})[0])
    derivation.advance(*stages.FAMILY, *stages.SIGNS)
    t, ledger = sp.Symbol("t"), Ledger(lambda request: answer(request, derivation.solver))
    early = (t, -sp.atan(t - gamma), compare(t, "<", gamma / 4))
    for peak in (gamma / 2, gamma / 4):
        summit = Summit(peak, (early, (gamma / 4, sp.atan(3 * gamma / 4), sp.true)))
        with pytest.raises(Misapplied):
            values_of_a_link.apply(derivation.facts, ledger, 1, summit, summit)
