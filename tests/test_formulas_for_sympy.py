"""The formulas that a caller gets are SymPy's own, though the term language builds its nodes otherwise."""

import pickle
from collections.abc import Mapping
from dataclasses import is_dataclass
from pathlib import Path

import pytest
import sympy as sp
from sympy.logic.boolalg import to_cnf

import symcalib
from symcalib import terms
from symcalib.api.results import Printable, theirs
from symcalib.tasks.pickling import pickled

LATTICES = (sp.And, sp.Or, sp.Min, sp.Max)
# The manual promises no SymPy formula in these. That of an inequality has our own quantifiers.
INNER = {"steps", "written", "answer", "formula"}
CLAIMS = """
[[claim]]
name = "two bounds"
loss = "rho-margin"
family = "relu"
assume = ["G > 0"]
condition = "rho > gamma"

[[bounds]]
name = "shifted"
family = "relu"
assume = ["G > 0"]
lower = "s"
upper = "s"
"""
MARGIN = "min(1, max(0, 1 - t/rho))"
BUMP = "1 + 2*Piecewise((1, (0 < t) & (t < a)), (0, True)) + exp(min(0, t))"
a, b, t = sp.symbols("a b t")


def formulas_in(value):
    if isinstance(value, sp.Basic):
        yield value
    elif isinstance(value, Mapping | tuple | list):
        for each in value.values() if isinstance(value, Mapping) else value:
            yield from formulas_in(each)
    elif isinstance(value, Printable) or is_dataclass(value):
        for name in dir(value):
            if not name.startswith("_") and name not in INNER:
                yield from formulas_in(getattr(value, name))


def lattices_in(value):
    nodes = (node for formula in formulas_in(value) for node in sp.preorder_traversal(formula))
    return [node for node in nodes if isinstance(node, LATTICES)]


def assert_sympys_own(value):
    nodes = lattices_in(value)
    assert nodes
    for node in nodes:
        assert node.func.make_args(node) == set(node.args)
        assert node == node.func(*node.args, evaluate=False)


def claims(folder, timeout):
    (folder / "claims.toml").write_text(CLAIMS)
    return symcalib.check(folder / "claims.toml", timeout=timeout)


RESULTS = {
    "derive": lambda _, limit: symcalib.derive("rho-margin", "relu", assume="G > 0", timeout=limit),
    "applies": lambda _, limit: symcalib.applies("ramp", timeout=limit),
    "bounds": lambda _, limit: symcalib.bounds("relu", timeout=limit),
    "show": lambda _, limit: symcalib.show(BUMP, timeout=limit),
    "delta": lambda _, limit: symcalib.delta(MARGIN, values={"rho": "1/2", "gamma": "1/5"}, timeout=limit),
    "table": lambda _, limit: symcalib.table(["rho-margin"], ["relu"], timeout=limit),
    "check": claims,
}


@pytest.mark.parametrize("timeout", [60, None])
@pytest.mark.parametrize("name", RESULTS)
def test_the_formulas_of_a_result_are_sympys_own(name, timeout, tmp_path):
    result = RESULTS[name](tmp_path, timeout)
    assert_sympys_own(result)
    assert_sympys_own(pickle.loads(pickle.dumps(result)))


def test_the_formulas_of_the_catalogue_are_sympys_own():
    assert_sympys_own([(x.formula, x.assumptions, x(2 * t)) for x in symcalib.losses.values()])


def test_the_hypotheses_of_a_theorem_are_in_the_callers_symbols():
    rho = sp.Symbol("rho", positive=True)
    theorems = symcalib.applies(sp.Min(1, sp.Max(0, 1 - t / rho))).theorems.values()
    points = [tested.point for theorem in theorems for tested in theorem.hypotheses if tested.point]
    assert points and all(rho in point for point in points)


@pytest.mark.parametrize("outer", [lambda x: 1 + x, lambda x: b * x, lambda x: x**b, sp.exp])
def test_an_extreme_is_rebuilt_below_any_operation(outer):
    sp.core.cache.clear_cache()
    assert_sympys_own(theirs(outer(terms.least(1, a))))


def test_sympys_cache_hands_no_connective_of_ours_to_the_caller():
    typed = sp.And(t > 0, a > t)
    sp.core.cache.clear_cache()
    ours = 2 * terms.cases((1, terms.all_of(*typed.args)), (0, sp.true))
    later = 2 * sp.Piecewise((1, typed), (0, True))
    assert theirs(ours) == later
    assert_sympys_own(later)
    assert sp.integrate(later.subs(a, 3), (t, -1, 5)) == 6


@pytest.mark.parametrize("timeout", [60, None])
def test_a_call_leaves_the_callers_later_expressions_sympys_own(timeout):
    sp.core.cache.clear_cache()
    str(symcalib.derive("max(0, 1 - t)**2", timeout=timeout))
    assert_sympys_own(sp.Max(0, 1 - t) ** 2)


def test_a_copy_of_a_named_formula_equals_it():
    formulas = [symcalib.losses[name].formula for name in ("ramp", "sigmoid", "rho-margin")]
    assert pickle.loads(pickle.dumps(formulas)) == formulas


@pytest.mark.parametrize("connect", [terms.all_of, terms.any_of])
def test_what_sympy_rebuilds_from_a_connective_is_its_own(connect):
    ours = connect(b > 0, a > 0)
    for rebuilt in (ours.subs(b, t), ours.func(*ours.args), type(ours)(*ours.args)):
        assert_sympys_own(rebuilt)
        assert to_cnf(rebuilt) == rebuilt


@pytest.mark.parametrize("term", [terms.all_of(b > 0, a > 0), sp.Or(b > 0, a > 0), terms.greatest(b, a)])
def test_a_pickle_keeps_the_type_and_the_order(term):
    again = pickle.loads(pickled(term))
    assert (type(again), again.args) == (type(term), term.args)


@pytest.mark.parametrize("call", [lambda: symcalib.derive("hinge"), symcalib.bounds, symcalib.paper])
def test_a_call_while_sympy_evaluates_nothing_is_refused_with_the_cause(call):
    with sp.evaluate(False), pytest.raises(symcalib.InputError, match=r"sympy\.evaluate\(False\)"):
        call()


def test_the_source_leaves_sympys_set_of_arguments_alone():
    files = list(Path(symcalib.__file__).parent.rglob("*.py"))
    assert files and not [file for file in files if "_argset" in file.read_text("utf-8")]
