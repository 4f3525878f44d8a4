"""Every assumption on a SymPy symbol is honoured or refused, and a fixed exponent may be whole."""

import pytest
import sympy as sp

import symcalib
from symcalib.reading.claims import read_claims
from symcalib.reading.problems import read_problem

t, s = sp.symbols("t s", real=True)


def margin_loss(width):
    return sp.Min(1, sp.Max(0, 1 - t / width))


@pytest.mark.parametrize(
    "kind", ["integer", "rational", "even", "odd", "prime", "composite", "irrational", "algebraic"]
)
@pytest.mark.parametrize("ask", [symcalib.derive, symcalib.show, symcalib.delta, symcalib.applies])
def test_a_free_parameter_cannot_be_of_a_kind_that_no_condition_expresses(kind, ask):
    with pytest.raises(symcalib.InputError, match=f"n is declared with {kind}=True"):
        ask(margin_loss(sp.Symbol("n", positive=True, **{kind: True})))


@pytest.mark.parametrize(
    ("declared", "good", "bad"),
    [
        ({"integer": True}, 2, "1/4"),
        ({"integer": False}, "1/4", 2),
        ({"noninteger": True}, "1/4", 2),
        ({"even": True}, 2, 3),
        ({"prime": True}, 3, 4),
        ({"rational": True}, "1/4", "sqrt(2)"),
        ({"nonzero": True}, -1, 0),
        ({"zero": False}, -1, 0),
        ({"positive": False}, 0, 1),
        ({"extended_negative": True}, -1, 0),
    ],
)
def test_a_value_must_be_of_the_declared_kind(declared, good, bad):
    n = sp.Symbol("n", **declared)
    assert read_problem(n - t, values={n: good})[0].loss == sp.S(good) - sp.Symbol("t")
    with pytest.raises(symcalib.InputError, match=r"n is declared with|out of range"):
        read_problem(n - t, values={n: bad})


@pytest.mark.parametrize(
    "declared", [{"imaginary": True}, {"real": False}, {"infinite": True}, {"commutative": False}]
)
def test_a_symbol_that_is_not_real_is_refused(declared):
    with pytest.raises(symcalib.InputError, match="declared not to be real"):
        read_problem(sp.Symbol("n", **declared) - t)


@pytest.mark.parametrize("holds", [True, False])
@pytest.mark.parametrize(
    "fact", ["complex", "finite", "hermitian", "imaginary", "noninteger", "nonzero", "nonnegative", "polar"]
)
def test_every_admitted_value_meets_the_declaration(fact, holds):
    try:
        problem, _ = read_problem(sp.Symbol("n", **{fact: holds}) - t, values={"gamma": "1/2"})
    except symcalib.InputError as error:
        assert "n is declared" in str(error)
    else:
        for number in map(sp.S, ["-1", "0", "2", "1/2", "pi"]):
            is_admitted = bool(problem.assumed.subs(sp.Symbol("n"), number))
            assert is_admitted == (getattr(number, f"is_{fact}") is holds)


@pytest.mark.parametrize("declared", [{"positive": True}, {"integer": True}, {"nonzero": True}])
def test_the_variable_and_the_weights_cannot_be_restricted(declared):
    with pytest.raises(symcalib.InputError, match="whole real line"):
        read_problem(sp.exp(-sp.Symbol("t", **declared)))
    b = sp.Symbol("b", **declared)
    with pytest.raises(symcalib.InputError, match="every value of its range"):
        read_problem("hinge", s + b, weight="-1 <= b <= 1")


def test_a_table_refuses_an_integer_only_where_it_is_free():
    n = sp.Symbol("n", integer=True, positive=True)
    assert "yes" in str(symcalib.table([margin_loss(n)], ["linear"], values={n: 2}))
    with pytest.raises(symcalib.InputError, match="integer=True"):
        symcalib.table([margin_loss(n)], ["linear"])


@pytest.mark.parametrize("fixed", [{"values": {"q": 2}}, {"assume": "q = 2"}])
def test_a_whole_exponent_may_be_fixed(fixed):
    # The squared loss is convex, and no convex loss is calibrated on linear hypotheses.
    assert symcalib.derive("(1 - t)^q", **fixed).condition is sp.false
    assert symcalib.show("(1 - t)^q", **fixed).properties["convex"] is sp.true
    assert "(1 - t)^q  no" in str(symcalib.table(["(1 - t)^q"], ["linear"], **fixed))


def test_a_claim_may_fix_a_whole_exponent(tmp_path):
    path = tmp_path / "claims.toml"
    path.write_text('[[claim]]\nloss = "(1 - t)^q"\nset = { q = 2 }\ncondition = "False"\n')
    assert read_claims(path)[0].problem.loss == (1 - sp.Symbol("t")) ** 2
