"""Binders over long piecewise linear terms with rational numbers, in one sweep along the line.

The covering evaluates the whole term anew in each cell, which is cubic in the pieces once a parameter moves
their knots past each other.
"""
