"""The norms and the values of η at which a failure is most likely to show."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice, zip_longest
from random import Random

from flint import fmpq

from symcalib.crosscheck.allowed import contains, distinct, ends
from symcalib.crosscheck.infima import changes_of_best, lower_hull
from symcalib.crosscheck.instance import Instance, Regions
from symcalib.crosscheck.intervals import HALF, ONE, ZERO, End, Interval, simplest_between
from symcalib.crosscheck.links import Triple
from symcalib.crosscheck.parameters import draw_between
from symcalib.crosscheck.pieces import Piece, Ratio, constant
from symcalib.crosscheck.signs import signs
from symcalib.crosscheck.target import STRADDLES, Outcome
from symcalib.model.setting import MARGIN, SUPREMUM

_BREAKPOINTS = 6
_SLIVER = fmpq(1, 2**26)  # a smooth loss may fail only on a range of η that is exponentially narrow


def revealing_norms(instance: Instance, random: Random) -> Iterator[Interval]:
    """The allowed ones, and the most revealing first, since a budget may cut the list short."""
    allowed = instance.allowed
    if allowed.norm is not None:
        yield from [allowed.norm] if any(part.label for part in allowed.etas(allowed.norm)) else []
        return
    norms, tiny = allowed.norms(), _tiny(instance)
    edges = [
        *ends(norms, tiny)[::-1],
        *(x for each in allowed.norms_of_simple_etas() for x in ends(each, tiny)),
    ]
    radius = _fraction_above(instance.radius.high)
    stretches = [part for part in norms if part.label and not part.is_point]
    seen: list[fmpq] = []

    def drawn(index: int) -> fmpq:
        low, high, _ = stretches[index % len(stretches)]
        return draw_between(radius if index % 3 < 2 and low < radius < high else low, high, random)

    def candidates() -> Iterator[fmpq | None]:
        randoms = map(drawn, range(8 * bool(stretches)))
        if instance.hypotheses is None:  # The norm matters only through the η that it allows.
            yield from chain(edges, randoms) if allowed.ties_eta_to_norm else edges[:1]
            return
        yield from (radius + tiny * (1 - radius), *edges)
        if not instance.problem.setting.is_about_signs:
            yield from (x + offset for offset in (tiny, ZERO) for x in _norms_of_new_outcomes(instance))
        images = _images_of_breakpoints(instance, random)
        near = (image + offset for offset in (tiny, ZERO, -tiny) for image in images)
        yield from chain.from_iterable(zip_longest(near, [*islice(randoms, 2), radius, *randoms]))

    for norm in candidates():
        if norm is not None and norm not in seen and contains(norms, norm):
            seen.append(norm)
            if any(part.label for part in allowed.etas(Interval(norm))):
                yield Interval(norm)


def revealing_etas(instance: Instance, norm: Interval, regions: Regions, random: Random) -> list[Interval]:
    """For a piecewise-linear problem the gap is concave between these, so they stand for every allowed η."""
    allowed, tiny = instance.allowed.etas(norm), _tiny(instance) ** 2
    is_curved = any(region.patches for region in regions.values())
    offsets = [ZERO, tiny, -tiny]
    if is_curved and not instance.problem.setting.is_about_signs and tiny > _SLIVER:
        offsets += [_SLIVER, -_SLIVER]
    # With a single outcome nothing is bad, and one η shows that.
    etas = [tie + offset for tie in _ties(regions) or [HALF] for offset in offsets] + ends(allowed, tiny)
    for outcome, region in regions.items():
        is_always_bad = outcome is STRADDLES and instance.problem.setting.is_about_signs
        etas += [] if is_always_bad else region.changes
    if is_curved and (stretches := [part for part in allowed if part.label and not part.is_point]):
        etas += [draw_between(low, high, random) for low, high, _ in stretches]
        etas.append(random.choice([tiny, 1 - tiny]))
    return [Interval(eta) for eta in distinct(etas) if contains(allowed, eta)]


def _ties(outcomes: Iterable[Outcome]) -> list[fmpq]:
    """The η at which the target's best outcome changes, or a fraction next to it."""
    costs = [
        (_fraction_above(minus.high), _fraction_above(plus.high))
        for plus, minus in (x.costs for x in outcomes)
    ]
    return [eta for eta in changes_of_best(lower_hull(costs)) if ZERO <= eta <= ONE]


def _norms_of_new_outcomes(instance: Instance) -> list[fmpq]:
    """For each outcome, the least norm from which on an extreme hypothesis has it."""
    first: dict[Outcome, End] = {}
    for path in (path for case in instance.cases for path in case.hypotheses.paths_in_s(Interval(ONE))):
        for low, high, outcomes in instance.costs.along(path):
            for outcome in outcomes:
                first[outcome] = min(first.get(outcome, ONE), max(low, -high, ZERO))
    return [_fraction_above(norm) for norm in sorted(set(first.values()), reverse=True) if norm > ZERO]


def _tiny(instance: Instance) -> fmpq:
    """Enclosures separate a small gap from zero only at great cost, and exact numbers at none."""
    return fmpq(1, 10**6 if all(isinstance(part.label, Ratio) for part in instance.loss) else 200)


def _fraction_above(end: End) -> fmpq:
    if not isinstance(end, fmpq):
        return ONE
    return end if end.q < 2**40 else simplest_between(end, end + fmpq(1, 2**24))


def _images_of_breakpoints(instance: Instance, random: Random) -> list[fmpq]:
    """Norms at which M̲, f(x) or M̄ of an extreme hypothesis meets zero or a breakpoint of the loss."""
    breakpoints = [part.closure for part in instance.loss if part.is_point]
    chosen = random.sample(breakpoints, min(len(breakpoints), _BREAKPOINTS))
    paths = [path for case in instance.cases for path in case.hypotheses.paths_in_s(Interval(ONE))]
    images: list[End] = []

    def seen_by_loss(triple: Triple[Piece]) -> tuple[Piece, ...]:
        lower, value, upper = triple
        return {MARGIN: (value,), SUPREMUM: (lower, upper)}.get(instance.problem.setting.surrogate, triple)

    for low, high, triple in random.sample(paths, min(len(paths), 4)):
        images += [low, high]
        for level in [Interval(ZERO), *chosen]:
            for piece in (triple.lower, triple.upper) if level.sign == 0 else seen_by_loss(triple):
                side = level if random.randrange(2) else -level
                instance.work += 1 if isinstance(piece, Ratio) else 8
                images += [part.low for part in signs(piece - constant(side), low, high) if not part.label]
    found = distinct([_fraction_above(max(x, -x)) for x in images])
    random.shuffle(found)
    return sorted(
        (norm for norm in found if ZERO < norm < ONE), key=lambda norm: norm <= instance.radius.high
    )
