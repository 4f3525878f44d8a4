"""A decision procedure for piecewise polynomial formulas with quantifiers and infima.

z3 decides formulas without infima, but cannot say on which polynomials an answer depends, nor give an
infimum in closed form. Both come from the cylindrical coverings built here.
"""
