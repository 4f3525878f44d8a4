"""Pictures show what was derived, in the format asked for, and never replace a file unasked."""

import sys
import time
from dataclasses import replace

import matplotlib
import numpy as np
import pytest
import sympy as sp
from click.testing import CliRunner
from known import derived, known_claim, known_claims

import symcalib
from symcalib.api.drawing import SharedLimit
from symcalib.cli import main
from symcalib.report.plots.hypotheses import grid

RHO_MARGIN = "min(1, max(0, 1 - t/rho))"
CLOSED, OPEN = "boundary, calibrated", "boundary, excluded"

t, eta, rho, gamma = sp.symbols("t eta rho gamma")


def result_of(name, **changes):
    result = derived(known_claim(name))
    return replace(result, _answer=replace(result._answer, **changes))


def points(figure, label):
    lines = [line.get_xydata() for line in figure.axes[0].lines if line.get_label() == label]
    return np.concatenate([*lines, np.empty((0, 2))]).T


def shaded(figure):
    return [(span.get_x(), span.get_x() + span.get_width()) for span in figure.axes[0].patches]


def legend(figure):
    return [text.get_text() for text in figure.legends[0].get_texts()]


def run(*arguments):
    return CliRunner().invoke(main, ["plot", *map(str, arguments)])


def test_the_loss_is_drawn_with_its_even_part():
    figure = symcalib.plot("max(0, c - t)", values={"c": 1, "gamma": "1/5"}, axes="t=-3:2")
    x, y = points(figure, "φ(t)")
    assert (x[0], x[-1]) == (-3, 2)
    assert y == pytest.approx(np.maximum(0, 1 - x))
    assert points(figure, "even part φ(t) + φ(−t)")[1] == pytest.approx(np.maximum(2, 1 + abs(x)))
    assert shaded(figure) == [pytest.approx((-0.2, 0.2))]


def test_a_free_parameter_gets_an_admissible_value_that_the_title_states():
    assert symcalib.plot(RHO_MARGIN, assume="2*rho > 5").axes[0].get_title().endswith("\nρ = 3")


@pytest.mark.parametrize(("relation", "value"), [("<=", 1), ("<", 0)])
def test_a_jump_has_a_full_dot_at_its_value(relation, value):
    lines = symcalib.plot(f"Piecewise((1, t {relation} 1/2), (0, True))").axes[0].lines
    dots = [line for line in lines if line.get_marker() == "o" and line.get_color() == lines[0].get_color()]
    found = {tuple(place): dot.get_markerfacecolor() != "white" for dot in dots for place in dot.get_xydata()}
    assert found == {(0.5, value): True, (0.5, 1 - value): False}


@pytest.mark.parametrize(
    ("probability", "bad"), [("1/2", (-0.25, 0.25)), ("3/4", (-1, 0.25)), (0, (-0.25, 1))]
)
def test_the_shaded_set_is_that_of_lemma_26(probability, bad):
    values = {"gamma": "1/4", "rho": "1/2", "eta": probability}
    figure = result_of("rho-margin, linear").plot(kind="risk", values=values)
    assert shaded(figure) == [pytest.approx(bad, abs=1e-3)]
    assert "witness" not in legend(figure)


def test_the_supremum_based_risk_is_taken_at_the_worst_margins():
    figure = result_of("sup rho-margin, linear").plot(kind="risk", values={"gamma": "1/4", "rho": 1})
    x, y = points(figure, "all hypotheses")
    assert y == pytest.approx((np.clip(1.25 - x, 0, 1) + np.clip(1.25 + x, 0, 1)) / 2)


def test_a_supremum_inside_the_ball_counts():
    answer = result_of("sup rho-margin, linear")._answer
    peak = replace(answer, problem=replace(answer.problem, loss=-sp.Abs(t)))
    found = grid(peak, {gamma: sp.S.Half, t: sp.S.One, eta: sp.S.One}, reach=4)
    assert found.risk == pytest.approx(-np.maximum(0, abs(found.value) - 0.5), abs=0.01)


