"""How much work each method may do. Running out gives "undecided" or a longer formula, never a wrong answer.

Work is counted, not timed, so that a busy machine decides the same problems. The unit of `effort` is the cell
of the exact procedure. The only clock is the user's time limit, which the supervisor keeps.
"""

from dataclasses import dataclass

from symcalib.terms.errors import OutOfEffort

# Rates of exchange, so that one effort serves every method.
Z3_STEPS_PER_CELL = 50
CELLS_PER_CASE = 100

# The exact procedure.
SIDE_PROOF_CELLS = 30_000  # a proof that can be done without must not use up the run
PRUNING_CELLS = 1_000  # less still, since it only shortens a term
VARIABLE_ORDERS = 4  # they take turns, because the cost varies a hundredfold with the order
FIRST_TURN_CELLS = 20_000  # a good order mostly ends within it; each later turn is four times as long
ORDERING_POINTS = 6  # enough to meet the polynomials by which the orders are ranked
POLYLINE_KNOTS = 16  # from this many on, a binder over polylines is swept rather than covered
LADDER_CASES = 8  # from this many on, the cases of a term are put in order, so as to bisect among them

# z3. A few of its algebraic routines count no steps, so the size of what it is given is limited too.
Z3_STEPS = 3_000_000  # for one query; past it the exact procedure is the better hope
Z3_STEPS_FOR_A_CASE = 40_000  # it is asked for each case, and a case that it leaves in is only more work
Z3_UNFINISHED = 3  # such queries, after which it gets a new context
Z3_INSTANCES = 60  # of the quantifiers of one formula; each makes the next query slower
Z3_GATES = 60_000  # of a formula's text, which grows exponentially with nested cases
Z3_NODES = 1_500  # of a term with its infima written out; in a longer one they are fitted one by one
Z3_POWER = 16  # of a symbol in a case; higher ones stall it
Z3_TERMS = 12  # of a transcendental atom; it gets nowhere with longer ones
RELAXED_DEGREE = 8  # of a relation between kernels, which costs z3 more than it tells beyond that

# The replay. Another method takes over where one runs out.
Z3_STEPS_IN_THE_KERNEL = 60_000  # for one query; few that need more are proved at all
FORMULA_CHECK_CELLS = 10_000  # after which a formula is derived again rather than checked

# Guesses. Each refuted one adds a point, and a short answer needs few.
CONDITION_GUESSES = 150
CLOSED_FORM_GUESSES = 80
CASE_CONDITION_GUESSES = 60  # fewer, since the list of cases is an answer too
PRUNING_GUESSES = 12  # fewer still, since the term as it is will do
BISECTIONS = 5  # towards a boundary, after each refutation
DERIVATIVE_ROUNDS = 4  # to tell apart points with the same signs; each multiplies the polynomials
FORMULA_PIECES = 40  # a closed form with more is of no use to a reader
WIDEST_EXTREME = 3  # arguments of an inner Min or Max; all subsets up to this size are tried
PAIRED_LITERALS = 160  # all pairs of the cheapest ones are tried as clauses
COVER_NODES = 1_500  # in the search for the cheapest clauses, whose first answer is already right
PRUNED_NODES = 4_000  # a longer term is left alone, since each node is evaluated at each point

# Points to guess from. Exact ones are dear, and floating-point ones cheap.
CONDITION_POINTS = 10  # exact; refutations supply the telling ones
CLOSED_FORM_POINTS = 12  # exact, for each variable; each piece needs one
PRUNING_POINTS = 80  # a branch that they all miss costs a refutation
CASE_POINTS = 150  # a case that they all miss costs a query to z3
ORDER_POINTS = 60  # a wrong guess at how two numbers compare costs a failed proof
TREND_POINTS = 24  # they need only catch claims that are plainly false

