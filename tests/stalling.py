"""The real pipeline, stuck for good inside SymPy or z3 when it comes to solve for the parameters."""

from functools import partial

import sympy as sp
import z3

from symcalib.tasks.derive import answer


def _in_sympy():
    sp.factorint(sp.nextprime(2**300) * sp.nextprime(3**300))


def _in_z3():
    pigeons = [z3.BitVec(f"pigeon_{i}", 8) for i in range(60)]
    solver = z3.Solver()
    solver.add(z3.Distinct(pigeons), *(z3.ULT(pigeon, 59) for pigeon in pigeons))
    while True:
        solver.check()


def _stalled(stall, *arguments):
    for progress in answer(*arguments):
        yield progress
        if progress.activity.startswith("solving"):
            stall()


in_sympy, in_z3 = partial(_stalled, _in_sympy), partial(_stalled, _in_z3)
