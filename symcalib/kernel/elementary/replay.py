"""From the splits and the lemmas' data that a search proposes, to the whole argument."""

from collections.abc import Callable
from dataclasses import replace

import sympy as sp

from symcalib.kernel.elementary.lemmas import LEMMAS, Scene, margin_of
from symcalib.kernel.elementary.region import Region
from symcalib.kernel.lemma import Misapplied, require
from symcalib.model.argument import Argument, Case, Empty, Every, Split, Tree, Unargued
from symcalib.model.problem import Problem
from symcalib.terms import Formula, all_of, negation, rebuild, truth
from symcalib.terms.branches import defined


def settled(formula: Formula, region: Region) -> Formula:
    """Without the atoms that the region decides. An atom is looked at only where it plainly has a value."""
    if not formula.is_Relational:
        return rebuild(formula, [settled(part, region) for part in formula.args]) if formula.args else formula
    if has_value(formula, region):
        for atom in (formula, negation(formula)):
            if region.holds(atom.lhs, atom.rel_op, atom.rhs):
                return truth(atom is formula)
    return formula


def has_value(term: sp.Basic, region: Region) -> bool:
    return settled(defined(term), region) is sp.true


def contradiction(region: Region) -> Empty | None:
    for atom in (x for x in reversed(region.atoms) if x.is_Relational and x.rel_op != "=="):
        others, opposite = region.without(atom), negation(atom)
        if has_value(atom, others) and others.holds(opposite.lhs, opposite.rel_op, opposite.rhs):
            return Empty(atom, others.require(opposite.lhs, opposite.rel_op, opposite.rhs))
    return None


def replayed(
    problem: Problem, condition: Formula, plan: Tree, is_empty: Callable[[Formula], bool]
) -> Argument:
    """Each case afresh. It raises `Misapplied` unless each has the verdict that the condition gives there."""

    def replay(tree: Tree, region: Region, under: Every | None) -> Tree:
        match tree:
            case Split(atom, holds, fails):
                allowed = {*problem.parameters, *([under.symbol] if under else [])}
                require(atom.free_symbols <= allowed and has_value(atom, region), "a split of the parameters")
                sides = ((holds, atom), (fails, negation(atom)))
                return Split(atom, *(replay(side, region.including(x), under) for side, x in sides))
            case Every(name, symbol, where, body):
                every = LEMMAS[name].every
                require(not under and every and every[1](problem) == (symbol, where), "the lemma's own range")
                require(settled(condition, region) is sp.true, "the condition")
                return replace(tree, body=replay(body, region.including(where), tree))
            case Empty():
                found = contradiction(region)
                require(found or is_empty(all_of(*region.atoms)), "an empty region")
                return found or Empty()
        used = len(region.identities)
        require(settled(condition, region) is truth(tree.calibrated), "the verdict of the condition")
        if isinstance(tree, Unargued):
            require(not under, "a lemma for every value")
            return tree
        return _case(tree, Scene(problem, region), under, used)

    return Argument(margin_of(problem), replay(plan, Region().including(*problem.assumptions), None))


def _case(proposed: Case, scene: Scene, under: Every | None, used: int) -> Case:
    lemma, data = LEMMAS[proposed.lemma], {name: proposed.data[name] for name in proposed.chosen}
    if lemma.every or under:
        if not (lemma.every and under and under.lemma == lemma.name):
            raise Misapplied("it needs one lemma for every value")
        require(data[lemma.every[0]] == under.symbol, "every value")
    allowed = {*scene.problem.parameters, *([under.symbol] if under else [])}
    for value in data.values():
        require(
            value.free_symbols <= allowed and has_value(value, scene.region), "data that are real numbers"
        )
    require(lemma.calibrated == proposed.calibrated, "the lemma's own verdict")
    case = lemma.apply(scene, **data)
    return replace(case, identities=tuple(dict.fromkeys(scene.region.identities[used:])))
