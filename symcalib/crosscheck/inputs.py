"""The norms and the values of η at which a failure is most likely to show."""

from collections.abc import Iterator
from itertools import chain, islice, zip_longest
from random import Random

from flint import fmpq

from symcalib.crosscheck.instance import Instance, Regions
from symcalib.crosscheck.intervals import HALF, ONE, ZERO, End, Interval, simplest_between
from symcalib.crosscheck.parameters import draw_between
from symcalib.crosscheck.pieces import Ratio, constant
from symcalib.crosscheck.signs import signs
from symcalib.crosscheck.target import Outcome

_BREAKPOINTS = 6


def revealing_norms(instance: Instance, random: Random) -> Iterator[Interval]:
    """The most revealing first, since a budget may cut the list short."""
    if instance.norm is not None or instance.hypotheses is None:
        yield instance.norm or Interval(ONE)
        return
    tiny = _tiny(instance)
    radius = _fraction_above(instance.radius.high)
    randoms = (draw_between(radius if index % 3 < 2 else ZERO, ONE, random) for index in range(8))
    seen: list[fmpq] = []

    def later() -> Iterator[fmpq | None]:
        images = _images_of_breakpoints(instance, random)
        near = (image + offset for offset in (tiny, ZERO, -tiny) for image in images)
        yield from chain.from_iterable(zip_longest(near, [*islice(randoms, 2), radius, *randoms]))

    for norm in chain([radius + tiny * (1 - radius), ONE, ZERO], later()):
        if norm is not None and ZERO <= norm <= ONE and norm not in seen:
            seen.append(norm)
            yield Interval(norm)


def revealing_etas(instance: Instance, regions: Regions, random: Random) -> list[Interval]:
    """For a piecewise-linear problem the gap is concave between these, so they stand for every η."""
    tiny = _tiny(instance) ** 2
    etas = [HALF, HALF + tiny, HALF - tiny, ZERO, ONE]
    for outcome, region in regions.items():
        etas += region.changes if outcome is not Outcome.STRADDLES else []
    if any(region.patches for region in regions.values()):
        etas += [draw_between(ZERO, ONE, random), random.choice([tiny, 1 - tiny])]
    return [Interval(eta) for eta in {str(eta): eta for eta in etas}.values()]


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
    for low, high, triple in random.sample(paths, min(len(paths), 4)):
        images += [low, high]
        for level in [Interval(ZERO), *chosen]:
            for piece in (
                (triple.lower, triple.upper) if instance.on_ball or level.sign == 0 else (triple.value,)
            ):
                side = level if random.randrange(2) else -level
                instance.work += 1 if isinstance(piece, Ratio) else 8
                images += [part.low for part in signs(piece - constant(side), low, high) if not part.label]
    found = list({str(norm): norm for norm in (_fraction_above(max(x, -x)) for x in images)}.values())
    random.shuffle(found)
    return sorted(
        (norm for norm in found if ZERO < norm < ONE), key=lambda norm: norm <= instance.radius.high
    )
