"""Each lemma turns a question and some data into a result, and books the claims under which that is right."""
