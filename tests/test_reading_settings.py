"""Written losses and targets, assumptions on η and the norm, and their names."""

import pytest
import sympy as sp
from click.testing import CliRunner

import symcalib
from symcalib import InputError, by_label, inf, sup
from symcalib.cli import main
from symcalib.model.setting import ADVERSARIAL, EVERY_ETA, MARGIN, STANDARD, SUPREMUM, UNIT_BALL, WRITTEN
from symcalib.reading import named_settings
from symcalib.reading.claims import claims_in
from symcalib.reading.problems import read_problem, solving_for
from symcalib.reading.questions import read_question
from symcalib.reading.tables import for_each_surrogate, read_table

t, eta, beta, gamma, a, b, c, r, lamda = sp.symbols("t eta beta gamma a b c r lamda")
HALF = sp.S.Half
HINGE = sp.Max(0, 1 - t)
ROBUST_HINGE = sp.Max(0, 1 - sp.Min(t * inf(t), t * sup(t)))
MASSART = sp.Abs(eta - HALF) >= beta


def read(loss="hinge", **flags):
    return read_problem(loss, **flags)[0]


def texts(formulas):
    return set(map(str, formulas))


def added(problem):
    return texts(problem.assumptions) - {"gamma > 0", "gamma < 1"}


def ask(name="delta", loss="hinge", keep=None, values=None, assume=None, **flags):
    return read_question(name, loss, "linear", keep=keep, values=values, assume=assume, **flags)[0]


def cells(losses, sup=None, values=None, assume=(), solve_for=None, **shared):
    questions = read_table(losses, ["linear"], None, [], values, list(assume), solve_for, **shared)
    return for_each_surrogate(questions, sup)


@pytest.mark.parametrize(
    ("typed", "loss", "ranges"),
    [
        ("hinge(inf(t))", sp.Max(0, 1 - inf(t)), set()),
        (r"\max\{0, 1 - \inf(t)\}", sp.Max(0, 1 - inf(t)), set()),
        ("phi(z) = hinge(z) + a*Sup(hinge(z))", HINGE + a * sup(HINGE), set()),
        ("by_label(a, 1)*max(0, 1 - y*f(x))", by_label(a, 1) * HINGE, set()),
        ("def loss(t):\n    return by_label(1, 2) * sup(t)", by_label(1, 2) * sup(t), set()),
        (by_label(0.5, a) * inf(t), by_label(HALF, a) * inf(t), set()),
        (sp.Function("sup")(t) + t, sup(t) + t, set()),
        ("truncated_hinge(t, c=by_label(a, b))", sp.Min(by_label(a, b), HINGE), {"a > 0", "b > 0"}),
        ("trades(hinge)", HINGE + lamda * ROBUST_HINGE, {"lamda >= 0"}),
        ("TRADES(hinge(t), lambda=2)", HINGE + 2 * ROBUST_HINGE, set()),
        ("trades(max(0, 1 - t), a)", HINGE + a * ROBUST_HINGE, {"a >= 0"}),
    ],
)
def test_a_written_loss(typed, loss, ranges):
    problem = read(typed)
    assert (str(problem.loss), problem.setting.surrogate, added(problem)) == (str(loss), WRITTEN, ranges)


@pytest.mark.parametrize(
    "typed", ["sup(rho_margin(t))", "SUP(rho-margin)", sup(symcalib.losses["rho-margin"](t))], ids=str
)
def test_the_supremum_of_a_plain_loss_is_the_flag(typed):
    assert read(typed) == read("rho-margin", sup=True)


def test_the_flag_takes_the_supremum_of_a_loss_by_label():
    assert read("by_label(a, 1)*t", sup=True) == read("sup(by_label(a, 1)*t)")
    assert read("by_label(a, 1)*t", sup=True).setting.surrogate == WRITTEN


@pytest.mark.parametrize(("share", "surrogate"), [(0, MARGIN), (1, SUPREMUM), (HALF, WRITTEN)])
def test_values_may_leave_a_plain_surrogate(share, surrogate):
    assert read("(1 - a)*hinge(t) + a*sup(hinge(t))", values={"a": share}).setting.surrogate == surrogate


