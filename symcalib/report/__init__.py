"""Results as text, JSON, LaTeX and pictures. Computes nothing.

`answers` turns each kind of answer into a `document`, `printers` writes one in each format, and `notation`
writes the terms in it.
"""
