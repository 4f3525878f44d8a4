"""The order in which the rules are tried."""

from dataclasses import dataclass
from functools import partial

from symcalib.model.problem import ExpressionFamily, Problem
from symcalib.solver.transcendental.kernels import is_transcendental
from symcalib.tactics import (
    calibration_function,
    cells,
    conclusion,
    contenders,
    criterion,
    dips,
    domain,
    extremes,
    families,
    isolation,
    narrowest,
    near_zero,
    nearest_eta,
    one_curve,
    one_half,
    properties,
    reach,
    scale,
    signs,
    uniformity,
    witness,
)
from symcalib.tactics.rule import Rule, plain


@dataclass(frozen=True)
class Stage:
    """Alternatives, of which the first that applies is used. An optional stage may give up."""

    activity: str
    rules: tuple[Rule, ...]
    optional: bool = False
    is_about_the_family: bool = False  # its questions are likely to come again with another loss


_FamilyStage = partial(Stage, is_about_the_family=True)


# For the smaller questions that a lemma asks.
EXTREMES = Stage(
    "deriving the extremes of a function",
    (
        extremes.shift,
        extremes.scale,
        extremes.variation("none"),
        extremes.distance_from_zero,
        extremes.composition,
        extremes.variation("with a formula"),
        extremes.all_candidates,
        extremes.variation("none", everywhere=False),
        extremes.variation("named"),
    ),
)

DOMAIN = Stage("finding where the loss is defined", (domain.where_defined,))
CONTINUITY = Stage("looking for jumps in the family", (domain.without_jumps,))
CHARTS = (
    _FamilyStage("reading the family", (families.one_variable, families.one_neuron), optional=True),
    _FamilyStage("deriving M̲ and M̄", (families.ball_bounds, families.two_values)),
)
_DOMAINS = (
    DOMAIN,
    CONTINUITY,
    Stage("looking for jumps in the family", (plain("unbroken-family"), domain.jump_in_a_weight), True),
)
_SYMMETRY = _FamilyStage("testing for symmetry", (families.symmetry,), optional=True)
FAMILY = (
    *_DOMAINS,
    *CHARTS,
    _SYMMETRY,
)
SIGNS = (
    _FamilyStage("sorting the norms", (signs.robust_signs,)),
    Stage("testing whether the loss increases", (signs.never_increases,), optional=True),
    Stage("narrowing the family", (families.constants_suffice,), optional=True),
)
REACH = _FamilyStage(
    "removing the weights",
    (
        reach.values_of_a_link,
        reach.steepest_values,
        reach.intervals_of_values,
        reach.values_reached,
        reach.narrowest_edges,
        reach.edges_of_a_link,
        reach.narrowest_balls,
        reach.kinds_of_hypotheses,
    ),
)
RISKS = (
    Stage("finding the peaks of the loss", (signs.peaks,), optional=True),
    Stage("bounding the inner risk", (domain.bounded_below,)),
)
PREPARATION = (*FAMILY, *SIGNS, REACH, *RISKS)
CELLS = (
    *_DOMAINS,
    _FamilyStage("finding the cells of the target", (cells.by_the_triple,)),
    _FamilyStage("reading the family", (families.one_variable, cells.neurons_in_cells, cells.every_triple)),
    _FamilyStage("deriving M̲ and M̄", (families.ball_bounds,), optional=True),
    _SYMMETRY,
    _FamilyStage(
        "removing the weights", (cells.values_in_cells, cells.narrowest_in_cells, cells.whole_cells)
    ),
    RISKS[-1],
)


def preparation(problem: Problem) -> tuple[Stage, ...]:
    """Calibration, δ, ψ and uniform calibration all start with these."""
    return PREPARATION if _goes_by_signs(problem) else CELLS