def test_without_a_bracket_the_words_mean_what_they_did():
    assert read("clamp(1 - t, 0, inf)", p="inf", assume="gamma < inf") == read(p="oo")
    assert texts(read("sup*t + massart*trades", assume="massart > 0").parameters) >= {"sup", "massart"}


@pytest.mark.parametrize(
    ("typed", "target"),
    [
        ("Standard", STANDARD),
        ("1[inf(t) <= 0]", ADVERSARIAL),
        ("sup(Piecewise((1, t <= 0), (0, True)))", ADVERSARIAL),
        ("1 - 1[sup(-2*z) < 0]", ADVERSARIAL),
        (sp.Piecewise((0, inf(t) > 0), (1, True)), ADVERSARIAL),
        ("by_label(1[t < 0], 1[t <= 0])", STANDARD),
        ("1[t <= 0]", None),
        ("1[t < 0]", None),
        ("1[inf(t) < 0]", None),
        ("1[inf(t) <= 1/2]", None),
        ("1[inf(t) + sup(t)/9 <= 0]", None),
        ("2*[inf(t) <= 0]", None),
    ],
)
def test_only_a_built_in_target_is_recognised_as_one(typed, target):
    found = read(target=typed).setting.target
    assert found == target if target else found.name == "written"


@pytest.mark.parametrize(
    ("typed", "written", "ranges"),
    [
        ("reject", "Piecewise((1, t < -r), (c, t <= r), (0, True))", {"c > 0", "c < 1/2", "r >= 0"}),
        ("reject(1/4, a)", "Piecewise((1, t < -a), (1/4, t <= a), (0, True))", {"a >= 0"}),
        (
            "Adversarial_Reject(r=1, c=0.25)",
            "Piecewise((1, inf(t) < -1), (1/4, inf(t) <= 1), (0, True))",
            set(),
        ),
        ("cost-sensitive(1/3)", "by_label(2/3 if t < 0 else 0, 1/3 if t <= 0 else 0)", set()),
        ("adversarial-cost-sensitive", "by_label(1 - c, c)*[inf(t) <= 0]", {"c > 0", "c < 1"}),
    ],
)
def test_a_named_target(typed, written, ranges):
    problem = read(target=typed)
    assert (problem.setting.target, added(problem)) == (read(target=written).setting.target, ranges)


def test_the_parameters_of_the_setting_are_the_problems():
    problem = read(target="reject", assume=["beta < c", "massart"], values={"r": "1/5"})
    assert problem.parameters == [beta, c, gamma]
    assert solving_for(problem, "beta").solve_for == beta
    assert problem.setting.target == read(target="reject(r=1/5)").setting.target
    assert read(target="1[inf(t) <= r]", values={"r": 0}).setting.target == ADVERSARIAL


def test_the_callers_symbols_come_back_with_their_signs():
    own_c, own_r, own_eta = sp.symbols("c r eta", positive=True)
    z = sp.Symbol("z", real=True)
    target = sp.Piecewise((own_c, inf(z) <= 0), (0, True))
    problem, own = read_problem(sup(sp.Max(0, 1 - z)), target=target, assume=[own_eta <= own_r])
    assert added(problem) == {"c > 0", "r > 0"}
    assert texts(problem.setting.restrictions) == {"eta <= r", "eta > 0"}
    assert own.restore(c + r) == own_c + own_r


@pytest.mark.parametrize(
    "assume",
    [
        ["beta >= 0", "beta <= 1/2", "Abs(eta - 1/2) >= beta"],
        ["|η − ½| ≥ β", "β in [0, ½]"],
        [MASSART, beta >= 0, beta <= HALF],
        "Massart",
    ],
)
def test_massart_noise(assume):
    problem = read("huberised_hinge(t, 1) + delta", assume=assume)
    assert texts(problem.setting.etas.args) == texts([eta >= 0, eta <= 1, MASSART])
    assert (problem.setting.norms, added(problem)) == (UNIT_BALL, {"beta >= 0", "beta <= 1/2"})


