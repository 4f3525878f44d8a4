"""The loop that applies the rules."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import takewhile

from symcalib.model.derivation import Step
from symcalib.model.problem import Problem
from symcalib.model.symbols import G, Lambda, W, gamma
from symcalib.solver.solver import Solver
from symcalib.tactics import (
    bias,
    centre,
    continuity,
    criterion,
    domain,
    edges,
    families,
    mistakes,
    norms,
    one_half,
    quantities,
    reach,
    slopes,
    solving,
    uniformity,
)
from symcalib.tactics.rule import Rule
from symcalib.tactics.state import State
from symcalib.terms.errors import Undecided


@dataclass(frozen=True)
class Stage:
    """Alternatives, of which the first that applies is used. An optional stage may give up."""

    activity: str
    rules: tuple[Rule, ...]
    optional: bool = False


STAGES = (
    Stage("finding where the loss is defined", (domain.where_defined,)),
    Stage("looking for jumps in the family", (continuity.without_jumps,)),
    Stage("looking for jumps in the family", (continuity.jump_in_a_weight,)),
    Stage("reading the family", (families.one_variable, families.one_neuron, families.two_values)),
    Stage("deriving M̲ and M̄", (families.ball_bounds,)),
    Stage("testing for symmetry", (families.symmetry,), optional=True),
    Stage("sorting the norms", (norms.robust_signs,)),
    Stage("testing whether the loss increases", (norms.never_increases,), optional=True),
    Stage("narrowing the family", (families.constants_suffice,), optional=True),
    Stage(
        "removing the weights",
        (
            bias.intervals_of_values,
            reach.values_reached,
            edges.narrowest_edges,
            edges.edges_of_a_link,
            reach.narrowest_balls,
            reach.kinds_of_hypotheses,
        ),
    ),
    Stage("finding the peaks of the loss", (norms.peaks,), optional=True),
    Stage("bounding the inner risk", (domain.bounded_below,)),
    Stage(
        "stating the criterion",
        (
            criterion.nothing_to_show,
            criterion.symmetric_criterion,
            criterion.link_criterion,
            criterion.general_criterion,
        ),
    ),
    Stage("trying the centre", (centre.centre_wins,), optional=True),
    Stage("removing η", (slopes.slopes_at_zero, one_half.even_part, one_half.balance), optional=True),
    Stage("writing out the infima", (solving.candidates,), optional=True),
    Stage("solving for the parameters", (solving.solve,)),
)


# δ, ψ and uniform calibration branch off where the criterion is stated.
PREPARATION = tuple(takewhile(lambda stage: criterion.general_criterion not in stage.rules, STAGES))
REACH = next(stage for stage in STAGES if reach.kinds_of_hypotheses in stage.rules)
_MISTAKES = Stage("stating δ", (mistakes.symmetric_calibration_function, mistakes.calibration_function))
_LEAST_ETA = Stage(
    "removing η",
    (mistakes.ordered_hypotheses, mistakes.right_sign_costs_less, mistakes.one_best_mistake),
    optional=True,
)
DELTA_STAGES = (
    _MISTAKES,
    Stage("looking for a norm at which a sign appears", (mistakes.closing_gap,), optional=True),
    _LEAST_ETA,
    Stage("removing the norm", (mistakes.any_norm, mistakes.origin), optional=True),
    Stage("comparing the mistakes", (mistakes.straddlers_come_closest,), optional=True),
    Stage("writing out δ", (quantities.case_by_case, quantities.at_the_corners, quantities.least_excess)),
)
PSI_STAGES = (Stage("taking the convex envelope", (quantities.envelope,)),)
LEAST_RISKS = Stage("writing out the minimal inner risks", (quantities.least_risks,))
UNIFORMITY = Stage("testing uniformity", (uniformity.one_input, uniformity.no_sign_appears), optional=True)
UNIFORM_STAGES = (_MISTAKES, _LEAST_ETA, Stage("testing uniformity", (uniformity.positive_infimum,)))
CONJUNCTION = Stage("joining the conditions", (uniformity.calibrated_and_uniform,))


def all_rules() -> list[Rule]:
    stages = (*STAGES, *DELTA_STAGES, *PSI_STAGES, LEAST_RISKS, UNIFORMITY, *UNIFORM_STAGES, CONJUNCTION)
    return list(dict.fromkeys(rule for stage in stages for rule in stage.rules))


def start(problem: Problem) -> State:
    # A condition reads best solved for the loss's own parameters.
    last = [G, Lambda, W, gamma]
    own = [symbol for symbol in problem.parameters if symbol not in last]
    own.sort(key=lambda symbol: symbol not in problem.loss.free_symbols)
    state = State(problem, Solver([*own, *last]), problem.assumptions)
    domain.refuse_contradictions(state)
    return state


def apply_stage(stage: Stage, state: State, barred: Collection[str] = ()) -> tuple[State, Step | None]:
    """Use the first rule, not `barred` by name, that applies and whose side conditions can be proved."""
    obstacle = None
    for rule in stage.rules:
        if rule.name in barred:
            continue
        try:
            conclusion = rule.apply(state)
        except Undecided as error:
            obstacle = error
            continue
        if conclusion and all(state.solver.proves(each.claim, each.given) for each in conclusion.provided):
            step = Step(rule.name, rule.uses, conclusion.result, tuple(conclusion.provided))
            return replace(state, **conclusion.adds), step
        if conclusion and rule is stage.rules[-1]:
            obstacle = Undecided(f"a side condition of the rule {rule.name} could not be proved")
    if obstacle and not stage.optional:
        if state.jump:
            obstacle.args = (f"{obstacle}; the family's jump at {state.jump} rules out shorter arguments",)
        raise obstacle
    return state, None
