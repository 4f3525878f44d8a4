"""What the two checks found, in words."""

from symcalib.model.evidence import RandomCheck, SymbolicCheck
from symcalib.report.document import Section, Wordings


def checks_section(symbolic: SymbolicCheck | None, random: RandomCheck | None, *more: str) -> Section:
    lines = [*replayed("Symbolic", symbolic), *_sampled(random), *more]
    origin = "derived and checked" if random and random.passed else "derived"
    credit = Wordings(formal=[f"This was {origin} by symcalib."])
    return Section("Checks", [credit, *lines] if lines else [], "small")


def replayed(label: str, *checks: SymbolicCheck | None) -> list[str]:
    """One line for those of the checks that ran, with what they rest on outside the kernel."""
    ran = [each for each in checks if each]
    if not ran:
        return []
    proofs = "proof" if len(ran) == 1 else "proofs"
    outcome = f"the kernel replayed the {proofs}" if all(each.passed for each in ran) else "not passed"
    proved, owed = sum(each.proved for each in ran), sum(each.obligations for each in ran)
    sentences = [f"{label}: {outcome}, with {proved} of {owed} obligations proved."]
    rules: dict[str, list[str]] = {}
    relied = [reliance for each in ran for reliance in each.outside]
    for reliance in (each for each in relied if each.is_proof):
        rules.setdefault(reliance.procedure, []).append(reliance.rule)
    for procedure, names in rules.items():
        count = "1 of them rests" if len(names) == 1 else f"{len(names)} of them rest"
        sentences.append(f"{count} on {procedure}, outside the kernel ({', '.join(dict.fromkeys(names))}).")
    sentences += [f"The witness is not proved; it passed {x.procedure}." for x in relied if not x.is_proof]
    return [" ".join(sentences)]


def untested(reason: str | None) -> str:
    return f"not passed, as {reason}. The answer is untested by the random check."


def _sampled(random: RandomCheck | None) -> list[str]:
    if random is None:
        return []
    if not random.finished and not random.failure:
        return [f"Random: {untested(random.reason)}"]
    regions = ", ".join(f"{count} {region}" for region, count in random.parameter_points.items() if count)
    detail = f"seed {random.seed}" + (f"; parameter values: {regions}" if regions else "")
    tally = f"{random.points} point{'' if random.points == 1 else 's'} ({detail})"
    if not (random.passed or random.failure):
        return [f"Random: {tally}; {untested(random.reason)}"]
    outcome = "none disagrees with the definition" if random.passed else "the answer was refuted"
    unsettled = f"; {random.inconclusive} inconclusive" if random.inconclusive else ""
    return [f"Random: {tally}; {outcome}{unsettled}."]