def test_named_assumptions_take_values_and_join_others():
    assert read(assume="massart(1/10)").setting == read(assume="massart", values={"beta": 0.1}).setting
    assert texts(read(assume="no_noise and t > gamma").setting.restrictions) == texts(
        [sp.Eq(eta, 0) | sp.Eq(eta, 1), t > gamma]
    )


def test_where_an_assumption_on_the_norm_goes():
    in_ball = read(assume=["t >= r", "eta <= t"]).setting
    assert texts(in_ball.norms.args) == texts([t >= 0, t <= 1, t >= r])
    assert texts(in_ball.etas.args) == texts([eta >= 0, eta <= 1, eta <= t])
    on_sphere = read(assume="t >= r", norm="1/2").setting
    assert (on_sphere.norm, texts(on_sphere.etas.args)) == (HALF, texts([eta >= 0, eta <= 1, t >= r]))
    assert read(assume=["0 <= t <= 1", "eta <= 1"]) == read()


def test_the_bias_gives_way_to_a_parameter_of_the_setting():
    problem = read(family="relu", assume="massart(b)")
    assert b in problem.parameters and problem.family.weights[0].symbol != b


@pytest.mark.parametrize(
    ("flags", "notice"),
    [
        ({"loss": "ramp", "assume": "massart"}, "massart shares the parameter beta"),
        ({"loss": "truncated-hinge", "target": "reject"}, "share the parameter c"),
        ({"loss": "trades(mixed-hinge)"}, "share the parameter lamda"),
        ({"assume": "|x| > gamma"}, "the norm of the input is t"),
    ],
)
def test_a_likely_confusion_gets_a_notice(flags, notice, caplog):
    read(**flags)
    assert [notice in each for each in caplog.messages] == [True]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ({"loss": "sup(hinge(inf(t)))"}, "another inf or sup inside"),
        ({"loss": sup(t + inf(t))}, "another inf or sup inside"),
        ({"loss": "sup(hinge(t))", "sup": True}, "--sup cannot be combined"),
        ({"loss": "trades(hinge)", "sup": True}, "--sup cannot be combined"),
        ({"loss": "inf(t, 0)"}, "inf takes one argument"),
        ({"loss": "by_label(t)"}, "by_label takes two arguments"),
        ({"loss": r"1 - \inf t"}, "with brackets"),
        ({"loss": "t/by_label(0, 1)"}, r"for y = \+1"),
        ({"loss": "max(0, 1 - y*inf(f(x)))"}, "only as the product"),
        ({"loss": "eta*sup(t)"}, "eta is a reserved name"),
        ({"loss": "trades"}, r"trades\(logistic\)"),
        ({"loss": "trades(1 - z)"}, "a loss of the margin t"),
        ({"loss": "trades(hinge, -1)"}, "lamda = -1 is out of range"),
        ({"family": "sup(s)"}, "only in a loss or a target"),
        ({"family": "glm", "link": "by_label(1, 2)*s"}, "only in a loss or a target"),
        ({"assume": "inf(t) > 0"}, "only in a loss or a target"),
        ({"values": {"gamma": by_label(HALF, a)}}, "only in a loss or a target"),
        ({"target": "hinge(t)"}, "finitely many values"),
        ({"target": "1/2"}, "does not depend on the margin"),
        ({"target": "standrad"}, "did you mean standard"),
        ({"target": "rejct(c=1/4)"}, "did you mean reject"),
        ({"target": "reject(c=1/2)"}, "c = 1/2 is out of range"),
        ({"target": "reject", "values": {"c": 1}}, "c = 1 is out of range"),
        ({"target": "reject(1/4, 1, 2)"}, "do not fit reject"),
        ({"target": "1[t <= eta]"}, "eta is a reserved name"),
        ({"target": "1[t <= s]", "family": "all"}, "s is a reserved name"),
        ({"target": "1[t <= epsilon]"}, "epsilon is a reserved name"),
        ({"assume": "masart"}, "did you mean massart"),
        ({"assume": "massart(t)"}, "an expression in parameters"),
        ({"assume": "t >= gama"}, "did you mean gamma"),
        ({"assume": "t >= Gamma"}, "did you mean gamma"),
        ({"assume": "T >= 1/2"}, "the norm of the input is t"),
        ({"assume": "|eta - 1/2| > 1/2"}, "allow no eta"),
        ({"assume": ["t > 1/2", "t <= r"], "values": {"r": "1/2"}}, "allow no norm"),
        ({"assume": "t > 1/2", "norm": "1/2"}, "allow no norm t with --norm 1/2"),
    ],
)
def test_what_is_refused(flags, cause):
    with pytest.raises(InputError, match=cause):
        read(**flags)


