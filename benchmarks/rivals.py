"""The same questions put to z3, to cvc5 and to SymPy alone."""

import sympy as sp
from problems import G, Lambda, W, gamma, s, t

_WORDS = {sp.Add: "+", sp.Mul: "*", sp.Min: "least", sp.Max: "greatest", sp.And: "and"}

# A hypothesis has two coordinates, s and b: their range, and its M̲, f(x) and M̄.
_LINKED = (
    "(and (<= (- t) s t) (<= (- G) b G))",
    "(+ (link (- s gamma)) b)",
    "(+ (link s) b)",
    "(+ (link (+ s gamma)) b)",
)
_FAMILIES = {
    "linear": ("(and (<= (- t) s t) (= b 0))", "(- s gamma)", "s", "(+ s gamma)"),
    "relu": _LINKED,
    "glm": _LINKED,
    # These two cannot be written in real arithmetic, so the solvers are given the lemmas that reduce them.
    "nn": (
        "(and (<= (- t) s t) (= b 0))",
        "(* Lambda W (- s gamma))",
        "(* Lambda W s)",
        "(* Lambda W (+ s gamma))",
    ),
    "all": ("(>= b 0)", "(- s b)", "s", "(+ s b)"),
}

# Definition 2 without ε and δ, which the solvers find far easier: where infima are attained, as in every
# problem here, it says that a hypothesis that is not optimal for the target is not optimal for the surrogate.
_DEFINITION = """
(define-fun member ((t Real) (s Real) (b Real)) Bool {member})
(define-fun risk ((eta Real) (s Real) (b Real)) Real (+ (* eta (phi {left})) (* (- 1 eta) (phi (- {right})))))
(define-fun target ((eta Real) (s Real) (b Real)) Real
  (+ (ite (<= {lower} 0) eta 0) (ite (>= {upper} 0) (- 1 eta) 0)))
(define-fun calibrated () Bool
  (forall ((t Real) (eta Real) (s Real) (b Real) (s1 Real) (b1 Real))
    (=> (and (<= 0 t 1) (<= 0 eta 1) (member t s b) (member t s1 b1) (< (target eta s1 b1) (target eta s b)))
      (exists ((s2 Real) (b2 Real)) (and (member t s2 b2) (< (risk eta s2 b2) (risk eta s b)))))))
"""


def definition_script(problem):
    """It is unsat exactly if the known answer is right: a solver has only to verify it."""

    def written(term):
        return _smtlib(term, problem.values)

    bounds = {"relu": [G >= 0], "glm": [G >= 0], "nn": [Lambda > 0, W > 0]}.get(problem.family, [])
    assumptions = [gamma > 0, gamma < 1, *bounds, *problem.assume]
    free = set().union(*(term.free_symbols for term in (problem.loss, *assumptions))) - {t, *problem.values}
    member, lower, value, upper = _FAMILIES[problem.family]
    left, right = (lower, upper) if problem.sup else (value, value)
    lines = [
        "(set-logic NRA)",
        *(f"(declare-const {symbol} Real)" for symbol in sorted(free, key=str)),
        *(f"(define-fun {symbol} () Real {written(number)})" for symbol, number in problem.values.items()),
        "(define-fun least ((x Real) (y Real)) Real (ite (<= x y) x y))",
        "(define-fun greatest ((x Real) (y Real)) Real (ite (>= x y) x y))",
        f"(define-fun link ((s Real)) Real {written(problem.link or sp.Max(0, s))})",
        f"(define-fun phi ((t Real)) Real {written(problem.loss)})",
        _DEFINITION.format(member=member, lower=lower, upper=upper, left=left, right=right),
        *(f"(assert {written(assumption)})" for assumption in assumptions),
        f"(assert (distinct calibrated {written(problem.answer)}))",
        "(check-sat)",
    ]
    return "\n".join(lines)


def _smtlib(term, values):
    term = values.get(term, term)
    if term.is_Rational:
        size = f"(/ {abs(term.p)} {term.q})"
        return f"(- {size})" if term < 0 else size
    if not term.args:
        return str(term) if term.is_Symbol else str(term).lower()
    if isinstance(term, sp.Piecewise):
        *earlier, (last, _) = term.args
        tests = (f"(ite {_smtlib(test, values)} {_smtlib(value, values)} " for value, test in earlier)
        return "".join(tests) + _smtlib(last, values) + ")" * len(earlier)
    if term.is_Pow:
        assert term.exp == -1
        return f"(/ 1 {_smtlib(term.base, values)})"
    word = term.rel_op if term.is_Relational else _WORDS[term.func]
    return f"({word} {' '.join(_smtlib(part, values) for part in term.args)})"


def ask_z3(script):
    import z3

    return z3.Z3_eval_smtlib2_string(z3.main_ctx().ref(), script).strip()


def ask_cvc5(script):
    import cvc5

    solver = cvc5.Solver(cvc5.TermManager())
    solver.setOption("incremental", "false")
    parser = cvc5.InputParser(solver)
    parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, script, "definition")
    output = ""
    while not (command := parser.nextCommand()).isNull():
        output += command.invoke(solver, parser.getSymbolManager())
    return output.split()[0]


def ask_sympy(problem):
    """SymPy has no quantifiers, so it is given the even-part lemma, which serves the linear family only.

    The loss is calibrated iff the points where its even part is below its minimum on [0, γ] begin at γ.
    """
    u = sp.Symbol("u", real=True)
    loss, radius = problem.loss.xreplace(problem.values), gamma.xreplace(problem.values)
    even = sp.piecewise_fold((loss.xreplace({t: u}) + loss.xreplace({t: -u})).rewrite(sp.Piecewise))
    # Its minimum refuses a Piecewise, so it goes piece by piece.
    pieces = even.as_expr_set_pairs(sp.Interval(0, 1))
    near = [(piece, where & sp.Interval(0, radius)) for piece, where in pieces]
    least = sp.Min(*(_minimum(piece, u, where) for piece, where in near if not where.is_empty))
    below = sp.Union(*(sp.solveset(piece < least, u, sp.Reals) & where for piece, where in pieces))
    return sp.false if below.is_empty else sp.Eq(below.inf, radius)


def _minimum(piece, u, where):
    if where.is_FiniteSet or not piece.has(u):
        return sp.Min(*(piece.subs(u, point) for point in where.boundary))
    return sp.minimum(piece, u, where)  # noqa: TID251
