"""Where a picture goes, and the check that matplotlib is there to draw it."""

import io
import os
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from symcalib.model.errors import InputError

if TYPE_CHECKING:
    from matplotlib.figure import Figure

Picture: TypeAlias = "Figure"  # a name that can be imported without matplotlib
PathLike = str | os.PathLike[str]

SUFFIXES = (".png", ".svg", ".pdf")


def refuse_early(path: PathLike | None, force: bool) -> None:
    """Quick, so that it can come before a long derivation, and before matplotlib is imported."""
    if find_spec("matplotlib") is None:
        raise InputError('pictures need matplotlib, which the extra "plot" installs: pip install ".[plot]"')
    if path is None:
        return
    file = Path(path)
    if file.suffix.lower() not in SUFFIXES:
        raise InputError(f"cannot tell the format of {file}: the name must end in .png, .svg or .pdf")
    if not os.path.isdir(file.parent):  # noqa: PTH112 (Path.is_dir raises on a name that is too long)
        raise InputError(f"cannot write {file}: there is no folder {file.parent}")
    if os.path.lexists(file) and not force:
        raise InputError(f"{file} exists; give --force (in Python, force=True) to overwrite it")


def saved(figure: Picture, path: PathLike | None, force: bool) -> Picture:
    """The path must have passed `refuse_early`."""
    if path is None:
        return figure
    picture = io.BytesIO()
    figure.savefig(picture, format=Path(path).suffix.lower()[1:], dpi=150)
    try:
        with Path(path).open("wb" if force else "xb") as file:
            file.write(picture.getvalue())
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    return figure
