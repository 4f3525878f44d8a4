"""The claims in tests/claims/, each derived at most once in a test run."""

import pickle
import tomllib
from functools import cache
from pathlib import Path

import sympy as sp
from filelock import FileLock

import symcalib
from symcalib.tasks.pickling import pickled

CLAIMS = Path(__file__).parent / "claims"
_FLAGS = ("family", "sup", "link", "weight", "assume", "norm", "target")
_NAMES = {name: sp.Symbol(name) for name in ("beta", "gamma", "Lambda", "lamda", "zeta", "S", "N")}

store = None  # a directory that the processes of one run share; conftest.py sets it


@cache
def _in_file(path):
    return tomllib.loads(path.read_text("utf-8"))["claim"]


def known_claims(kind="*"):
    """Those of one file, such as "algebraic", or of all."""
    return [claim for path in sorted(CLAIMS.glob(f"{kind}.toml")) for claim in _in_file(path)]


def known_claim(name):
    return next(claim for claim in known_claims() if claim["name"] == name)


def arguments(claim):
    return {flag: claim[flag] for flag in _FLAGS if flag in claim} | {"values": claim.get("set")}


def derived(claim):
    return _derived(known_claims().index(claim))


@cache
def _derived(index):
    claim = known_claims()[index]

    def derive():
        result = symcalib.derive(claim["loss"], timeout=120, **arguments(claim))
        str(result)  # which finds the proof by cases, so that it is stored too
        return result

    if store is None:
        return derive()
    path = store / f"claim-{index}.pickle"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            path.write_bytes(pickled(derive()))
        return pickle.loads(path.read_bytes())


def read(text):
    """A formula of the JSON output, read as a user's script would."""
    return sp.S(sp.sympify(text, locals=_NAMES))  # "True" is read as Python's
