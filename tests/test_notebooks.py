"""The notebooks run, and are kept with their outputs."""

import json
import shutil
from pathlib import Path

import pytest

NOTEBOOKS = sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))


def outputs(notebook):
    """The kinds of output of each cell, such as stdout or image/png."""
    cells = [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]
    return [{kind for output in cell["outputs"] for kind in _kinds(output)} for cell in cells]


def _kinds(output):
    is_notice = all(line.startswith("Note: ") for line in "".join(output.get("text", "?")).splitlines())
    return [] if is_notice else output.get("data") or [output.get("name", "error")]


def test_four_notebooks_are_kept_with_pictures_and_without_errors():
    kept = [set().union(*outputs(json.loads(path.read_text("utf-8")))) for path in NOTEBOOKS]
    assert [kinds & {"image/png", "stderr", "error"} for kinds in kept] == [{"image/png"}] * 4


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_runs_and_gives_the_kinds_of_output_that_it_shows(path, tmp_path):
    reason = 'running a notebook needs the extra "dev"'
    nbclient, nbformat, _ = (
        pytest.importorskip(x, reason=reason) for x in ("nbclient", "nbformat", "ipykernel")
    )
    notebook = nbformat.read(path, as_version=4)
    if not shutil.which("pdflatex") and any("pdflatex" in cell.source for cell in notebook.cells):
        pytest.skip("pdflatex is missing")
    shown = outputs(notebook)
    nbclient.execute(notebook, cwd=str(tmp_path), timeout=600)
    # On its first use, matplotlib may say on stderr that it is building its font cache.
    assert [kinds - {"stderr"} for kinds in outputs(notebook)] == shown