def test_the_witness_is_marked_where_the_answer_puts_it():
    result = result_of("shifted hinge, linear")
    mark = points(result.plot(kind="risk"), "witness").ravel()
    assert mark == pytest.approx([float(result.witness.value), float(result.witness.risk)])


def test_a_witness_at_infinity_is_an_arrow_at_the_edge():
    witness = result_of("sup hinge, all functions").witness
    figure = result_of("sup hinge, all functions", witness=replace(witness, value=-sp.oo)).plot(kind="risk")
    assert points(figure, "witness: f(x) → −∞")[0] == points(figure, "all hypotheses")[0].min()


def test_the_drawn_bad_hypotheses_reach_the_risk_of_every_known_witness():
    answers = {claim["name"]: derived(claim)._answer for claim in known_claims()}
    for name, answer in answers.items():
        if (witness := answer.witness) and witness.value.is_finite and not witness.sequence:
            values = {**witness.parameters, t: witness.t, eta: witness.eta}
            found = grid(answer, values, reach=max(4, 1.5 * abs(float(witness.value))))
            least = (found.risk.min(), found.risk[found.bad].min())
            assert least == pytest.approx((float(witness.risk),) * 2, abs=0.02), name


def test_an_open_boundary_is_told_from_a_closed_one():
    result = result_of("rho-margin, ReLU with any bias")  # γ < ρ ≤ G
    figure = result.plot(kind="region", values={"G": "3/4"})
    assert (figure.axes[0].get_xlabel(), figure.axes[0].get_ylabel()) == ("γ", "ρ")
    x, y = points(figure, CLOSED)
    assert y == pytest.approx(0.75)
    assert (x.min(), x.max()) == pytest.approx((0, 0.75), abs=0.01)
    x, y = points(figure, OPEN)
    assert np.isclose(x, y).sum() > 100
    assert (np.isclose(x, y) | np.isclose(x, 0)).all()
    assert {line.get_label(): line.get_linestyle() for line in figure.axes[0].lines} == {
        CLOSED: "-",
        OPEN: "--",
    }


def test_the_region_is_filled_on_the_calibrated_side():
    figure = result_of("rho-margin, linear").plot(kind="region", axes=["rho=0:1", "gamma=0:1"])
    image, (filled, *_) = figure.axes[0].images[0], figure.legends[0].get_patches()
    colours = image.to_rgba(image.get_array())  # rows are γ, columns are ρ
    assert legend(figure)[0] == "calibrated"
    assert tuple(colours[100, 600]) == filled.get_facecolor() != tuple(colours[600, 100])


@pytest.mark.parametrize(
    ("condition", "label"),
    [(sp.Eq(rho, gamma), CLOSED), ((rho - gamma) ** 2 > 0, OPEN), (sp.exp(rho) >= sp.exp(gamma), CLOSED)],
)
def test_a_boundary_without_area_or_without_a_polynomial_is_drawn(condition, label):
    x, y = points(result_of("rho-margin, linear", condition=condition).plot(kind="region"), label)
    assert np.isclose(x, y).sum() > 100


def test_what_is_undecided_is_not_drawn_as_a_verdict():
    unknown = {"condition": None, "witness": None, "reason": "it costs $5 or $6^"}
    figure = result_of("rho-margin, linear", **unknown).plot(kind="region")
    assert legend(figure) == ["undecided", "outside the assumptions"]
    assert figure._repr_png_().startswith(b"\x89PNG")  # the dollar signs stay text
    figure = result_of("rho-margin, linear", **unknown, sufficient=rho > 1).plot(kind="region")
    assert legend(figure)[:3] == ["calibrated", "undecided", "outside the assumptions"]