# The case analysis. A long atom counts as several cases.
CASES = 400  # for one question; their number grows exponentially with the atoms
FEW_CASES = 30  # for a proof that can be done without, or that another method may give
TABLE_CASES = 60  # for the tables of one curve, which the solver can do without
TABLES = 6  # of one curve; a reader would not check more
TABLE_KNOTS = 16  # of a polynomial curve; the tables take time that is cubic in them
AGREEMENT_CASES = 12  # to show that two formulas agree, which only saves a branch
COUNTEREXAMPLE_POINTS = 3  # of a failing case; only rounding can spoil one
MOVED_POINTS = 4  # from which a case that no point lies in is sought, along each axis
QUICK_TERMS = 3  # a longer transcendental atom waits until the cheap parts have been tried
QUICK_RELATIONS = 6  # a formula with more waits too, and is put to z3 whole
SIGN_DERIVATIVES = 6  # taken to find the sign of a function; each is longer than the last
SIGN_TERMS = 120  # of a derivative; a longer one has stopped getting simpler
CERTIFICATE_TERMS = 150_000  # in all the steps that show one sign on an orthant
CERTIFICATE_CUTS = 2  # places at which a region is cut in two, each tried alone
BOUND_TERMS = 8  # of an inequality that is to become a coordinate; half as many before any has
ELIMINATED_TERMS = 200  # of an equation from which a parameter is eliminated
ELIMINANT_TERMS = 3_000  # of what is then left to factor, and a tenth as many of each factor
CROSSING_DEPTH = 1  # derivatives, down to which a single crossing is looked for
WINDOW_CASES = 60  # for the signs on a wider interval than was asked for
FAILED_CASES = 200  # for all such attempts that fail in one region
FACTOR_CASES = 15  # to show that one factor of an eliminant keeps its sign
TAYLOR_TERMS = 4  # for a sign beside a point; a function that is flatter is mostly 0
SERIES_ORDERS = (1, 2, 4, 8)  # terms of each series in a limit, doubled while the leading ones cancel
SERIES_TERMS = 300  # of a whole expansion, whose products grow quadratically
ZERO_BISECTIONS = 100  # to enclose a zero; halving alone reaches the width that is wanted in fewer
FACTORED_OPERATIONS = 30  # of a term with exponentials, which SymPy is slow to factor

# Solving a condition for a parameter. Sizes are in nodes; an atom that is left alone is only rearranged.
ISOLATED_NODES = 80  # of an atom, which is expanded and factored
ISOLATED_TERMS = 14  # once it is expanded; the solution of a longer one would be of no use to a reader
ISOLATING_CELLS = 1_500  # for the proof of one sign; there are many, and the verdict needs none
ISOLATING_STEPS = 40  # for one atom, in all its cases
ISOLATING_SPLITS = 8  # of them
SPLITS_UNASKED = 1  # more cases would read worse than the atom did
GROWTH_FOR_A_CLEAR_SIDE = 30  # of an atom with a parameter on both sides, or the loss's on the right

# The proof by cases and tables. Without one, the solver's derivation is printed.
ARGUED_REGIONS = 80  # in which the lemmas are tried, for each part of the condition
NESTED_SPLITS = 6  # a reader would lose track of more
SIGN_QUESTIONS = 6_000  # in the whole search, which a reader of the text output waits for
REGIONS_FOR_A_MINIMISER = 12  # fewer, since the proof stands without a formula for its witness
CASES_OF_A_SHORT_PROOF = 10  # beyond these, no case is split for the sake of such a formula
SPLITS_TRIED = 3  # the signs that were most often in the way

# The certificate of a written setting. Without one, the answer stands uncertified.
CERTIFIED_CASES = 20_000  # questions to z3, for one refutation
Z3_STEPS_FOR_SIGNS = 400_000  # for one of them
CERTIFIED_DEGREE = 12  # of a polynomial; beyond this and the next, z3 stalls without counting steps
CERTIFIED_TERMS = 150
CERTIFIED_VARIABLES = 40  # with those for reciprocals, and one or two for each witness
CERTIFIED_CLAUSES = 40  # challengers or witnesses; with more, each covers only a sliver
EXTREME_PLACES = 8  # at which a term may be greatest on the ball
ELIMINATION_DEPTH = 40  # steps that lead from signs to their contradiction
HALVINGS = 60  # of the range of the last variable


@dataclass
class Budget:
    cases: float

    def spend(self, cases: float = 1) -> None:
        self.cases -= cases
        if self.cases < 0:
            raise OutOfEffort("the case analysis has too many cases")
