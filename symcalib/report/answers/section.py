"""A user's claims as one section of a paper: the setting, the results with their proofs, and the lemmas."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from typing import NamedTuple

import networkx as nx
import sympy as sp

from symcalib.model.argument import Argument, Case
from symcalib.model.audit import CheckedClaim, WrittenClaim
from symcalib.model.derivation import Answer
from symcalib.model.problem import Family, Problem
from symcalib.model.sentence import Sentence, say
from symcalib.model.setting import ADVERSARIAL
from symcalib.model.survey import BoundsAnswer
from symcalib.model.symbols import gamma
from symcalib.report import definitions, lemmas, prose, witnesses
from symcalib.report.answers import derive
from symcalib.report.answers.check import explanation
from symcalib.report.checks import untested
from symcalib.report.document import (
    Block,
    Citing,
    Display,
    Document,
    Items,
    Latex,
    Proof,
    Section,
    Theorem,
)
from symcalib.report.notation import as_latex
from symcalib.report.printers.latex_paragraphs import filled
from symcalib.report.reasons import alarm
from symcalib.report.written import own_loss, own_target
from symcalib.terms import Formula, all_of, compare

_INPUTS = r"""Inputs $x$ lie in the unit ball, in dimension at least~2, and have labels $y = \pm 1$. An
adversary may move an input by at most $\gamma$, where $0 < \gamma < 1$."""
_CREDIT = (
    "The propositions were derived with symcalib, whose kernel replayed their proofs. A step that rests on "
    "its solver alone says so."
)


class Entry(NamedTuple):
    claim: CheckedClaim
    argument: Argument | None = None
    interruption: str | None = None  # why the search for an argument was cut short


def section(entries: Sequence[Entry], refuted: Collection[str]) -> Document:
    """`refuted` has the ids of the false statements."""
    writer = _Writer(entries, refuted)
    return [
        Latex(r"\section{Calibration}"),
        alarm(each.claim.reason for each in entries),
        Latex(r"\subsection{Setting}"),
        *writer.setting(),
        Latex(r"\subsection{Results}"),
        _CREDIT if any(each.claim.holds for each in entries) else None,
        *(block for each in _in_order(entries) for block in writer.result(each)),
        lemmas.after_a_setting(Latex(r"\subsection{Lemmas}"), [x.claim.written.problem for x in entries]),
    ]


def _in_order(entries: Sequence[Entry]) -> list[Entry]:
    """As they are given, except that each waits for those that it uses."""
    places = {each.claim.id: place for place, each in enumerate(entries)}
    order: nx.DiGraph[int] = nx.DiGraph()
    for place, each in enumerate(entries):
        order.add_node(place)
        order.add_edges_from((places[id], place) for id in each.claim.uses if id in places)
    return [entries[place] for place in nx.lexicographical_topological_sort(order)]


def _family_names(problems: Sequence[Problem]) -> dict[Family, str]:
    """A written family has a number, and so has each of several with one name."""
    families = list(dict.fromkeys(each.family for each in problems))
    if len(families) == 1:
        return {families[0]: definitions.ANY_FAMILY}
    totals, names = Counter(each.name for each in families), {}
    for place, family in enumerate(families, start=1):
        index = [rf"\mathrm{{{family.name}}}"] if family.name else []
        if totals[family.name] > 1 or not index:
            index.append(str([each.name for each in families[:place]].count(family.name)))
        names[family] = f"{definitions.ANY_FAMILY}_{{{','.join(index)}}}"
    return names


def _distinct(
    words: Callable[[Problem], str], problems: Sequence[Problem], is_unusual: Callable[[Problem], bool]
) -> list[str]:
    return list(dict.fromkeys(map(words, sorted(problems, key=is_unusual))))


class _Writer:
    def __init__(self, entries: Sequence[Entry], refuted: Collection[str]) -> None:
        self._entries, self._refuted = entries, refuted
        self._by_id = {each.claim.id: each.claim for each in entries}
        claims = [each.claim.written for each in entries]
        self._problems = [each.problem for each in claims]
        self._of_losses = [each.problem for each in claims if not each.bounds]
        self._families = _family_names(self._problems)
        # The setting names the first of each, and a result names any other.
        self._metrics = _distinct(definitions.metric, self._problems, lambda x: x.p != 2)
        named = [each for each in self._of_losses if own_target(each.setting) is None]
        self._targets = _distinct(definitions.target, named, lambda x: x.setting.target != ADVERSARIAL)

    def setting(self) -> Document:
        unless = " unless a result names another" if len(self._metrics) > 1 else ""
        dual = "" if all(each.p == 2 for each in self._problems) else ", and weights in its dual"
        measured = Latex(f"Inputs and moves are measured in {self._metrics[0]}{unless}{dual}.")
        inputs: Block = [definitions.CITING, Latex(_INPUTS), measured]
        families = [definitions.of_the_family(*each) for each in self._families.items()]
        if len(families) > 1:
            families.append(say("In the definitions below, ℋ is any of these families."))
        if not self._of_losses:
            return [inputs, families, definitions.of_the_ball()]
        leaves = (leaf for each in self._entries if each.argument for _, leaf in each.argument.leaves)
        failures = [leaf for leaf in leaves if isinstance(leaf, Case) and not leaf.calibrated]
        witness = witnesses.definition(failures) if failures else []
        return [
            inputs,
            families,
            Latex(filled(self._losses())),
            [*definitions.of_calibration(*self._of_losses), *witness],
        ]

    def _losses(self) -> str:
        """In LaTeX. What is written out stands in its own result."""
        problems = self._of_losses
        of_phi = [each for each in problems if own_loss(each) is None]
        surrogates = _distinct(definitions.surrogate, of_phi, lambda x: x.setting.surrogate.sees_ball)
        said = [rf"A function $\phi$ gives {' or '.join(surrogates)}."] if of_phi else []
        if len(of_phi) < len(problems):
            who = "A result may instead write out" if of_phi else "Each result writes out"
            said.append(rf"{who} its loss $\ell(f, x, y)$.")
        is_written = any(own_target(each.setting) is not None for each in problems)
        own = [r"the target $\ell_{\mathrm{target}}(f, x, y)$ that the result writes out"] * is_written
        said.append(f"It is a surrogate for {' or, where a result says so, for '.join(self._targets + own)}.")
        if any(each.setting.restrictions for each in problems):
            said.append(r"All inputs and probabilities are allowed, unless a result allows only some.")
        return " ".join(said)

    def result(self, entry: Entry) -> Document:
        claim, written, answer = entry.claim, entry.claim.written, entry.claim.answer
        if not (claim.holds and answer):
            return [self._finding(claim)]
        cautions = [f"Random check: {untested(claim.untested)}"] if claim.untested else []
        cautions += [derive.CUT_SHORT.format(entry.interruption)] if entry.interruption else []
        return [
            Theorem("proposition", self._stated(claim, "Then"), written.title, written.id),
            Proof(_proof(written, answer, entry.argument)),
            list(self._uses(claim)),
            Section("Caution", cautions, "small"),
        ]

    def _finding(self, claim: CheckedClaim) -> Block:
        """What stands in the place of a proposition. It has no label, so nothing can cite it as one."""
        title = f"{'Undecided' if claim.holds is None else 'False'} claim"
        found = [explanation(claim)]
        if claim.holds is None and isinstance(answer := claim.answer, Answer):
            found += derive.partial_conditions(answer)
        stated = self._stated(claim, "It was claimed that")
        return [Section(f"{title} ({claim.name})", [*stated, *found]), Latex(r"\medbreak")]

    def _stated(self, claim: CheckedClaim, opening: str) -> Document:
        written, problem = claim.written, claim.written.problem
        # Every other fixed value stands in the formulas, in place of its name.
        radius = [compare(gamma, "==", problem.radius)] if problem.radius != gamma else []
        assumed = (claim.answer or problem).assumptions
        known = all_of(*radius, *(each for each in assumed if each not in definitions.STANDING))
        family = f"${self._families[problem.family]}$"
        metric = "" if (own := definitions.metric(problem)) == self._metrics[0] else f" in {own}"
        if written.bounds:
            lower, upper = (
                compare(sp.Symbol(x), "==", y) for x, y in zip(("M̲", "M̄"), written.bounds, strict=True)
            )
            return [
                None if known is sp.true else say("Let {known}.", known=known),
                Latex(rf"{opening} each $f$ in {family} has, where $|s| \le 1${metric and ' and'}{metric},"),
                *(Display(lower), "and", Display(upper, ".")),
            ]
        target = definitions.target(problem)
        name = f"the {problem.setting.target.name} 0/1 loss" if target in self._targets else target
        target = "" if target in self._targets[:1] else f" with respect to {name}"
        norm = "" if problem.norm is None else rf" at the inputs with $\|x\| = {as_latex(problem.norm)}$"
        is_written = own_loss(problem) is not None
        loss = definitions.surrogate(problem) if is_written else f"the {problem.setting.surrogate.name} loss"
        allowed = " and" * bool(norm and problem.setting.restrictions) + definitions.at_the_allowed(problem)
        calibrated = f"{family}-calibrated{target}{norm}{allowed}{metric}"
        claimed = derive.conclusion(problem, written.condition, loss, calibrated, opening)
        return [*definitions.of_the_loss(problem, known), *definitions.of_the_scope(problem), claimed]

    def _uses(self, claim: CheckedClaim) -> Iterator[Block]:
        """The proof is symcalib's own, so it stands even if something that the claim uses does not."""
        unproved = {id: x for id in claim.uses if (x := self._by_id.get(id)) and not x.holds}
        refuted = [id for id in claim.uses if id in self._refuted]
        if sound := [id for id in claim.uses if id not in (*unproved, *refuted)]:
            yield Citing("This result builds on {}.", sound)
        for id in refuted:
            yield Citing("The proof does without {}, which is false as printed.", [id])
        for each in unproved.values():
            standing = "undecided" if each.holds is None else "false"
            yield f"The proof does without the {standing} claim ({each.name})."


def _proof(claim: WrittenClaim, answer: Answer | BoundsAnswer, argument: Argument | None) -> Document:
    """It is of what was derived, which the claim may put in another way."""
    if isinstance(answer, Answer):
        answer = answer if claim.condition == answer.solved else answer.as_found
        return [_restated(claim.condition, answer.stated), *derive.proof(answer, argument)]
    is_same = [*map(as_latex, claim.bounds or ())] == [as_latex(answer.lower), as_latex(answer.upper)]
    closing = (
        "This is the claim." if is_same else "Only the solver checked that these equal the claimed formulas."
    )
    return [[prose.IN_STEPS, Items(prose.with_legend(answer.steps), numbered=True), closing]]


def _restated(claimed: Formula, derived: Formula) -> Sentence | None:
    if as_latex(claimed) == as_latex(derived):
        return None
    if claimed in (sp.true, sp.false):
        subject, holds = say("{derived}", derived=derived), claimed
    else:
        subject, holds = say("the condition"), derived
    words = {sp.true: "always holds", sp.false: "never holds"}.get(holds, "is equivalent to {derived}")
    template = f"Under the assumptions, {{subject}} {words}; only the solver checked this."
    return say(template, subject=subject, derived=derived)