def test_in_the_graph_a_statement_stands_to_the_right_of_what_it_uses():
    graph = symcalib.graph("theorem-13")
    places = {text.get_text(): text.get_position() for text in graph.plot().axes[0].texts}
    assert len(set(places.values())) == len(graph.networkx)
    assert all(places[user][0] > places[used][0] for user, used in graph.networkx.edges)


@pytest.mark.parametrize(
    ("arguments", "name", "mark"),
    [
        (["-t"], "a.png", b"\x89PNG"),
        (["hinge", "--kind", "risk", "--set", "eta=3/4"], "a.svg", b"<svg"),
        ([RHO_MARGIN, "--assume", "rho > 0", "--kind", "region"], "a.PDF", b"%PDF"),
        (["--kind", "graph"], "a.svg", b"<svg"),
    ],
)
def test_each_kind_is_written_in_the_format_of_its_name(tmp_path, arguments, name, mark):
    assert run(*arguments, "--output", tmp_path / name).exit_code == 0
    assert mark in (tmp_path / name).read_bytes()[:400]


def test_a_file_is_overwritten_only_by_force(tmp_path):
    (file := tmp_path / "a.png").write_text("mine")
    refused = run("hinge", "--output", file)
    assert (refused.exit_code, file.read_text()) == (2, "mine")
    assert "--force" in refused.stderr
    assert run("hinge", "--output", file, "--force").exit_code == 0
    assert file.read_bytes().startswith(b"\x89PNG")


def test_running_out_of_time_still_gives_a_picture_and_status_3(monkeypatch, tmp_path):
    monkeypatch.setattr("symcalib.tasks.derive.answer", lambda *_: time.sleep(900))
    monkeypatch.setattr(SharedLimit, "for_the_picture", 300)
    outcome = run(RHO_MARGIN, "--kind", "region", "--timeout", "0.2", "--output", tmp_path / "a.png")
    assert (outcome.exit_code, (tmp_path / "a.png").exists()) == (3, True)
    assert "out of time" in outcome.stderr


@pytest.mark.parametrize(
    ("arguments", "name", "cause"),
    [
        (["hinge"], "a.gif", "must end in .png, .svg or .pdf"),
        (["hinge"], "nowhere/a.png", "there is no folder"),
        ([], "a.png", "Missing argument 'LOSS'"),
        (["hinge", "--axis", "t=1:0"], "a.png", "must rise"),
        (["hinge", "--axis", "t=1"], "a.png", "NAME=LOW:HIGH"),
        (["hinge", "--axis", "t=0:c"], "a.png", "needs a number"),
        (["hinge", "--axis", "rho"], "a.png", "no axis for rho, only for t"),
        (["c*t", "--assume", "c > 1000"], "a.png", "set c"),
        (["sqrt(-1 - t^2)"], "a.png", "undefined"),
        (["hinge", "--kind", "region"], "a.png", "two parameters"),
        (["hinge", "--kind", "risk", "--set", "eta=2"], "a.png", "eta must lie in [0, 1]"),
        (["--kind", "graph", "--sup"], "a.png", "takes only an id"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(tmp_path, arguments, name, cause):
    outcome = run(*arguments, "--output", tmp_path / name)
    assert (outcome.exit_code, list(tmp_path.iterdir())) == (2, [])
    assert cause in outcome.stderr


def test_without_matplotlib_the_message_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    for arguments in (["hinge"], ["--kind", "graph"]):
        outcome = run(*arguments, "--output", tmp_path / "a.png")
        assert outcome.exit_code == 2
        assert 'pip install ".[plot]"' in outcome.stderr


def test_a_pdf_has_no_type_3_font_whoever_saves_it_and_the_callers_settings_stay(tmp_path):
    figure = derived(known_claims()[0]).plot(tmp_path / "ours.pdf")
    figure.savefig(tmp_path / "theirs.pdf")
    for name in ("ours.pdf", "theirs.pdf"):
        content = (tmp_path / name).read_bytes()
        assert b"/FontFile2" in content and b"/Type3" not in content
    assert matplotlib.rcParams["pdf.fonttype"] == 3
