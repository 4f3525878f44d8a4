"""What a picture is asked to show: values of the parameters, and axes with their ranges."""

from collections.abc import Collection

import sympy as sp

from symcalib.model.errors import InputError
from symcalib.model.symbols import eta, t
from symcalib.reading.expressions import Source, read_term
from symcalib.reading.limits import MAX_DRAWN_NODES, MAX_DRAWN_WEIGHTS
from symcalib.reading.problems import Assignments, Sources, listed, mapped

Axes = dict[sp.Symbol, tuple[float, float] | None]


def refuse_unknown_kind(kind: str) -> None:
    if kind not in ("loss", "risk", "region"):
        raise InputError(
            f"the kind must be loss, risk or region, not {kind!r}; for the graph use graph().plot()"
        )


def refuse_many_weights(count: int) -> None:
    if count > MAX_DRAWN_WEIGHTS:
        raise InputError(
            f"the risk is drawn for a family with at most {MAX_DRAWN_WEIGHTS} weights; this one has {count}"
        )


def refuse_many_nodes(count: int) -> None:
    if count > MAX_DRAWN_NODES:
        raise InputError(
            f"a graph is drawn with at most {MAX_DRAWN_NODES} nodes; this one has {count}. "
            "Name one claim, or use `symcalib graph --format dot`"
        )


def read_view(
    kind: str, values: Assignments, axes: Sources, parameters: list[sp.Symbol]
) -> tuple[dict[sp.Symbol, sp.Expr], Axes]:
    refuse_unknown_kind(kind)
    allowed = [*parameters, t, eta] if kind == "risk" else parameters
    given = {
        _name(name, "value", allowed): _number(value, f"value of {name}")
        for name, value in mapped(values).items()
    }
    free = {"loss": [t], "risk": [], "region": [x for x in parameters if x not in given]}
    return given, _axes(axes, free[kind])


def _axes(axes: Sources, allowed: Collection[sp.Symbol]) -> Axes:
    """Each is NAME or NAME=LOW:HIGH."""
    found: Axes = {}
    for axis in listed(axes):
        name, equals, ends = axis.partition("=") if isinstance(axis, str) else (axis, "", "")
        if (symbol := _name(name, "axis", allowed)) in found or len(found) == 2:
            raise InputError("a picture has at most two axes, and they must differ")
        found[symbol] = None
        if equals:
            if ends.count(":") != 1:
                raise InputError(f"an axis is NAME or NAME=LOW:HIGH, as in rho=0:2; got {axis!r}")
            low, high = (float(_number(end, f"range of {symbol}")) for end in ends.split(":"))
            if not 1e-9 < high - low < 1e12:
                raise InputError(f"the range of {symbol} must rise, by more than 1e-9 and less than 1e12")
            found[symbol] = low, high
    return found


def _name(source: Source, what: str, allowed: Collection[sp.Symbol]) -> sp.Symbol:
    symbol = read_term(source, f"name of the {what}")
    if symbol not in allowed:
        names = ", ".join(map(str, allowed))
        raise InputError(f"this picture takes no {what} for {symbol}" + f", only for {names}" * bool(allowed))
    return symbol


def _number(source: Source, what: str) -> sp.Expr:
    number = read_term(source, what)
    if number.free_symbols:
        raise InputError(f"a picture needs a number as the {what}; it is {number}")
    return number
