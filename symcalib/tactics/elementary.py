"""The search for a proof by cases: try each lemma, and split the parameters where a sign is in the way."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace

import sympy as sp

from symcalib.kernel.elementary.lemmas import LEMMAS, CurveLemma, Scene
from symcalib.kernel.elementary.linear import SIGNS
from symcalib.kernel.elementary.region import Region, Unsettled
from symcalib.kernel.elementary.replay import contradiction, has_value, settled
from symcalib.kernel.lemma import Misapplied
from symcalib.model.argument import Case, Empty, Every, Split, Tree, Unargued, leaves
from symcalib.model.evidence import Witness
from symcalib.model.problem import Problem
from symcalib.solver import budgets
from symcalib.tactics.elementary_data import Proposals
from symcalib.terms import Formula, all_of, compare, negation, subterms

_SOLVED, _EMPTY = 3, 2  # what a side of a split is worth


@dataclass(frozen=True)
class Aim:
    """A verdict by any lemma, or the premises of one lemma at one value of its symbol."""

    calibrated: bool
    under: tuple[CurveLemma, sp.Symbol] | None = None
    names_minimiser: bool = False  # of a witness that must be one


@dataclass
class Attempt:
    found: Tree | None = None
    obstacles: Counter[sp.Expr] = field(default_factory=Counter)
    asked: dict[sp.Expr, tuple[sp.Expr, str]] = field(default_factory=dict)  # the first question about each


class Search:
    def __init__(
        self, problem: Problem, witness: Witness | None, is_empty: Callable[[Formula], bool]
    ) -> None:
        self._problem, self._witness, self._is_empty = problem, witness, is_empty
        self._attempts: dict[tuple[Region, Aim], Attempt] = {}
        self._voids: dict[Region, Empty | None] = {}
        self._regions_left, self._cases_left = budgets.ARGUED_REGIONS, 0

    def plan(self, condition: Formula) -> Tree | None:
        """None if the condition has an atom that may lack a value."""
        assumed = Region().including(*self._problem.assumptions)
        found = self._by_verdict(condition, assumed)
        self._cases_left = budgets.CASES_OF_A_SHORT_PROOF - (len(leaves(found)) if found else 0)
        return found and self._with_minimisers(found, assumed)

    def _with_minimisers(self, tree: Tree, region: Region) -> Tree:
        """Each witness as a formula, as far as the proof has room for the cases that this takes."""
        if isinstance(tree, Split):
            sides = ((tree.holds, tree.atom), (tree.fails, negation(tree.atom)))
            return Split(tree.atom, *(self._with_minimisers(x, region.including(atom)) for x, atom in sides))
        if not (isinstance(tree, Case) and tree.least_on):
            return tree
        self._regions_left = budgets.REGIONS_FOR_A_MINIMISER
        found = self._argued(region, Aim(False, names_minimiser=True), 2 if self._cases_left > 0 else 0)
        cases = [leaf for _, leaf in leaves(found)] if found else []
        if (
            not found
            or len(cases) > 1 + max(0, self._cases_left)
            or any(getattr(x, "by_solver", False) for x in cases)
        ):
            return tree
        self._cases_left -= len(cases) - 1
        return found

    def _by_verdict(self, condition: Formula, region: Region) -> Tree | None:
        if (rest := settled(condition, region)) in (sp.true, sp.false):
            return self._by_kind(region, Aim(bool(rest)))
        atoms = [x for x in subterms(rest) if x.is_Relational and has_value(x, region)]
        if not atoms:
            return None
        atom = min(atoms, key=lambda x: sp.count_ops(x.lhs - x.rhs))
        if atom.rel_op in ("==", "!="):
            atom = compare(atom.lhs, ">" if region.holds(atom.lhs, ">=", atom.rhs) else "<", atom.rhs)
        sides = [
            self._void(region.including(x)) or self._by_verdict(condition, region.including(x))
            for x in (atom, negation(atom))
        ]
        return Split(atom, sides[0], sides[1]) if sides[0] and sides[1] else None

    def _by_kind(self, region: Region, aim: Aim) -> Tree:
        """A bias of 0 has lemmas of its own, and the proof for the other biases stands without them."""
        try:
            _ = Scene(self._problem, region).kind
        except Unsettled as obstacle:
            atom = _balanced(obstacle.term, "<=")
            return Split(atom, *(self._in_one_kind(region.including(x), aim) for x in (atom, negation(atom))))
        return self._in_one_kind(region, aim)

    def _in_one_kind(self, region: Region, aim: Aim) -> Tree:
        self._regions_left = budgets.ARGUED_REGIONS
        return self._argued(region, aim, budgets.NESTED_SPLITS) or Unargued(aim.calibrated)

    def _void(self, region: Region) -> Empty | None:
        if region not in self._voids:
            is_empty = not region.is_linear and self._is_empty(all_of(*region.atoms))
            self._voids[region] = (contradiction(region) or Empty()) if is_empty else None
        return self._voids[region]

    def _argued(self, region: Region, aim: Aim, depth: int) -> Tree | None:
        attempt = self._attempt(region, aim)
        if attempt.found or not depth:
            return attempt.found
        best: tuple[int, Formula] | None = None
        for atom in self._splits(region, attempt):
            score = sum(self._worth(region.including(x), aim) for x in (atom, negation(atom)))
            best = (score, atom) if best is None or score > best[0] else best
            if score >= _SOLVED + _EMPTY:
                break
        if best is None:
            return None
        atom, trees = best[1], []
        for side in (region.including(x) for x in (atom, negation(atom))):
            if not (tree := self._closed(side, aim) or self._argued(side, aim, depth - 1)):
                return None
            trees.append(tree)
        alone = (self._reused(tree, region, aim) for tree in trees if isinstance(tree, Split))
        return next(filter(None, alone), Split(atom, *trees))

    def _closed(self, region: Region, aim: Aim) -> Tree | None:
        """Without a further split. A case that never arises is better than a step left to the solver."""
        void = (found := self._void(region)) and replace(found, calibrated=aim.calibrated)
        return void if void and not void.by_solver else self._attempt(region, aim).found or void

    def _worth(self, region: Region, aim: Aim) -> int:
        void = self._void(region)
        if void:
            return -_SOLVED if void.by_solver else _EMPTY
        return _SOLVED if self._attempt(region, aim).found else 0

    def _reused(self, tree: Tree, region: Region, aim: Aim) -> Tree | None:
        """The splits that one side needed, if they are enough for both."""
        if not isinstance(tree, Split):
            return self._attempt(region, aim).found
        holds = self._reused(tree.holds, region.including(tree.atom), aim)
        fails = holds and self._reused(tree.fails, region.including(negation(tree.atom)), aim)
        return Split(tree.atom, holds, fails) if holds and fails and has_value(tree.atom, region) else None

    def _splits(self, region: Region, attempt: Attempt) -> Iterator[Formula]:
        for term, _ in attempt.obstacles.most_common(budgets.SPLITS_TRIED):
            signs = region.signs(term)
            halves = {signs & SIGNS[x]: _balanced(term, x) for x in ("<", "<=")}
            atoms = [x for half, x in halves.items() if half and half != signs and has_value(term, region)]
            # The boundary goes to the side on which it answers the question, and so needs no case of its own.
            telling = [
                x for x in atoms if term in attempt.asked and _answers(x, region, *attempt.asked[term])
            ]
            yield from telling or reversed(atoms)

    def _attempt(self, region: Region, aim: Aim) -> Attempt:
        if (region, aim) not in self._attempts:
            self._regions_left -= 1
            if self._regions_left < 0 or region.work > budgets.SIGN_QUESTIONS:
                return Attempt()
            self._attempts[region, aim] = self._tried(region, aim)
        return self._attempts[region, aim]

    def _tried(self, region: Region, aim: Aim) -> Attempt:
        scene, attempt = Scene(self._problem, region), Attempt()
        try:
            lemmas = [x for x in LEMMAS.values() if x.calibrated == aim.calibrated and x.fits(scene)]
        except Unsettled as obstacle:
            return Attempt(None, Counter([obstacle.term]))
        for lemma in [aim.under[0]] if aim.under else lemmas:
            if lemma.every and not aim.under:
                attempt.found = self._for_every(lemma, region, attempt)
            else:
                fixed = {lemma.every[0]: aim.under[1]} if lemma.every and aim.under else {}
                attempt.found = self._case(lemma, scene, fixed, attempt, aim.names_minimiser)
            if attempt.found:
                break
        return attempt

    def _for_every(self, lemma: CurveLemma, region: Region, attempt: Attempt) -> Tree | None:
        assert lemma.every
        symbol, where = lemma.every[1](self._problem)
        inner, aim = region.including(where), Aim(True, (lemma, symbol))
        # What does not depend on the new symbol may lead to another lemma, and so is split first.
        outer = {x: n for x, n in self._attempt(inner, aim).obstacles.items() if not x.has(symbol)}
        if outer and not self._attempt(inner, aim).found:
            attempt.obstacles.update(outer)
            return None
        body = self._argued(inner, aim, budgets.NESTED_SPLITS // 2)
        return body and Every(lemma.name, symbol, where, body)

    def _case(
        self,
        lemma: CurveLemma,
        scene: Scene,
        fixed: dict[str, sp.Expr],
        attempt: Attempt,
        names_minimiser: bool,
    ) -> Case | None:
        proposals = Proposals(scene, self._witness)
        allowed, seen = {*self._problem.parameters, *fixed.values()}, []

        def note(obstacle: Misapplied) -> None:
            if isinstance(obstacle, Unsettled) and obstacle.term.free_symbols <= allowed:
                attempt.obstacles[obstacle.term] += 1
                if obstacle.asked:
                    attempt.asked.setdefault(obstacle.term, obstacle.asked)

        def first(candidates: Iterator[dict[str, sp.Expr]]) -> Case | None:
            try:
                for data in candidates:
                    if data not in seen:
                        seen.append(data)
                        try:
                            return lemma.apply(scene, **data)
                        except Misapplied as obstacle:
                            note(obstacle)
            except Misapplied as obstacle:
                note(obstacle)
            return None

        found = first(proposals.of(lemma.name, **fixed))
        return (
            first(proposals.with_minimiser(found)) if found and found.least_on and names_minimiser else found
        )


def _answers(atom: Formula, region: Region, term: sp.Expr, relation: str) -> bool:
    sides = (region.including(x).signs(term) for x in (atom, negation(atom)))
    return all(signs <= SIGNS[relation] or not signs & SIGNS[relation] for signs in sides)


def _balanced(term: sp.Expr, relation: str) -> Formula:
    """The term against 0, with no minus sign on either side."""
    negative = sp.Add(*(x for x in sp.Add.make_args(term) if x.could_extract_minus_sign()))
    return compare(term - negative, relation, -negative)
