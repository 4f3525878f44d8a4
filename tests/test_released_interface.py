"""What "Compatibility" in the reference promises, against the data in released/, recorded from 0.1.0."""

import importlib
import json
from functools import cache
from operator import attrgetter

import pytest
import sympy as sp
from judges import example_of, in_z3, is_algebraic
from known import read
from released import recording

import symcalib
from symcalib.cli import main

# These keep their keys and types, but not their values: words, steps, and the choice of a witness.
MAY_CHANGE = {
    *("reason", "notes", "findings", "statement", "latex", "note", "source", "risk_bound", "obstacle"),
    *("steps", "inequalities", "obligations", "proved", "random", "counts", "checked_with", "nodes", "edges"),
    *("witness", "counterexample", "failures", "point", "hypotheses", "elsewhere", "bounds of delta"),
}
MEMBERS = {
    "derive": "status condition assumptions reason sufficient necessary inequalities steps latex "
    "bare_condition plot smtlib witness.parameters witness.t witness.eta witness.lower witness.value "
    "witness.upper witness.risk witness.sequence witness.exact witness.limit",
    "psi": "status delta psi surrogate_risk target_risk bounds reason assumptions steps plot latex",
    "show": "loss properties failures latex",
    "bounds": "lower upper symmetric regular norms criterion reason latex",
    "table": "cells markdown csv latex",
    "graph": "dependents rests_on networkx plot",
    "paper": "statements latex",
    "losses": "latex",
}


def released(name):
    return json.loads((recording.HERE / f"{name}.json").read_text("utf-8"))


@pytest.mark.parametrize("command", released("commands"))
def test_a_command_keeps_its_flags(command):
    then, now = released("commands")[command], recording.flags(main.commands[command])
    for name, flag in then.items():
        old, choices = flag.pop("choices"), now[name].pop("choices")
        assert set(old) <= set(choices or old), name  # with no choices, any text is taken
        assert now[name].pop("required") <= flag.pop("required"), name
        assert json.loads(json.dumps(now[name])) == flag, name
    assert not [name for name in now.keys() - then if now[name]["required"]]


def test_the_public_names_are_there():
    for module, names in released("names").items():
        loaded = importlib.import_module(module)
        assert not [name for name in names if name not in loaded.__all__ or not hasattr(loaded, name)]
    assert issubclass(symcalib.InputError, ValueError)


@pytest.mark.parametrize("name", released("signatures"))
def test_a_function_takes_the_arguments_that_it_took(name):
    then, now = released("signatures")[name], recording.parameters(recording.functions()[name])
    for argument, described in then.items():
        kept = ["default"] if described["kind"] == "KEYWORD_ONLY" else list(described)
        assert [now[argument][key] for key in kept] == [described[key] for key in kept], argument
    added = [now[argument] for argument in now.keys() - then]
    assert all(each["default"] or each["kind"].startswith("VAR") for each in added)


@cache
def result_of(function):
    arguments = {
        "derive": (["hinge"], {"values": {"gamma": "1/2"}}),
        "psi": (["hinge", "all"], {"target": "standard"}),
        "show": (["hinge"], {}),
        "table": (["unhinged", "linear"], {"sup": False}),
        "paper": (["lemma-24.4"], {}),
    }
    positional, named = arguments.get(function, ([], {}))
    return getattr(symcalib, function)(*positional, **named)


@pytest.mark.parametrize("function", MEMBERS)
def test_a_result_has_the_members_that_the_manual_names(function):
    attrgetter(*MEMBERS[function].split())(result_of(function))
    assert result_of(function).to_dict()["format"] == 1


def test_the_parts_of_results_have_the_members_that_the_manual_names():
    derived, (cell,) = result_of("derive"), result_of("table").cells
    assert isinstance(derived, symcalib.Result) and isinstance(result_of("psi"), symcalib.Quantity)
    assert all(isinstance(x.where, sp.Basic) and isinstance(x.holds, sp.Basic) for x in derived.inequalities)
    assert all(isinstance(step.rule, str) for step in derived.steps)
    assert {used for step in derived.steps for used in step.uses} <= set(recording.statement_ids())
    assert (cell.loss, cell.status, cell.condition) == ("unhinged", "not_calibrated", False)
    assert result_of("show").failures["bounded"].parameters == {}
    entry = symcalib.losses["rho-margin"]
    assert read("Max(0, 1 - t)") == symcalib.losses["hinge"].formula
    assert (entry.formula, entry.assumptions) == (read("Min(1, Max(0, 1 - t/rho))"), (read("rho > 0"),))
    with pytest.raises(TypeError):
        bool(derived)


def test_every_statement_keeps_its_id():
    assert set(released("statements")) <= set(recording.statement_ids())


def test_bad_input_and_an_interruption_keep_their_exit_statuses(monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    assert recording.run(["derive", "log(t)"]).exit_code == 2
    monkeypatch.setattr(main.commands["losses"], "invoke", interrupt)
    assert recording.run(["losses"]).exit_code == 130


def paths(value, path=()):
    """Each path of keys with the type at its end. A null says only that its key is there."""
    yield path, None
    if value is not None:
        yield path, type(value).__name__
    if isinstance(value, list):
        for each in value:
            yield from ((inner, kind) for inner, kind in paths(each, (*path, "[]")) if inner[-1] != "[]")
    elif isinstance(value, dict) and path[-1:] != ("uses",):  # whose keys may be the names of rules
        for key, each in value.items():
            yield from paths(each, (*path, key))


def is_equivalent(then, now, assumed):
    then, now = read(then), read(now)
    if not is_algebraic(then, now):
        return sp.simplify(then - now) == 0
    differ = (
        in_z3(sp.Ne(then, now, evaluate=False)) if isinstance(then, sp.Expr) else in_z3(then) != in_z3(now)
    )
    return example_of(in_z3(assumed), differ) is None


def differences(then, now, assumed, path=()):
    """Where the meaning has changed. Entries with an id or a name are found by it, so more may be added."""
    if isinstance(then, dict):
        for key in then:
            if (f"{key} of delta" if key == "bounds" and "delta" in then else key) not in MAY_CHANGE:
                yield from differences(then[key], now[key], assumed, (*path, key))
    elif path[-1] == "assumptions" and then:
        if not is_equivalent(*(sp.And(*map(read, each)) for each in (then, now)), sp.true):
            yield path, then, now
    elif isinstance(then, list) and then and isinstance(then[0], dict):
        for position, each in enumerate(then):
            key = next((key for key in ("id", "name") if key in each), None)
            match = next(x for x in now if x[key] == each[key]) if key else now[position]
            yield from differences(each, match, assumed, (*path, each.get(key, position)))
    elif then is not None and then != now:
        is_text = isinstance(then, str) and isinstance(now, str)
        if not (is_text and is_equivalent(then, now, assumed)):
            yield path, then, now


@pytest.mark.parametrize("name", recording.DOCUMENTS)
def test_a_document_of_format_1_keeps_its_keys_and_its_meaning(name):
    record = released(f"documents/{name}")
    found = recording.document(record["words"])
    then, now = record["document"], found["document"]
    if then.get("status") == "bounded" and now["status"] == "exact":
        assert all(read(x["lower"]) <= read(now["delta"]) <= read(x["upper"]) for x in then["bounds"])
        return
    assert found["exit status"] == record["exit status"]
    assert not set(paths(then)) - set(paths(now))
    assumed = sp.And(*map(read, then.get("assumptions", [])), read("(eta >= 0) & (eta <= 1)"))
    assert not list(differences(then, now, assumed))
