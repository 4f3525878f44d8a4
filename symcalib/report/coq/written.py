"""Answer.v for a written setting on the linear family."""

from collections.abc import Hashable, Iterable
from functools import cached_property

import sympy as sp

from symcalib.model.certificate import BETTER, LABEL, SCORE, SLACK, Extreme, Failure, KeptSign, Level, Plan
from symcalib.model.derivation import Answer
from symcalib.model.setting import ADVERSARIAL, MARGIN, SUPREMUM
from symcalib.model.symbols import eta, t
from symcalib.model.written import sup
from symcalib.report.coq.names import identifiers
from symcalib.report.coq.refutation import Data, listed
from symcalib.report.coq.script import Lines, binder, block, indented, step
from symcalib.report.coq.syntax import Syntax
from symcalib.terms import conjuncts, sorted_symbols, subterms

# Defs comes last, so that the statement's words are those of that file.
_IMPORTS = [
    "Require Calibration.Arithmetic.",
    "Require Import List Reals Calibration.Cases Calibration.Written Calibration.Defs.",
    "Import ListNotations.",
    "Open Scope R_scope.",
]
_WORDS = "(inf sup : extreme) (label t : R)"


class Development:
    def __init__(self, answer: Answer, plan: Plan) -> None:
        self.problem, self.condition, self.plan = answer.problem, answer.condition, plan
        self.setting = self.problem.setting
        self.assumptions = list(dict.fromkeys(x for each in answer.assumptions for x in conjuncts(each)))
        self.parameters = self._parameters_in(*self.problem.parameters, self.condition, *self.assumptions)
        self.extremes = {x: Data(f"extreme{i}", x.proof) for i, x in enumerate(plan.extremes, 1)}
        self.necessity, self.sufficiency = (
            Data("necessity", plan.necessity),
            Data("sufficiency", plan.sufficiency),
        )

    @cached_property
    def syntax(self) -> Syntax:
        proofs = [self.plan.necessity, self.plan.sufficiency, *(x.proof for x in self.plan.extremes)]
        own = [
            eta,
            SCORE,
            BETTER,
            SLACK,
            *(x for proof in proofs for x in proof.variables if x not in (t, LABEL)),
        ]
        own += [x.approach.between for x in self._failures if x.approach]
        return Syntax(identifiers([*self.parameters, *own]) | {t: "t", LABEL: "label"})

    def text(self) -> str:
        syntax, names = self.syntax, [self.syntax.names[x] for x in self.parameters]
        losses = f"(linear d) ({self._surrogate}) ({self._target})"
        claim = (
            f"calibrated_for d ({self._allowed}) {losses} <-> {self._applied('condition', self.condition)}"
        )
        assumptions = ["(2 <= d)%nat", *map(syntax.formula, self.assumptions)]
        used = [data for each, data in self.extremes.items() if each in self._stated_extremes]
        lines = [
            *_IMPORTS,
            "",
            *self._definitions(),
            "",
            "(* The cases of the proof. Coq checks them, so the reader may skip to the theorem. *)",
            "Open Scope positive_scope.",
            *(line for data in (*used, self.necessity, self.sufficiency) for line in data.definitions()),
            "Close Scope positive_scope.",
            "",
            f"Theorem answer : forall (d : nat){binder(names)},",
            *indented([" ".join(f"{each} ->" for each in assumptions), f"({claim})."]),
            "Proof.",
            *indented(
                [f"intros {' '.join(['d', *names, 'Dimension', *self._assumed.values()])}.", *self._proof()]
            ),
            "Qed.",
            "",
            "Print Assumptions answer.",
        ]
        return "\n".join(lines) + "\n"

    # The statement.

    @staticmethod
    def _parameters_in(*terms: sp.Basic) -> list[sp.Symbol]:
        return [x for x in sorted_symbols(*terms) if x not in (t, eta)]

    def _names_in(self, term: sp.Basic) -> list[str]:
        return [self.syntax.names[x] for x in self._parameters_in(term)]

    def _applied(self, name: str, term: sp.Basic) -> str:
        return " ".join([name, *self._names_in(term)])

    def _definitions(self) -> Lines:
        def definition(name: str, term: sp.Basic, more: str, body: str) -> str:
            return f"Definition {name}{binder(self._names_in(term))}{more} := {body}."

        syntax, loss, target = self.syntax, self.problem.loss, self.setting.target.expression
        words = "(t : R)" if self.setting.surrogate in (MARGIN, SUPREMUM) else _WORDS
        lines = [definition("phi", loss, f" {words} : R", syntax.term(loss))]
        if self.setting.target != ADVERSARIAL:
            lines.append(definition("target", target, f" {_WORDS} : R", syntax.term(target)))
        allowed = self.setting.allowed
        lines.append(
            definition("allowed", allowed, f" (t {syntax.names[eta]} : R) : Prop", syntax.formula(allowed))
        )
        return [*lines, definition("condition", self.condition, " : Prop", syntax.formula(self.condition))]

    @property
    def _ball(self) -> str:
        return f"d {self.syntax.argument(self.problem.radius)}"

    @property
    def _surrogate(self) -> str:
        kinds = {MARGIN: "margin", SUPREMUM: f"supremum {self._ball}"}
        kind = kinds.get(self.setting.surrogate, f"written {self._ball}")
        return f"{kind} ({self._applied('phi', self.problem.loss)})"

    @property
    def _target(self) -> str:
        if self.setting.target == ADVERSARIAL:
            return f"adversarial {self._ball}"
        return f"written {self._ball} ({self._applied('target', self.setting.target.expression)})"

    @property
    def _allowed(self) -> str:
        return self._applied("allowed", self.setting.allowed)

    # The proof.

    @cached_property
    def _assumed(self) -> dict[Hashable, str]:
        return {formula: f"Assumed{i}" for i, formula in enumerate(self.assumptions, 1)}

    def _extremes_in(self, term: sp.Expr) -> list[Extreme]:
        return [each for each in self.extremes if each.node in subterms(term)]

    @cached_property
    def _stated_extremes(self) -> list[Extreme]:
        """The library knows that of the adversarial loss."""
        own = [] if self.setting.target == ADVERSARIAL else self._extremes_in(self.setting.target.expression)
        return list(dict.fromkeys([*self._extremes_in(self.problem.surrogate), *own]))

    @cached_property
    def _failures(self) -> list[Failure]:
        return [x for x in self.necessity.clauses if isinstance(x, Failure)]

    def _proof(self) -> Lines:
        lines = [line for each in self._stated_extremes for line in self._extreme(each)]
        extremes = self._extremes_in(self.problem.surrogate)
        if self.setting.surrogate == MARGIN:
            loss = "apply reads_margin."
        elif self.setting.surrogate == SUPREMUM:
            loss = f"apply reads_supremum. exact ({self._fact(extremes[0])} 1)."
        else:
            loss = self._reading("phi", extremes)
        target = self._reading("target", self._extremes_in(self.setting.target.expression))
        if self.setting.target == ADVERSARIAL:
            target = "apply reads_adversarial. Arithmetic.arithmetic."
        lines += step(
            "the loss on the line", [f"eassert (Loss : reads d ({self._surrogate}) _).", *block([loss])]
        )
        lines += step(
            "the target on the line", [f"eassert (Target : reads d ({self._target}) _).", *block([target])]
        )
        return [
            *lines,
            "split.",
            *step("the claim that the condition is necessary", block(self._necessity())),
            *step("the claim that the condition is sufficient", block(self._sufficiency())),
        ]

    def _fact(self, extreme: Extreme) -> str:
        return self.extremes[extreme].name.title()

    def _extreme(self, extreme: Extreme) -> Lines:
        syntax, radius = self.syntax, self.syntax.argument(self.problem.radius)
        word, pick = ("highest", "Rmax") if isinstance(extreme.node, sup) else ("lowest", "Rmin")
        function, places = syntax.function(t, extreme.node.args[0]), listed(map(syntax.term, extreme.places))
        claim = f"forall label t : R, {word} {radius} {function} t (picked {pick} {function} {places})"
        opening = f"intros label t. apply {word}_among. intros {syntax.names[SCORE]} Missed."
        proof = [opening, *self._use(self.extremes[extreme], {}, [LABEL, t, SCORE])]
        name = f"the value of {syntax.term(extreme.node)}"
        return step(name, [f"assert ({self._fact(extreme)} : {claim}).", *block(proof)])

    def _reading(self, name: str, extremes: list[Extreme]) -> str:
        rules = [
            f"({'Sup' if isinstance(x.node, sup) else 'Inf'} _ _ ({self._fact(x)} label t))" for x in extremes
        ]
        rewriting = "".join(f"rewrite ?{rule}. " for rule in rules)
        return f"apply reads_written. intros inf sup label t Inf Sup. unfold {name}. {rewriting}reflexivity."

    def _use(self, data: Data, hypotheses: dict[Hashable, str], bound: Iterable[sp.Symbol]) -> Lines:
        named: dict[Hashable, str] = {x: x for x in data.clauses if isinstance(x, str)}
        return data.use(self.syntax, named | self._assumed | hypotheses, [*self.parameters, *bound])

    def _slack(self, data: Data) -> tuple[Lines, dict[Hashable, str]]:
        kept = [x for x in data.clauses if isinstance(x, KeptSign)]
        names: dict[Hashable, str] = {x: f"Kept{i}" for i, x in enumerate(kept, 1)}
        functions = listed(self.syntax.function(SLACK, x.polynomial) for x in kept)
        pattern = " & ".join([self.syntax.names[SLACK], "Slack", *names.values(), "_"])
        return [f"destruct (slack {functions}) as ({pattern}); [polynomial |]."], names

    def _necessity(self) -> Lines:
        syntax, bound = self.syntax, [SLACK]
        lines, hypotheses = self._slack(self.necessity)
        for i, failure in enumerate(self._failures, 1):
            hypotheses[failure] = f"Witness{i}"
            terms = map(syntax.argument, (failure.norm, failure.eta, failure.score, failure.better))
            lemma = f"is_beaten Dimension Loss Target _ Calibrated {' '.join(terms)}"
            if approach := failure.approach:
                bound += (new := [failure.rival, approach.between])
                limit = f"{syntax.argument(approach.place)} {syntax.function(SCORE, approach.piece)}"
                use, side = f"limit_{lemma} {limit}", "; [polynomial |]"
            else:
                bound += (new := [failure.rival])
                use, side = f"bad_{lemma}", ""
                if failure.floor is not None:
                    use = f"cell_{lemma} {syntax.argument(failure.floor)}"
            lines.append(
                f"destruct ({use}) as ({' & '.join(syntax.names[x] for x in new)} & Witness{i}){side}."
            )
        opening = "intros Calibrated. apply Classical_Prop.NNPP; intros Condition."
        return [opening, *lines, *self._use(self.necessity, hypotheses, bound)]

    def _sufficiency(self) -> Lines:
        syntax, levels = self.syntax, [x for x in self.sufficiency.clauses if isinstance(x, Level)]
        lines, hypotheses = self._slack(self.sufficiency)
        hypotheses |= {x: f"Level{i}" for i, x in enumerate(levels, 1)}

        def pair(level: Level) -> str:
            height = f"risk_of Loss {syntax.names[eta]} {syntax.argument(level.place)}"
            height = height if level.limit is None else syntax.term(level.limit)
            return f"({syntax.term(level.challenger)}, {height})"

        names = [syntax.names[SCORE], syntax.names[BETTER], "Bad", *(hypotheses[x] for x in levels)]
        return [
            "intros Condition. apply (calibrated_by_levels Dimension Loss Target).",
            f"intros t {syntax.names[eta]} Asked.",
            *lines,
            f"exists {listed(map(pair, levels))}.",
            f"intros {' '.join(names)}.",
            *self._use(self.sufficiency, hypotheses, [t, eta, SCORE, BETTER, SLACK]),
        ]
