"""What had to be guessed is said on standard error, once."""

import json

import pytest
import sympy as sp
from click.testing import CliRunner

from symcalib.cli import main
from symcalib.model.errors import InputError
from symcalib.reading.claims import read_claims
from symcalib.reading.problems import read_problem

GUESSED = "z is taken for the variable"
TIED = "gamma is tied to the radius"


@pytest.fixture
def claims_file(tmp_path):
    def written(*losses):
        path = tmp_path / "claims.toml"
        path.write_text("".join(f'[[claim]]\nloss = {loss}\ncondition = "False"\n' for loss in losses))
        return str(path)

    return written


@pytest.mark.parametrize(
    ("loss", "notice"),
    [
        ("max(0, 1 - z)", GUESSED),
        (sp.exp(-sp.Symbol("z")), GUESSED),
        ("lambda z, c: exp(-c*z)", GUESSED),
        (r"(1 - sigmoid(t))^\gamma softplus(-t)", TIED),
        ("sigmoid(-t)**self.gamma", TIED),
        ("exp(-y*logits)", "y*logits is taken for the margin"),
        ("exp(-s*t)/2 + u", "s is taken for a parameter"),
        ("leaky_relu(1 - t)", "PyTorch's slope"),
    ],
)
def test_a_guess_is_logged(loss, notice, caplog):
    read_problem(loss, "all")
    [message] = caplog.messages
    assert notice in message


@pytest.mark.parametrize(
    "loss", ["focal", "max(0, 1 - t/rho)", "phi(z) = exp(-z)", "exp(-y*f(x))", "F.leaky_relu(1 - t)"]
)
def test_what_is_certain_gets_no_notice(loss, caplog):
    read_problem(loss)
    assert caplog.messages == []


def test_a_notice_leaves_standard_output_alone():
    bare = CliRunner().invoke(main, ["derive", "max(0, 1 - z)", "--bare"])
    document = CliRunner().invoke(main, ["derive", "max(0, 1 - z)", "--format", "json"])
    assert bare.stdout == "false\n"
    assert json.loads(document.stdout)["format"] == 1
    assert bare.stderr.count(GUESSED) == document.stderr.count(GUESSED) == 1


def test_a_table_gives_each_notice_once():
    result = CliRunner().invoke(
        main, ["table", "max(0, gamma - z)", "--family", "linear", "--family", "relu"]
    )
    assert result.stderr.count(GUESSED) == result.stderr.count(TIED) == 1


def test_claims_files_give_each_notice_once(claims_file):
    path = claims_file('"max(0, 1 - z)"', '"max(0, 1 - z)"')
    assert CliRunner().invoke(main, ["check", path, path]).stderr.count(GUESSED) == 1


@pytest.mark.parametrize("loss", [r'"1 - t/\nu"', r'"1 - t/\tau"', r'"\beta - t"', '"1 - t/\tau"'])
def test_an_escape_in_toml_drops_no_letter(claims_file, loss):
    with pytest.raises(InputError, match="single quotes in TOML"):
        read_claims(claims_file(loss))


def test_a_no_break_space_outside_quotes_is_named(claims_file):
    with pytest.raises(InputError, match="no-break space"):
        read_claims(claims_file('\N{NO-BREAK SPACE}"hinge"'))


@pytest.mark.parametrize("loss", [r"'\nu - t'", r'"\\nu - t"', '"""nu -\nu"""', '"""nu -\n\tt"""'])
def test_a_quoted_backslash_and_a_files_own_layout_are_read(claims_file, loss):
    assert read_claims(claims_file(loss))[0].problem.loss == sp.Symbol("nu") - sp.Symbol("t")
