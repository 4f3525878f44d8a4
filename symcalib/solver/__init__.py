"""Finds things about real functions with parameters: proofs, examples and short formulas. Not trusted."""
