"""Flags that several commands share."""

from collections.abc import Callable, Sequence
from difflib import get_close_matches
from typing import Any

import click

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]

# Lets a loss such as -t through as an argument.
LOSS_COMMAND = {"ignore_unknown_options": True}


def _together(*decorators: Decorator) -> Decorator:
    def apply(command: Callable[..., Any]) -> Callable[..., Any]:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return apply


def not_a_flag(ctx: click.Context, _: click.Parameter, text: str | None) -> str | None:
    if text and text.startswith("--") and len(text) > 3 and text[2:4].isalpha():
        flags = [flag for parameter in ctx.command.get_params(ctx) for flag in parameter.opts]
        raise click.NoSuchOption(text, possibilities=get_close_matches(text, flags))
    return text


def _assignments(_: click.Context, __: click.Parameter, texts: Sequence[str]) -> dict[str, str]:
    values: dict[str, str] = {}
    for text in texts:
        name, equals, value = (part.strip() for part in text.partition("="))
        if not (name and equals and value):
            raise click.BadParameter(f"{text!r} is not NAME=VALUE")
        if values.setdefault(name, value) != value:
            raise click.BadParameter(f"{name} is given two values, {values[name]} and {value}")
    return values


def loss_command(function: Callable[..., Any]) -> click.Command:
    """A command whose argument is one loss."""
    return click.command(context_settings=LOSS_COMMAND)(click.argument("loss", callback=not_a_flag)(function))


parameter_options = _together(
    click.option(
        "--set",
        "values",
        multiple=True,
        metavar="NAME=VALUE",
        callback=_assignments,
        help="Fix a parameter; decimals are exact. Repeatable.",
    ),
    click.option(
        "--assume",
        multiple=True,
        metavar="CONDITION",
        help="Restrict the parameters; for calibration also eta and the norm t, or say massart or no-noise. "
        "Repeatable.",
    ),
)

written_family_options = _together(
    click.option("--link", metavar="G", help="The link of glm, in s."),
    click.option(
        "--weight",
        multiple=True,
        metavar="RANGE",
        help="A weight of a written family, such as '|b| <= B'. Repeatable.",
    ),
    click.option("--p", default="2", metavar="P", help="Perturb in the ℓp norm (default 2; inf is allowed)."),
)

family_options = _together(
    click.option(
        "--family",
        default="linear",
        metavar="FAMILY",
        help="linear (default), affine, relu, glm, nn, all, or an expression in s = w·x.",
    ),
    written_family_options,
)

input_options = _together(
    click.option("--norm", metavar="T", help="Only inputs of this norm, not the whole unit ball."),
    click.option(
        "--target",
        metavar="TARGET",
        default="adversarial",
        help="The loss to calibrate for: adversarial (default), standard, reject, adversarial-reject, "
        "cost-sensitive, adversarial-cost-sensitive, or an expression with finitely many values.",
    ),
)

sup_option = click.option("--sup", is_flag=True, help="Use the supremum-based surrogate.")

problem_options = _together(family_options, sup_option, parameter_options, input_options)

plot_options = _together(
    click.option("--plot", metavar="FILE", help="Also draw the graph, as .png, .svg or .pdf."),
    click.option("--force", is_flag=True, help="Let --plot overwrite its file."),
)

limit_options = _together(
    click.option(
        "--timeout", type=float, default=60, metavar="SECONDS", help="Give up after this long (default 60)."
    ),
    click.option("--seed", type=int, default=0, metavar="N", help="Seed of the random check (default 0)."),
)
