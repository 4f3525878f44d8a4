"""The paper and the lemmas of this project, as executable statements.

The paper is Awasthi, Mao, Mohri and Zhong, "A Finer Calibration Analysis for Adversarial Robustness" (2021).
Everything is read in dimension 2 or more, with 0 < γ < 1. The folder holds data; `symcalib.audit` checks it.
"""
