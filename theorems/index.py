"""Every statement, in the order of the paper."""

from . import consistency, criteria, definitions, inner_risk, lemmas, negative, positive

STATEMENTS = (
    *definitions.STATEMENTS,
    *negative.STATEMENTS,
    *positive.STATEMENTS,
    *consistency.STATEMENTS,
    criteria.LEMMA_23,
    *inner_risk.STATEMENTS,
    *criteria.STATEMENTS,
    *lemmas.STATEMENTS,
)