@pytest.mark.parametrize(
    "call",
    [
        lambda: symcalib.show("sup(hinge(t))"),
        lambda: symcalib.show("hinge", assume="massart"),
        lambda: symcalib.bounds(assume="t >= 1/2"),
        lambda: symcalib.applies("trades(hinge)"),
        lambda: symcalib.applies("hinge", target="reject"),
    ],
)
def test_commands_that_need_a_plain_setting_say_so(call):
    with pytest.raises(InputError, match=r"^(show|bounds|applies) (needs|takes) "):
        call()


def test_a_question_keeps_an_assumption_on_what_is_symbolic_to_itself():
    question = ask(keep="eta", assume="eta > gamma")
    assert question.problem == read() and "eta > gamma" in texts(question.restrictions)


@pytest.mark.parametrize("assume", ["massart", [MASSART], "massart, epsilon < beta"], ids=str)
def test_an_infimum_keeps_to_the_setting(assume):
    question = ask("psi", assume=assume)
    assert texts(question.problem.setting.restrictions) == {str(MASSART)}
    assert not any(each.has(eta) for each in question.restrictions)


def test_a_new_parameter_of_a_question_goes_to_both():
    kept, fixed = ask(keep="eta", assume="massart"), ask(values={"eta": "3/4"}, assume="massart")
    assert kept.problem == fixed.problem == read(assume="massart")
    assert str(MASSART) in texts(kept.restrictions) and "1/4 >= beta" in texts(fixed.restrictions)
    assert ask(norm=1, assume="t >= r", values={"r": HALF}).problem.setting.etas != EVERY_ETA


def test_epsilon_cannot_be_tied_to_what_the_infimum_is_over():
    with pytest.raises(InputError, match="over which the infimum is taken"):
        ask(assume="epsilon < eta")


def test_every_cell_of_a_table_gets_the_setting():
    flags = {"assume": ["beta > 0", "massart", "t >= 1/2"], "values": {"r": 1}, "target": "reject"}
    for cell in cells(["hinge", "ramp"], sup=False, solve_for="beta", **flags):
        alone = read(cell.loss, **flags)
        assert (cell.problem.setting, added(cell.problem)) == (alone.setting, added(alone))
        assert cell.problem.solve_for == beta


def test_a_table_leaves_a_written_surrogate_as_it_is():
    found = cells(["hinge", "by_label(1, 2)*t", "trades(hinge)"])
    assert [cell.sup for cell in found] == [False, True] * 3
    assert [None if cell.refusal else cell.problem for cell in found] == [
        read(),
        read(sup=True),
        read("by_label(1, 2)*t"),
        read("sup(by_label(1, 2)*t)"),
        None,
        read("trades(hinge)"),
    ]
    assert [cell.problem for cell in cells(["trades(hinge)"])] == [read("trades(hinge)")]
    with pytest.raises(InputError, match="--sup cannot be combined"):
        cells(["trades(hinge)"], sup=True)


def test_a_claim_states_a_setting():
    text = '[[claim]]\nloss = "trades(hinge)"\ntarget = "reject"\nassume = "massart"\ncondition = "{}"'
    (claim,) = claims_in(text.format("lamda*c > beta"), "file")
    assert claim.problem == read("trades(hinge)", target="reject", assume="massart")
    with pytest.raises(InputError, match="only in a loss or a target"):
        claims_in(text.format("by_label(c, r) > 0"), "file")


def test_the_help_has_every_name():
    shown = "".join(CliRunner().invoke(main, ["derive", "--help"]).stdout.split())
    assert all(name in shown for name in (*named_settings.ASSUMPTIONS, *named_settings.TARGETS))
