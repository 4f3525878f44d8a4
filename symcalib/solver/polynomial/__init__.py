"""Piecewise polynomial terms and formulas: z3 where it can, and else the cylindrical covering."""
