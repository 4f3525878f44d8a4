"""Formulas with exp, log, tanh, atan, erf and powers.

No decision procedure exists for them. This one splits into cases on the signs that it needs, reasons from
monotonicity, and gives up on a case rather than guess.
"""
