"""How large an input may be. Each limit is checked before the work that it bounds."""

MAX_LENGTH = 200_000  # characters of text
MAX_NESTING = 60  # brackets, calls and exponents inside one another
MAX_DEPTH = 120  # levels of the term that is built, which method chains deepen without any bracket
MAX_COMPOSITION = 6  # exp, log, tanh, atan and erf inside one another; SymPy's work on them is exponential
MAX_SIZE = 200_000  # nodes of that term; sign(x) and its like repeat their argument
MAX_PIECES = 2_000  # one, plus one for each further case or argument of min and max, and for each |·|
MAX_DEGREE = 100  # in the variable and the parameters together
MAX_EXPANSION = 10_000  # monomials that an exponent, or the argument of tanh, could expand to over ℂ
MAX_PARAMETERS = 32
MAX_DRAWN_WEIGHTS = 10  # of a family whose risk is drawn, from a grid with at least three values of each
MAX_DRAWN_NODES = 300  # of a graph; more would be over a metre and a half high, and take long to write
MAX_ENTRIES = 200  # assumptions, fixed values and weights together
MAX_POINTS = 100_000  # of a finite distribution
MAX_DIGITS = 1_000  # of a numerator, of a denominator, or before the point of any constant
MAX_ROOT = 1_000  # the denominator of an exponent
MAX_STEPS = 20_000  # statements and expressions of Python, along all its branches and calls
MAX_COVERAGE_STEPS = 200_000  # spent on showing that cases without an "otherwise" leave no gap
