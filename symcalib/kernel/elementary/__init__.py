"""The replay of a proof by cases and tables, with no step that a reader could not check by hand."""
