"""Where libraries give one call different meanings. The table of `functions.py` has PyTorch's."""

from collections.abc import Sequence

import sympy as sp

from symcalib.reading.refusal import Refusal, quoted
from symcalib.reading.values import Value

_ARRAYS = frozenset({"np", "numpy", "jnp", "jax", "torch", "tf", "tensorflow", "keras", "K"})
_FIFTH = sp.Rational(1, 5)

# For each function, the setting on which libraries differ, and its default where that is not PyTorch's.
_DEFAULTS: dict[str, tuple[str, dict[str, Value]]] = {
    "leakyrelu": (
        "negative_slope",
        {"tf": _FIFTH, "keras.activations": _FIFTH, "keras.ops": _FIFTH, "keras.layers": sp.Rational(3, 10)},
    ),
    "gelu": ("approximate", {"jax": sp.true, "keras.ops": sp.true}),
}
# The libraries that agree with PyTorch. Keras changed the slope of hard_sigmoid from 1/5 to 1/6.
_AS_IN_PYTORCH = {
    "leakyrelu": ("torch", "jax"),
    "gelu": ("torch", "tf", "keras.activations"),
    "hardsigmoid": ("torch", "jax"),
}
_UNAMBIGUOUS = {
    "leakyrelu": "leaky_relu(x, 1/100), with the slope that is meant",
    "gelu": "gelu(x, approximate=True) or gelu(x, approximate=False)",
    "hardsigmoid": "clip(x/6 + 1/2, 0, 1) or clip(x/5 + 1/2, 0, 1)",
}


def refuse_other_meanings(spelling: str, function: str, arguments: Sequence[Value], has_axis: bool) -> None:
    """`has_axis`: the second argument is written as an axis could be."""
    if spelling.partition(".")[0] not in _ARRAYS:
        return
    if function in ("min", "max") and has_axis:
        raise Refusal(
            f"the second argument of {quoted(spelling)} is an axis; write {function}(a, b) for two values"
        )
    if function == "log" and len(arguments) > 1:
        raise Refusal(f"the second argument of {quoted(spelling)} is not a base; write log(x)/log(b)")


def with_defaults(
    spelling: str, function: str, arguments: Sequence[Value], keywords: dict[str, Value], is_layer: bool
) -> tuple[dict[str, Value], str | None]:
    """The keywords that give the call its library's meaning, and what the user should be told of them."""
    if function not in _AS_IN_PYTORCH:
        return keywords, None
    setting, defaults = _DEFAULTS.get(function, ("", {}))
    if function == "leakyrelu" and setting not in keywords:
        keywords = {setting if key == "alpha" else key: value for key, value in keywords.items()}
    library = _library(spelling)
    if len(arguments) > 1 or setting in keywords or library in _AS_IN_PYTORCH[function]:
        return keywords, None
    if library in defaults:
        return keywords | {setting: defaults[library]}, None
    if function == "gelu" and library in ("", "self"):  # the function of that name in mathematics
        return keywords, None
    advice = f"write {_UNAMBIGUOUS[function]}"
    if library or is_layer or spelling == "hard_sigmoid":
        raise Refusal(f"the default of {quoted(spelling)} depends on the library or its version; {advice}")
    return keywords, f"{spelling} has PyTorch's slope, which is not every library's; {advice}"


def _library(spelling: str) -> str:
    *path, word = spelling.replace("tensorflow.", "tf.").split(".")
    if "keras" in path:
        return ".".join(path[path.index("keras") :])
    # PyTorch's nn holds only classes, and it has no hard_sigmoid with an underscore.
    is_pytorchs = path in (["F"], ["functional"], ["nn", "functional"]) or (
        path == ["nn"] and word[0].isupper()
    )
    return "torch" if is_pytorchs and word != "hard_sigmoid" else "".join(path[:1])
