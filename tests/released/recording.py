"""What a release promises, as data. Run with that release installed, this writes the files beside it."""

import inspect
import json
from contextlib import chdir
from pathlib import Path

from click.testing import CliRunner

import symcalib
import symcalib.testing
from symcalib.cli import main

HERE = Path(__file__).parent
FIXED = "--set gamma=1/4 --set rho=1/2"
DOCUMENTS = {
    "applies": "applies rho-margin --set gamma=1/4",
    "bounds": "bounds --family a*s+b --weight |a|<=1 --weight |b|<=B --assume B>0",
    "check": "check claims.toml",
    "delta": f"delta rho-margin --norm 3/4 {FIXED} --set eta=3/4",
    "delta-bounded": "delta exp(-t)+t^2 --norm 1 --set gamma=1/4 --set eta=3/4 --set epsilon=1/4",
    "derive": "derive rho-margin",
    "derive-calibrated": f"derive rho-margin --family glm --link 2*s --set G=4 {FIXED} --sup --norm 1 --p 1",
    "derive-sequence": "derive 1/(1+t^2) --family all --set gamma=1/4",
    "derive-uniform": f"derive rho-margin --uniform {FIXED}",
    "derive-undecided": "derive hinge --timeout 0.000001",
    "graph": "graph lemma-24.1",
    "losses": "losses",
    "paper-proved": "paper lemma-24.4",
    "paper-refuted": "paper lemma-24.1",
    "psi": "psi hinge --family all --target standard",
    "risks": "risks rho-margin --set rho=3/5 --set gamma=1/2 --point 1,0,+1 --point 0,1,+1 --w 3,4",
    "risks-inconsistent": "risks hinge --set gamma=1/2 --point 1,0,+1,9 --point 0,1,+1,1",
    "show": "show max(0,1-t,1-k*t)",
    "table": "table unhinged --family linear --family all --margin --set gamma=1/4",
}


def run(words):
    with chdir(HERE):
        return CliRunner().invoke(main, words, catch_exceptions=False)


def document(words):
    outcome = run([*words, "--format", "json"])
    return {"words": words, "exit status": outcome.exit_code, "document": json.loads(outcome.stdout)}


def flags(command):
    """By each spelling of a flag, and by the position of an argument."""
    found, arguments = {}, [each for each in command.params if each.param_type_name == "argument"]
    for each in command.params:
        info = each.to_info_dict()
        for name in [str(arguments.index(each))] if each in arguments else each.opts + each.secondary_opts:
            found[name] = {key: info.get(key) for key in ("is_flag", "multiple", "nargs", "required")}
            found[name] |= {"default": info["default"], "choices": list(info["type"].get("choices", ()))}
    return found


def parameters(function):
    return {
        name: {
            "kind": each.kind.name,
            "position": position if each.kind is each.POSITIONAL_OR_KEYWORD else None,
            "default": None if each.default is each.empty else repr(each.default),
        }
        for position, (name, each) in enumerate(inspect.signature(function).parameters.items())
    }


def functions():
    """Results are returned, never built, so their constructors are no part of the interface."""
    named = {
        name: getattr(module, name) for module in (symcalib, symcalib.testing) for name in module.__all__
    }
    methods = [(symcalib.Result, ("latex", "bare_condition", "plot")), (symcalib.Quantity, ("latex", "plot"))]
    named |= {f"{kind.__name__}.{name}": getattr(kind, name) for kind, names in methods for name in names}
    return {name: each for name, each in named.items() if name not in ("InputError", "Quantity", "Result")}


def statement_ids():
    return [node["id"] for node in symcalib.graph().to_dict()["nodes"] if node["kind"] != "rule"]


def _save(name, data):
    (HERE / f"{name}.json").write_text(json.dumps(data, indent=1, ensure_ascii=False) + "\n", "utf-8")


if __name__ == "__main__":
    _save("commands", {name: flags(command) for name, command in main.commands.items()})
    _save("names", {module.__name__: module.__all__ for module in (symcalib, symcalib.testing)})
    _save("signatures", {name: parameters(function) for name, function in functions().items()})
    _save("statements", statement_ids())
    for name, line in DOCUMENTS.items():
        _save(f"documents/{name}", document(line.split()))
