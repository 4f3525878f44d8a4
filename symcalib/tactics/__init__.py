"""Tactics choose which lemma to apply, guess its data, and say the step in words. They are not trusted."""
