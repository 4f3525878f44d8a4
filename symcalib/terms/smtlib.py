"""Reading SMT-LIB over the real numbers into a new context of z3."""

from collections.abc import Iterable

import z3


class Reader:
    """It keeps one parser, since setting one up takes ten times as long as most formulas do."""

    def __init__(self, definitions: str = "") -> None:
        self.context = z3.Context()
        self._parser, self._constants = z3.ParserContext(self.context), dict[str, z3.ArithRef]()
        self._parser.from_string(definitions)

    def constant(self, name: str) -> z3.ArithRef:
        if name not in self._constants:
            self._constants[name] = z3.Real(name, self.context)
            self._parser.add_decl(self._constants[name].decl())
        return self._constants[name]

    def formula(self, text: str, names: Iterable[str] = ()) -> z3.BoolRef:
        """The `names` are its constants, as far as they are new."""
        for name in names:
            self.constant(name)
        (formula,) = self._parser.from_string(f"(assert {text})")
        return formula


def add(solver: z3.Solver, *formulas: z3.BoolRef) -> None:
    """As `solver.add`, without the conversions that take most of its time."""
    for formula in formulas:
        z3.Z3_solver_assert(solver.ctx.ref(), solver.solver, formula.as_ast())