def _goes_by_signs(problem: Problem) -> bool:
    """Signs are a short cut to the cells, but their sets of balls overlap. Restrictions make that dear."""
    setting, family = problem.setting, problem.family
    has_arcs = (
        isinstance(family, ExpressionFamily) and family.weights and not is_transcendental(family.expression)
    )
    return setting.is_about_signs and not (has_arcs and setting.surrogate.sees_ball and setting.restrictions)


CRITERION = Stage(
    "stating the criterion",
    (
        criterion.nothing_to_show,
        criterion.symmetric_criterion,
        criterion.link_criterion,
        criterion.general_criterion,
        cells.cell_criterion,
    ),
)
INEQUALITIES = (
    CRITERION,
    Stage("trying the centre", (one_half.centre_wins,), optional=True),
    Stage("trying the constants", (one_curve.constants,), optional=True),
    Stage(
        "removing η",
        (
            near_zero.right_sign,
            near_zero.slopes_at_zero,
            one_curve.left_side,
            one_curve.left_side_on_balls,
            one_half.even_part,
            narrowest.narrowest_curve,
            one_half.balance,
            contenders.first_appearance,
            contenders.contenders,
            nearest_eta.nearest_eta,
        ),
        optional=True,
    ),
    Stage("removing the norm", (one_curve.least_norm,), optional=True),
    Stage("removing scales", (scale.unit_scale,), optional=True),
    Stage("writing out the infima", (dips.dips, conclusion.candidates), optional=True),
)
SOLVE = Stage("solving for the parameters", (conclusion.solve,))
ISOLATION = Stage("isolating a parameter", (isolation.isolate,))
WITNESS = Stage("finding a witness", (witness.witness,))

_MISTAKES = Stage(
    "stating δ",
    (
        calibration_function.symmetric_calibration_function,
        calibration_function.calibration_function,
        calibration_function.costly_cells,
    ),
)
_LEAST_ETA = Stage(
    "removing η",
    (
        calibration_function.ordered_hypotheses,
        calibration_function.right_sign_costs_less,
        calibration_function.one_best_mistake,
    ),
    optional=True,
)
MISTAKES = (
    _MISTAKES,
    Stage("looking for a norm at which a sign appears", (calibration_function.closing_gap,), optional=True),
    _LEAST_ETA,
    Stage("removing the norm", (calibration_function.any_norm, calibration_function.origin), optional=True),
    Stage("comparing the mistakes", (calibration_function.straddlers_come_closest,), optional=True),
)
DELTA = Stage(
    "writing out δ",
    (
        calibration_function.case_by_case,
        calibration_function.at_the_corners,
        calibration_function.least_excess,
    ),
)
PSI = Stage("taking the convex envelope", (calibration_function.envelope,))
_LEAST_RISKS = Stage("writing out the minimal inner risks", (calibration_function.least_risks,))


def least_risks(problem: Problem) -> tuple[Stage, ...]:
    """Before the norms are sorted the weights are removed at all of them, the vacuous ones included."""
    return (*((*FAMILY, REACH, *SIGNS, *RISKS) if _goes_by_signs(problem) else CELLS), _LEAST_RISKS)


UNIFORMITY = Stage("testing uniformity", (uniformity.one_input, uniformity.no_sign_appears), optional=True)
POSITIVE_INFIMUM = (
    Stage("testing uniformity", (plain("where-calibrated"),)),
    _MISTAKES,
    _LEAST_ETA,
    Stage("testing uniformity", (uniformity.positive_infimum,)),
)
CONJUNCTION = Stage("joining the conditions", (uniformity.calibrated_and_uniform,))

PROPERTY = Stage("testing the property", (properties.never_has, plain("has-property")))
FAILURE = Stage("finding a point that shows the failure", (properties.lacks_property,), optional=True)
NORMS = (
    Stage("sorting the norms", (properties.robust_signs,)),
    Stage("testing for regularity", (properties.regularity,)),
)
ASYMMETRY = Stage("testing for symmetry", (properties.lopsided, properties.where_symmetric))
