"""Where a library's function differs from the one of the same name in `functions.py`, which is PyTorch's."""

from collections.abc import Sequence

import sympy as sp

from symcalib.reading.refusal import Refusal, quoted
from symcalib.reading.values import Value

_ARRAYS = frozenset({"np", "numpy", "jnp", "jax", "torch", "tf"})


def adapted(
    spelling: str, function: str, arguments: Sequence[Value], keywords: dict[str, Value], has_axis: bool
) -> dict[str, Value]:
    """The keywords that give the call its library's meaning. `has_axis`: its second argument may be one."""
    library, _, rest = spelling.partition(".")
    if not rest:
        return keywords
    word = rest.rpartition(".")[2]
    if library in _ARRAYS and function in ("min", "max") and has_axis:
        raise Refusal(
            f"the second argument of {quoted(spelling)} is an axis; write {function}(a, b) for two values"
        )
    if library in _ARRAYS and function == "log" and len(arguments) > 1:
        raise Refusal(f"the second argument of {quoted(spelling)} is not a base; write log(x)/log(b)")
    # Keras changed its slope from 1/5 to 1/6. With the underscore, F is Chainer's and not PyTorch's.
    if function == "hardsigmoid" and (library in ("tf", "self") or spelling == "F.hard_sigmoid"):
        raise Refusal(
            f"the slope of {quoted(spelling)} depends on the library; write clip(x/6 + 1/2, 0, 1), "
            "or clip(x/5 + 1/2, 0, 1)"
        )
    if function == "leakyrelu" and library == "self":
        raise Refusal(f"the slope of {quoted(spelling)} is set elsewhere; write leaky_relu(x, slope)")
    is_default = len(arguments) == 1 and not keywords
    if function == "leakyrelu" and library == "tf":
        slope = {"negative_slope" if key == "alpha" else key: value for key, value in keywords.items()}
        return {"negative_slope": sp.Rational(1, 5)} if is_default else slope
    if function == "gelu" and is_default and library == "nn" and word.islower():
        raise Refusal(
            f"{quoted(spelling)} is approximate in some libraries; write gelu(x, approximate=True) or gelu(x)"
        )
    if function == "gelu" and is_default and library == "jax":
        return {"approximate": sp.true}
    return keywords
